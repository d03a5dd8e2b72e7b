//! The cached records of one cluster.

mod load;
mod table;

pub use self::{
    load::{Load, Loads},
    table::{Table, Tally},
};
use crate::{
    record::{Event, Meta, Namespace, Node, Owner, Pod, Revision, Workload},
    workload::WorkloadKind,
};

#[derive(Default)]
pub struct Index {
    pub daemon_sets: Table<Workload>,
    pub deployments: Table<Workload>,
    pub stateful_sets: Table<Workload>,
    pub replica_sets: Table<Revision>,
    pub pods: Table<Pod>,
    pub nodes: Table<Node>,
    pub namespaces: Table<Namespace>,
    pub revisions: Table<Revision>,
    pub events: Table<Event>,
}

impl Index {
    /// `None` for pods, which have a table of their own.
    pub(crate) fn workloads(&self, kind: WorkloadKind) -> Option<&Table<Workload>> {
        match kind {
            WorkloadKind::DaemonSet => Some(&self.daemon_sets),
            WorkloadKind::Deployment => Some(&self.deployments),
            WorkloadKind::StatefulSet => Some(&self.stateful_sets),
            WorkloadKind::Pod => None,
        }
    }

    pub(crate) fn load(&self, node: &str) -> &Load {
        self.pods.tally().on(node)
    }

    /// Those that it controls, directly or through ReplicaSets.
    pub(crate) fn pods_of<'a>(&'a self, workload: &'a Meta) -> impl Iterator<Item = &'a Pod> {
        let between = self.replica_sets.children(workload).map(|replica_set| &replica_set.meta);
        between.chain([workload]).flat_map(|parent| self.pods.children(parent))
    }

    pub(crate) fn revisions_of<'a>(&'a self, workload: &'a Meta) -> impl Iterator<Item = &'a Revision> {
        self.revisions.children(workload).chain(self.replica_sets.children(workload))
    }

    /// The one with the workload's template, once its controller has made it.
    pub(crate) fn current_revision<'a>(&'a self, workload: &'a Workload) -> Option<&'a Revision> {
        let same = self.revisions_of(&workload.meta).filter(|revision| revision.digest == workload.digest);
        same.max_by_key(|revision| revision.number)
    }

    pub(crate) fn latest_warning<'a>(&'a self, subject: &'a Meta) -> Option<&'a Event> {
        self.events.children(subject).filter(|event| event.warning).max_by_key(|event| event.moment())
    }

    /// The kind and name of its owner, or its own if it has none.
    pub(crate) fn known_as<'a>(&'a self, pod: &'a Pod) -> (&'a str, &'a str) {
        self.owner_of(pod)
            .map_or((WorkloadKind::Pod.name(), &pod.meta.name), |owner| (&owner.kind, &owner.name))
    }

    /// The workload that an operator knows a pod by: its Deployment, and not its ReplicaSet.
    pub(crate) fn owner_of<'a>(&'a self, pod: &'a Pod) -> Option<&'a Owner> {
        let owner = pod.owner.as_ref()?;
        let between = self.replica_sets.get(&pod.meta.namespace, &owner.name);
        let between = between.filter(|found| Some(&found.meta.uid) == pod.meta.parent.as_ref());
        Some(between.and_then(|found| found.owner.as_ref()).unwrap_or(owner))
    }
}
