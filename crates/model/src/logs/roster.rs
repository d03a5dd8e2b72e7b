//! Which containers are followed.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{Origin, Query};
use crate::{problem::Problem, record::Pod, view::Scene, workload::WorkloadKind};

const MAX_PODS: usize = 100;
/// Each takes a connection to the API server.
const MAX_CONTAINERS: usize = 300;

#[derive(Default)]
pub struct Roster {
    /// Each with the time at which its pod was created.
    pub origins: Vec<(Origin, i64)>,
    pub pods: usize,
    pub followed: usize,
    pub containers: Vec<String>,
    pub revisions: Vec<i64>,
}

/// Failing pods come first, then those in `kept`, by UID, and then the newest: so it moves on with a rollout.
pub fn roster(scene: &Scene<'_>, query: &Query, kept: &BTreeSet<&str>) -> Result<Roster, Problem> {
    let mut pods = scene.pods_of(query.kind, &query.of)?;
    let mut containers = Vec::new();
    for container in pods.iter().flat_map(|pod| &pod.template.containers) {
        if !containers.contains(&container.name) {
            containers.push(container.name.clone());
        }
    }
    let mut revisions = match query.kind {
        WorkloadKind::Pod => Vec::new(),
        kind => scene.revisions_of(scene.workload(kind, &query.of)?),
    };
    revisions.retain(|revision| pods.iter().any(|pod| revision.has(pod)));

    let node = query.node.trim();
    let is_whole_name = pods.iter().any(|pod| pod.node == node);
    let wanted = |pod: &'_ Pod| {
        let all = pod.template.containers.iter().map(|container| container.name.clone());
        Vec::from_iter(all.filter(|name| query.container.is_empty() || *name == query.container))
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
        (!pod.failing, !kept.contains(pod.meta.uid.as_str()), Reverse(pod.meta.created))
    });

    let revisions = revisions.iter().map(|revision| revision.number).collect();
    let mut roster = Roster { pods: pods.len(), containers, revisions, ..Roster::default() };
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
