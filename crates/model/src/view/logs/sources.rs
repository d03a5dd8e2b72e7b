//! Which containers are followed.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{Origin, Query};
use crate::{
    api::{Problem, WorkloadKind},
    cache::Snapshot,
    object::{Container, Phase, Pod, Revision},
};

const MAX_PODS: usize = 100;

/// Each container takes a connection to the API server.
const MAX_CONTAINERS: usize = 300;

#[derive(Default)]
pub struct LogSources {
    /// Each container comes with the time at which its pod was created.
    pub origins: Vec<(Origin, i64)>,
    pub pods: usize,
    pub followed: usize,
    pub containers: Vec<String>,
    pub revisions: Vec<i64>,
}

/// Chooses the pods to follow. Failing pods come first, and then the newest of those that are already followed or
/// were created after the stream began. So the choice moves on with a rollout, and otherwise stays as it is.
pub fn log_sources(
    snapshot: &Snapshot<'_>,
    query: &Query,
    followed_uids: &BTreeSet<&str>,
    stream_began: i64,
) -> Result<LogSources, Problem> {
    let mut pods = snapshot.pods_of(query.kind, &query.of)?;
    let containers = container_names(&pods);
    let mut revisions = match query.kind {
        WorkloadKind::Pod => Vec::new(),
        kind => snapshot.revisions_of(snapshot.workload(kind, &query.of)?),
    };
    revisions.retain(|revision| pods.iter().any(|pod| revision.has(pod)));

    let is_crowded = query.node.trim().is_empty() && pods.len() * containers.len() > MAX_CONTAINERS;
    let is_wanted = |pod: &Pod, container: &Container| {
        if !query.container.is_empty() {
            return container.name == query.container;
        }
        // Init containers that have finished give way to more pods.
        let has_finished = container.init && !container.sidecar && pod.phase != Phase::Pending;
        !(is_crowded && has_finished)
    };
    filter_pods(&mut pods, query, &revisions);
    pods.sort_by_cached_key(|pod| {
        let is_preferred = pod.meta.created > stream_began || followed_uids.contains(pod.meta.uid.as_str());
        Reverse((pod.failing, is_preferred, pod.meta.created))
    });

    let revisions = revisions.iter().map(|revision| revision.number).collect();
    let mut sources = LogSources { pods: pods.len(), containers, revisions, ..LogSources::default() };
    for pod in pods.into_iter().take(MAX_PODS) {
        let declared = pod.template.containers.iter().filter(|container| is_wanted(pod, container));
        let ephemeral = pod
            .debug_containers
            .iter()
            .filter(|name| query.container.is_empty() || **name == query.container);
        let wanted = Vec::from_iter(declared.map(|container| &container.name).chain(ephemeral));
        if sources.origins.len() + wanted.len() > MAX_CONTAINERS {
            break;
        }
        for container in wanted {
            let origin = Origin {
                node: if pod.bound { pod.node.clone() } else { String::new() },
                pod: pod.meta.name.clone(),
                container: container.clone(),
                uid: pod.meta.uid.clone(),
            };
            sources.origins.push((origin, pod.meta.created));
        }
        sources.followed += 1;
    }
    Ok(sources)
}

/// Each name comes once, in the order of the pods' templates.
fn container_names(pods: &[&Pod]) -> Vec<String> {
    let mut names = Vec::new();
    for name in pods.iter().flat_map(|pod| pod.container_names()) {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    names
}

fn filter_pods(pods: &mut Vec<&Pod>, query: &Query, revisions: &[&Revision]) {
    let node = query.node.trim();
    let is_whole_name = !node.is_empty() && pods.iter().any(|pod| pod.node == node);
    if is_whole_name {
        pods.retain(|pod| pod.node == node);
    } else {
        pods.retain(|pod| pod.node.contains(node));
    }
    if let Some(number) = query.revision {
        pods.retain(|pod| revisions.iter().any(|revision| revision.number == number && revision.has(pod)));
    }
    if query.previous && query.kind != WorkloadKind::Pod {
        pods.retain(|pod| pod.restarts > 0);
    }
    if !query.container.is_empty() {
        pods.retain(|pod| pod.container_names().any(|name| *name == query.container));
    }
}
