//! Creating and editing a workload, in the form or in YAML.

mod document;
mod extras;
mod keeping;
mod pull_secret;
mod reload;
mod start;
mod steps;
mod summary;
mod workbench;
mod yaml;

pub use self::start::{create_page, edit_page};
