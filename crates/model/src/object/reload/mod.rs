//! What decides whether a workload reloads: its Reloader annotations, the configs that it uses, and the
//! controller's options.
//!
//! It may not know the cache. `controller::reload` makes the decisions.

mod last_reload;
mod options;
mod rules;
mod uses;

pub(crate) use self::{
    last_reload::MAX_SERIAL,
    rules::{is_reload_variable, variable_name},
};
pub use self::{
    last_reload::{LastReload, Source},
    options::{Options, Strategy},
    rules::{Mode, Rules, Setting},
};
