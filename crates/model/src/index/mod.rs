//! The cached records of one cluster.

mod census;
mod label_keys;
mod load;
mod stamps;
mod table;

pub use self::{
    census::Census,
    label_keys::LabelKeys,
    load::{Load, Mark},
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
        self.pods.tally().loads.on(node, self.pods.bounds())
    }

    /// In order.
    pub(crate) fn label_keys(&self) -> impl Iterator<Item = &String> {
        self.nodes.tally().0.keys().take_while(|_| self.nodes.bounds().is_none())
    }

    /// The pods that take room, in groups that share a template. The groups come in no order.
    pub(crate) fn tenants_by_template(
        &self,
        only_shunning: bool,
    ) -> impl Iterator<Item = impl Iterator<Item = &Pod>> {
        let groups = self.pods.tally().alike.iter().filter(move |((shuns, _), _)| *shuns || !only_shunning);
        groups.map(|(_, pods)| self.pods.visible(pods))
    }

    /// The DaemonSets' pods that are not bound yet, in no order.
    pub(crate) fn waiting_daemons(&self) -> impl Iterator<Item = &Pod> {
        self.pods.visible(self.pods.tally().waiting.iter().flat_map(|(_, pods)| pods))
    }

    /// Those of a DaemonSet's pods that are on a node or meant for it, in no order.
    pub(crate) fn daemons_on<'a>(
        &'a self,
        daemon_set: &'a Meta,
        node: &str,
    ) -> impl Iterator<Item = &'a Pod> + use<'a> {
        let waiting = self.pods.visible(self.pods.tally().waiting.get(node));
        self.load(node)
            .daemons(Mark::of(daemon_set))
            .chain(waiting.filter(|pod| pod.meta.is_child_of(daemon_set)))
    }

    /// Those of [`Self::pods_of`] that are failing, in no order.
    pub(crate) fn failing_pods_of<'a>(&'a self, workload: &'a Meta) -> impl Iterator<Item = &'a Pod> {
        self.makers(workload).flat_map(|maker| {
            self.pods
                .visible(self.pods.tally().failing.get(&maker.uid))
                .filter(|pod| pod.meta.is_child_of(maker))
        })
    }

    /// A workload's ReplicaSets, and itself.
    pub(crate) fn makers<'a>(&'a self, workload: &'a Meta) -> impl Iterator<Item = &'a Meta> {
        self.replica_sets.children(workload).map(|replica_set| &replica_set.meta).chain([workload])
    }

    /// Those that it controls, directly or through ReplicaSets.
    pub(crate) fn pods_of<'a>(&'a self, workload: &'a Meta) -> impl Iterator<Item = &'a Pod> {
        self.makers(workload).flat_map(|maker| self.pods.children(maker))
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
