//! The only code that talks to a cluster: the cache behind every view, access reviews, plans and their application,
//! drains, guarded rollouts, reloads, logs, metrics and shells.

mod api;
mod cache;
mod caller;
mod cluster;
mod clusters;
mod connect;
mod drain;
mod events;
mod frames;
mod guard;
mod join;
mod lease;
mod logs;
mod read;
mod registry;
mod reload;
mod revisions;
mod schema;
mod seat;
mod shell;
mod sign_outs;
mod usage;
pub mod web;
mod write;

use sha2::{Digest, Sha256};

pub use self::{
    caller::{Bearer, Caller, ClaimError, Person},
    cluster::Cluster,
    clusters::Clusters,
    connect::ConnectError,
    frames::Frame,
    registry::{Registries, RegistryError},
    shell::Shell,
    sign_outs::SignOuts,
    usage::{Prometheus, PrometheusError, Search},
};

/// In Unix seconds.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

/// In lowercase hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
