//! The state of the connection that fills the cache.

use serde::{Deserialize, Serialize};

use crate::{api::Problem, object::reload};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Connection {
    pub version: Option<String>,
    /// Where this reader's new objects go.
    pub default_namespace: String,
    /// Saved templates are in this namespace, for every user.
    pub context_namespace: String,
    /// While this is set, cached data may be stale.
    pub outage: Option<Outage>,
    /// The reload controller's options, if this console runs it.
    pub reload: Option<reload::Options>,
    /// The cache is filled with the console's credentials, and not with the reader's own.
    pub is_shared: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outage {
    pub since: i64,
    pub cause: Problem,
}
