//! Watches a kind across the cluster where that is allowed, and namespace by namespace where it is not.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use kube::Client;
use rollcall_model::api::Kind;
use tokio::{
    sync::watch,
    task::{AbortHandle, JoinSet},
};

use super::{feed::Feed, store::Cache, watch::Watch};

pub async fn watch<F: Feed>(cache: &Arc<Cache>, client: &Client) {
    if !cache.selection.includes(F::KIND) {
        return;
    }
    let Some(cluster_wide) = Watch::<F>::new(cache, client, None) else { return };
    let is_forbidden = cluster_wide.is_forbidden();
    tokio::join!(cluster_wide.run(), watch_namespaces::<F>(cache, client, is_forbidden));
}

pub async fn watch_once_requested<F: Feed>(cache: &Arc<Cache>, client: &Client) {
    _ = cache.requested_kinds.subscribe().wait_for(|kinds| kinds.contains(&F::KIND)).await;
    // The timeline takes only the configs that workloads use, so those must be listed first.
    _ = cache.until_current(&[Kind::DaemonSets, Kind::Deployments, Kind::StatefulSets], &[]).await;
    watch::<F>(cache, client).await;
}

/// Runs a watch in each namespace that the cache asks for, as long as the cluster-wide watch is forbidden.
async fn watch_namespaces<F: Feed>(
    cache: &Arc<Cache>,
    client: &Client,
    mut is_forbidden: watch::Receiver<bool>,
) {
    let mut namespaces = cache.namespaces_to_watch.subscribe();
    let mut tasks = JoinSet::new();
    let mut running: HashMap<String, AbortHandle> = HashMap::new();
    loop {
        let requested = namespaces.borrow_and_update().clone();
        let wanted = if *is_forbidden.borrow_and_update() { requested } else { BTreeSet::new() };
        for (_, task) in running.extract_if(|namespace, _| !wanted.contains(namespace)) {
            task.abort();
        }
        for namespace in wanted {
            if !running.contains_key(&namespace)
                && let Some(watch) = Watch::<F>::new(cache, client, Some(namespace.clone()))
            {
                running.insert(namespace, tasks.spawn(watch.run()));
            }
        }
        tokio::select! {
            _ = namespaces.changed() => {}
            _ = is_forbidden.changed() => {}
            Some(_) = tasks.join_next() => {}
        }
    }
}
