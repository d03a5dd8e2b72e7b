//! What helps a user to write a manifest: the form, drafts, schemas, suggestions and templates.
//!
//! It may not know the cache or the views.

pub mod config_keys;
pub mod draft;
pub mod form;
pub mod pull_secret;
pub mod schema;
pub mod suggest;
pub mod summary;
pub mod template;
