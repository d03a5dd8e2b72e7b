//! The image picker's source: repositories and tags of the registries that the operator configured.
//!
//! What a user types only chooses among those registries, and never becomes an address. Nothing here knows a cluster.

mod client;
mod config;
mod suggest;

pub use self::{config::RegistryError, suggest::Registries};
