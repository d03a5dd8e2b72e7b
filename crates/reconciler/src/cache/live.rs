//! Reads records from the API server and not from the cache, for a controller that has to be sure.
//!
//! Even one object is read by a list, because the console needs the right to list these kinds anyway.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use kube::{Client, api::ListParams};
use rollcall_model::{
    api::{ConfigKind, Problem, WorkloadKind, keys::GENERATION_LABEL},
    object::{Node, Pod, Workload, config::Config},
};

use super::{feed::Feed, kinds, list};

/// For more nodes than this, one list of all costs less than a request for each.
const MAX_NODES_BY_NAME: usize = 20;
const MAX_NODES_WITH_PODS: usize = 3;
const PARALLEL_LISTS: usize = 8;

/// Returns the pods that match the workload's selector.
pub async fn pods_of(client: &Client, workload: &Workload) -> Result<Vec<Pod>, Problem> {
    let selector = ListParams::default().labels(&workload.selector.terms().join(","));
    records::<kinds::Pods>(client, Some(&workload.meta.namespace), selector).await
}

/// Returns the pods on the first few of these nodes. If the watch of pods has gone silent, a few are enough to show it.
pub async fn pods_on_some(client: &Client, nodes: &BTreeSet<String>) -> Result<Vec<Pod>, Problem> {
    pods_on(client, Vec::from_iter(nodes.iter().take(MAX_NODES_WITH_PODS).map(String::as_str))).await
}

pub async fn pods_on(client: &Client, nodes: Vec<&str>) -> Result<Vec<Pod>, Problem> {
    let on_node = |name| {
        records::<kinds::Pods>(client, None, ListParams::default().fields(&format!("spec.nodeName={name}")))
    };
    let mut pods = Vec::new();
    for some in nodes.chunks(PARALLEL_LISTS) {
        pods.extend(try_join_all(some.iter().map(on_node)).await?.into_iter().flatten());
    }
    Ok(pods)
}

/// Returns the DaemonSets' pods that are not bound yet, in all namespaces.
pub async fn unbound_daemons(client: &Client) -> Result<Vec<Pod>, Problem> {
    let unbound = ListParams::default().fields("spec.nodeName=").labels(GENERATION_LABEL);
    records::<kinds::Pods>(client, None, unbound).await
}

/// Returns those of them that the admission webhook has gated.
pub async fn gated_pods(client: &Client) -> Result<Vec<Pod>, Problem> {
    Ok(unbound_daemons(client).await?.into_iter().filter(|pod| pod.gated && pod.is_alive()).collect())
}

/// Returns the DaemonSets of all namespaces.
pub async fn daemon_sets(client: &Client) -> Result<Vec<Workload>, Problem> {
    records::<kinds::DaemonSets>(client, None, ListParams::default()).await
}

/// Returns those of these nodes that exist.
pub async fn nodes(client: &Client, names: &BTreeSet<String>) -> Result<Vec<Node>, Problem> {
    let selectors = match names.len() {
        ..=MAX_NODES_BY_NAME => names.iter().map(|name| named(name)).collect(),
        _ => vec![ListParams::default()],
    };
    let lists = selectors.into_iter().map(|selector| records::<kinds::Nodes>(client, None, selector));
    let listed = try_join_all(lists).await?.into_iter().flatten();
    Ok(listed.filter(|node| names.contains(&node.meta.name)).collect())
}

/// Returns what the cluster has under this config's name.
pub async fn config(client: &Client, Config { kind, meta, .. }: &Config) -> Result<Option<Config>, Problem> {
    let (namespace, selector) = (Some(meta.namespace.as_str()), named(&meta.name));
    let mut found = match kind {
        ConfigKind::ConfigMap => records::<kinds::ConfigMaps>(client, namespace, selector).await?,
        ConfigKind::Secret => records::<kinds::Secrets>(client, namespace, selector).await?,
    };
    Ok(found.pop())
}

pub async fn workloads(
    client: &Client,
    kind: WorkloadKind,
    namespace: &str,
) -> Result<Vec<Workload>, Problem> {
    let (namespace, all) = (Some(namespace), ListParams::default());
    match kind {
        WorkloadKind::DaemonSet => records::<kinds::DaemonSets>(client, namespace, all).await,
        WorkloadKind::Deployment => records::<kinds::Deployments>(client, namespace, all).await,
        WorkloadKind::StatefulSet => records::<kinds::StatefulSets>(client, namespace, all).await,
        WorkloadKind::Pod => Ok(Vec::new()),
    }
}

fn named(name: &str) -> ListParams {
    ListParams::default().fields(&format!("metadata.name={name}"))
}

async fn records<F: Feed>(
    client: &Client,
    namespace: Option<&str>,
    selectors: ListParams,
) -> Result<Vec<F::Record>, Problem> {
    let (mut records, mut token) = (Vec::new(), None);
    let Some(api) = F::api(client.clone(), namespace) else { return Ok(records) };
    loop {
        let page = list::page(&api, &selectors, token).await?;
        records.extend(page.objects.into_iter().filter_map(|object| object.record));
        token = page.next;
        if token.is_none() {
            return Ok(records);
        }
    }
}
