//! The cached records of one cluster.

mod load;
mod stamps;
mod table;

pub use self::{
    load::{Load, Loads},
    stamps::{Stamp, Stamps},
    table::{Table, Tally},
};
use crate::{
    access::{Access, Kind},
    config::{Config, ConfigKind},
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
    pub config_maps: Table<Config>,
    pub secrets: Table<Config>,
}

impl Index {
    /// Without the records that `access` hides, so that no view can give one away. It copies none.
    pub fn seen_through(&self, access: &Access) -> Self {
        Self {
            daemon_sets: self.daemon_sets.within(access.bounds(Kind::DaemonSets)),
            deployments: self.deployments.within(access.bounds(Kind::Deployments)),
            stateful_sets: self.stateful_sets.within(access.bounds(Kind::StatefulSets)),
            replica_sets: self.replica_sets.within(access.bounds(Kind::ReplicaSets)),
            pods: self.pods.within(access.bounds(Kind::Pods)),
            nodes: self.nodes.within(access.bounds(Kind::Nodes)),
            namespaces: self.namespaces.within(access.bounds(Kind::Namespaces)),
            revisions: self.revisions.within(access.bounds(Kind::ControllerRevisions)),
            events: self.events.within(access.bounds(Kind::Events)),
            config_maps: self.config_maps.within(access.bounds(Kind::ConfigMaps)),
            secrets: self.secrets.within(access.bounds(Kind::Secrets)),
        }
    }

    /// `None` for pods, which have a table of their own.
    pub(crate) fn workloads(&self, kind: WorkloadKind) -> Option<&Table<Workload>> {
        match kind {
            WorkloadKind::DaemonSet => Some(&self.daemon_sets),
            WorkloadKind::Deployment => Some(&self.deployments),
            WorkloadKind::StatefulSet => Some(&self.stateful_sets),
            WorkloadKind::Pod => None,
        }
    }

    pub(crate) fn workloads_in<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = &'a Workload> {
        [&self.daemon_sets, &self.deployments, &self.stateful_sets]
            .into_iter()
            .flat_map(|table| table.in_namespace(namespace))
    }

    pub(crate) fn configs(&self, kind: ConfigKind) -> &Table<Config> {
        if kind == ConfigKind::Secret { &self.secrets } else { &self.config_maps }
    }

    /// The same for as long as no config and no workload's spec or reload rules change.
    pub fn reload_stamps(&self) -> [Stamps; 5] {
        let workloads =
            [&self.daemon_sets, &self.deployments, &self.stateful_sets].map(|table| *table.tally());
        let [daemon_sets, deployments, stateful_sets] = workloads;
        [daemon_sets, deployments, stateful_sets, *self.config_maps.tally(), *self.secrets.tally()]
    }

    pub(crate) fn load(&self, node: &str) -> Load<'_> {
        self.pods.tally().on(node, self.pods.bounds())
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
