//! The cache: one watch for each kind fills the index, and each watch has a state of its own.
//!
//! There is one cache for all users of a cluster. It knows nothing about callers or their rights.

mod feed;
mod kinds;
mod list;
pub mod live;
pub mod parse;
mod probe;
mod scopes;
mod selection;
mod state;
mod statistics;
mod store;
mod stream;
mod watch;
pub mod webhook;

use std::sync::Arc;

use kube::Client;

pub use self::{
    selection::Selection,
    statistics::{Counter, LeaseRole, Statistics, WatchStatistics},
    store::Cache,
};
use crate::client::honouring_retry_after;

/// Fills the cache and keeps it current, until the future is dropped.
pub async fn keep_current(cache: Arc<Cache>, client: Client) {
    let client = honouring_retry_after(&client);
    tokio::join!(
        probe::run(&cache, &client),
        webhook::keep_current(&cache, &client),
        scopes::watch::<kinds::DaemonSets>(&cache, &client),
        scopes::watch::<kinds::Deployments>(&cache, &client),
        scopes::watch::<kinds::StatefulSets>(&cache, &client),
        scopes::watch::<kinds::ReplicaSets>(&cache, &client),
        scopes::watch::<kinds::Namespaces>(&cache, &client),
        scopes::watch::<kinds::Pods>(&cache, &client),
        scopes::watch::<kinds::Nodes>(&cache, &client),
        scopes::watch::<kinds::ControllerRevisions>(&cache, &client),
        scopes::watch::<kinds::Events>(&cache, &client),
        // A console should not list every ConfigMap and Secret of a cluster unasked.
        scopes::watch_once_requested::<kinds::ConfigMaps>(&cache, &client),
        scopes::watch_once_requested::<kinds::Secrets>(&cache, &client),
    );
}
