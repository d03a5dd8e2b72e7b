//! One DaemonSet, its events, and one pod.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Name, Page, Scene, state::Health};
use crate::{
    access::Kind,
    problem::Problem,
    record::{DaemonSet, Event, Record},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub daemon_set: DaemonSet,
    pub health: Health,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Events {
    /// Of the DaemonSet and the pods that it has now, newest first.
    pub page: Page<Event>,
    pub left_out: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodDetail {
    pub node: String,
    pub status: String,
    pub failing: bool,
    pub restarts: u32,
    pub containers: Vec<String>,
    pub daemon_set: Option<String>,
}

/// Zero where the caller cannot see pods: health then rests on the controller's counts.
pub(super) fn failing_pods(scene: &Scene<'_>, daemon_set: &DaemonSet) -> usize {
    match scene.access.check(Kind::Pods, Some(&daemon_set.meta.namespace)) {
        Ok(()) => scene
            .index
            .pods
            .children(&daemon_set.meta)
            .filter(|pod| pod.failing && !pod.meta.deleting)
            .count(),
        Err(_) => 0,
    }
}

pub(super) fn detail(scene: &Scene<'_>, name: &Name) -> Result<Detail, Problem> {
    let daemon_set = scene.daemon_set(name)?;
    Ok(Detail {
        daemon_set: daemon_set.clone(),
        health: Health::of(daemon_set, failing_pods(scene, daemon_set)),
    })
}

pub(super) fn events(scene: &Scene<'_>, name: &Name, page: usize) -> Result<Events, Problem> {
    let daemon_set = scene.daemon_set(name)?;
    scene.access.check(Kind::Events, Some(&name.namespace))?;
    let mut left_out = Vec::new();
    let mut subjects = vec![&daemon_set.meta];
    if scene.access.optional(Kind::Pods, Some(&name.namespace), &mut left_out)? {
        subjects.extend(scene.index.pods.children(&daemon_set.meta).map(Record::meta));
    }
    let mut events: Vec<_> =
        subjects.into_iter().flat_map(|subject| scene.index.events.children(subject)).collect();
    // An event's name ends in its time in nanoseconds, which orders those within one second.
    events.sort_by_key(|event| Reverse((event.last_seen, event.meta.name.rsplit('.').next())));
    Ok(Events { page: Page::of(events, page, Event::clone), left_out })
}

pub(super) fn pod(scene: &Scene<'_>, name: &Name) -> Result<PodDetail, Problem> {
    scene.access.check(Kind::Pods, Some(&name.namespace))?;
    let pod = scene.index.pods.get(&name.namespace, &name.name).ok_or(Problem::NotFound)?;
    let is_owner = |daemon_set: &&DaemonSet| {
        daemon_set.meta.namespace == name.namespace && Some(&daemon_set.meta.uid) == pod.meta.parent.as_ref()
    };
    let sees_owners = scene.access.check(Kind::DaemonSets, Some(&name.namespace)).is_ok();
    let owner = scene.index.daemon_sets.iter().find(is_owner).filter(|_| sees_owners);
    Ok(PodDetail {
        node: pod.node.clone(),
        status: pod.status.clone(),
        failing: pod.failing,
        restarts: pod.restarts,
        containers: pod.containers.clone(),
        daemon_set: owner.map(|owner| owner.meta.name.clone()),
    })
}
