//! The cache: one watch for each kind fills the index, and a probe tells when the API server is lost.
//!
//! There is one cache for all users of a cluster. It knows nothing about callers or their rights.

mod feed;
mod kinds;
pub mod parse;
mod probe;
mod store;
mod watch;

use std::sync::Arc;

use kube::Client;

pub use self::store::Cache;

/// Fills the cache and keeps it current, until the future is dropped.
pub async fn keep_current(cache: Arc<Cache>, client: Client) {
    tokio::join!(
        probe::run(&cache, &client),
        watch::run::<kinds::DaemonSets>(&cache, &client),
        watch::run::<kinds::Deployments>(&cache, &client),
        watch::run::<kinds::StatefulSets>(&cache, &client),
        watch::run::<kinds::ReplicaSets>(&cache, &client),
        watch::run::<kinds::Namespaces>(&cache, &client),
        watch::run::<kinds::Pods>(&cache, &client),
        watch::run::<kinds::Nodes>(&cache, &client),
        watch::run::<kinds::ControllerRevisions>(&cache, &client),
        watch::run::<kinds::Events>(&cache, &client),
        // A console should not list every ConfigMap and Secret of a cluster unasked.
        watch::run_once_requested::<kinds::ConfigMaps>(&cache, &client),
        watch::run_once_requested::<kinds::Secrets>(&cache, &client),
    );
}
