//! Creating and editing a workload, in the form or in YAML. It knows no list or detail page.

mod autosave;
mod document;
mod editor;
mod open;
mod pull_secret;
mod reload;
mod shortcuts;
mod steps;
mod summary;
mod yaml;

pub use self::open::{create_page, edit_page};
