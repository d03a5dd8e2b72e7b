//! Which containers are followed.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{Origin, Query};
use crate::{
    api::{Problem, WorkloadKind},
    cache::Snapshot,
    object::{Container, Phase, Pod},
};

const MAX_PODS: usize = 100;

/// Each takes a connection to the API server.
const MAX_CONTAINERS: usize = 300;

#[derive(Default)]
pub struct LogSources {
    /// Each with the time at which its pod was created.
    pub origins: Vec<(Origin, i64)>,
    pub pods: usize,
    pub followed: usize,
    pub containers: Vec<String>,
    pub revisions: Vec<i64>,
}

/// Failing pods come first, then the newest of those made after `began` or in `kept`, by UID. So it moves on with a
/// rollout, and otherwise stays as it is.
pub fn log_sources(
    snapshot: &Snapshot<'_>,
    query: &Query,
    kept: &BTreeSet<&str>,
    began: i64,
) -> Result<LogSources, Problem> {
    let mut pods = snapshot.pods_of(query.kind, &query.of)?;
    let mut containers = Vec::new();
    for container in pods.iter().flat_map(|pod| &pod.template.containers) {
        if !containers.contains(&container.name) {
            containers.push(container.name.clone());
        }
    }
    let mut revisions = match query.kind {
        WorkloadKind::Pod => Vec::new(),
        kind => snapshot.revisions_of(snapshot.workload(kind, &query.of)?),
    };
    revisions.retain(|revision| pods.iter().any(|pod| revision.has(pod)));

    let node = query.node.trim();
    let is_whole_name = pods.iter().any(|pod| pod.node == node);
    // Init containers that have finished give way to more pods.
    let is_crowded = node.is_empty() && pods.len() * containers.len() > MAX_CONTAINERS;
    let wanted = |pod: &'_ Pod| {
        let is_wanted = |container: &&Container| match query.container.as_str() {
            "" => !is_crowded || !container.init || container.sidecar || pod.phase == Phase::Pending,
            name => container.name == name,
        };
        Vec::from_iter(
            pod.template.containers.iter().filter(is_wanted).map(|container| container.name.clone()),
        )
    };
    pods.retain(|pod| {
        (if is_whole_name && !node.is_empty() { pod.node == node } else { pod.node.contains(node) })
            && query
                .revision
                .is_none_or(|number| revisions.iter().any(|own| own.number == number && own.has(pod)))
            && (!query.previous || pod.restarts > 0 || query.kind == WorkloadKind::Pod)
            && (query.container.is_empty() || !wanted(pod).is_empty())
    });
    pods.sort_by_cached_key(|pod| {
        (
            !pod.failing,
            pod.meta.created <= began && !kept.contains(pod.meta.uid.as_str()),
            Reverse(pod.meta.created),
        )
    });

    let revisions = revisions.iter().map(|revision| revision.number).collect();
    let mut roster = LogSources { pods: pods.len(), containers, revisions, ..LogSources::default() };
    for pod in pods.into_iter().take(MAX_PODS) {
        let names = wanted(pod);
        if roster.origins.len() + names.len() > MAX_CONTAINERS {
            break;
        }
        let origin = |container| Origin {
            node: if pod.bound { pod.node.clone() } else { String::new() },
            pod: pod.meta.name.clone(),
            container,
            uid: pod.meta.uid.clone(),
        };
        roster.origins.extend(names.into_iter().map(|name| (origin(name), pod.meta.created)));
        roster.followed += 1;
    }
    Ok(roster)
}
