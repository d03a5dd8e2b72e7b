//! Creating and editing a DaemonSet, in the form or in YAML.

mod document;
mod extras;
mod keeping;
mod pull_secret;
mod start;
mod steps;
mod summary;
mod workbench;
mod yaml;

pub use self::start::{CreatePage, EditPage};
