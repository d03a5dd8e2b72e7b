//! The cached records of one cluster.

use std::sync::Arc;

use super::{
    Access, DaemonSetKey, Fingerprint, HashKey, NodePods, NodeSummary, PodHistory, Table, Templates,
    timeline::TimelineBuffer,
};
use crate::{
    api::{ConfigKind, Kind, WorkloadKind},
    object::{
        Event, Meta, Namespace, Node, Owner, Pod, Revision, Workload,
        config::{Baselines, Config},
    },
};

/// A clone shares the records. The next write to a table then copies that table's keys, so a clone is not free.
#[derive(Clone, Default)]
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
    /// This is not narrowed for a user, and is read only through a [`Snapshot`](super::Snapshot), which does that.
    pub timeline: Arc<TimelineBuffer>,
}

impl Index {
    /// The index without the records that `access` hides, so that no view can give one away. No record is copied.
    pub fn seen_through(&self, access: &Access) -> Self {
        Self {
            daemon_sets: self.daemon_sets.within(access.visible_namespaces(Kind::DaemonSets)),
            deployments: self.deployments.within(access.visible_namespaces(Kind::Deployments)),
            stateful_sets: self.stateful_sets.within(access.visible_namespaces(Kind::StatefulSets)),
            replica_sets: self.replica_sets.within(access.visible_namespaces(Kind::ReplicaSets)),
            pods: self.pods.within(access.visible_namespaces(Kind::Pods)),
            nodes: self.nodes.within(access.visible_namespaces(Kind::Nodes)),
            namespaces: self.namespaces.within(access.visible_namespaces(Kind::Namespaces)),
            revisions: self.revisions.within(access.visible_namespaces(Kind::ControllerRevisions)),
            events: self.events.within(access.visible_namespaces(Kind::Events)),
            config_maps: self.config_maps.within(access.visible_namespaces(Kind::ConfigMaps)),
            secrets: self.secrets.within(access.visible_namespaces(Kind::Secrets)),
            timeline: Arc::clone(&self.timeline),
        }
    }

    /// There is none for pods, which have a table of their own.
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

    /// The objects in which a namespace's reload baselines are stored, for one kind of config.
    pub(crate) fn baseline_objects<'a>(
        &'a self,
        kind: ConfigKind,
        namespace: &str,
    ) -> impl Iterator<Item = &'a Config> + use<'a> {
        self.configs(kind).starting_with(namespace, Baselines::NAME).filter(|config| config.ledger.is_some())
    }

    /// The parts of the stored baselines that can be read, of the kind and in the namespace of `config`.
    pub(crate) fn baselines_for<'a>(
        &'a self,
        config: &Config,
    ) -> impl Iterator<Item = &'a Baselines> + use<'a> {
        let objects = self.baseline_objects(config.kind, &config.meta.namespace);
        objects.filter_map(|object| object.ledger.as_deref()?.as_ref().ok())
    }

    /// These stay the same for as long as no config and no workload's spec or reload rules change.
    pub fn reload_fingerprints(&self) -> [Fingerprint; 5] {
        let workloads =
            [&self.daemon_sets, &self.deployments, &self.stateful_sets].map(|table| *table.secondary_index());
        let [daemon_sets, deployments, stateful_sets] = workloads;
        [
            daemon_sets,
            deployments,
            stateful_sets,
            *self.config_maps.secondary_index(),
            *self.secrets.secondary_index(),
        ]
    }

    pub(crate) fn pods_on(&self, node: &str) -> NodePods<'_> {
        self.pods.secondary_index().by_node.on(HashKey::of(node), self.pods.visible_namespaces())
    }

    /// The nodes in name order, each with its pods. This is the quick way to walk over all of them.
    pub(crate) fn nodes_with_pods(&self) -> impl Iterator<Item = (&NodeSummary, NodePods<'_>)> {
        self.node_summaries().map(|node| (node, self.pods_on_summary(node)))
    }

    pub(crate) fn pods_on_summary(&self, node: &NodeSummary) -> NodePods<'_> {
        self.pods.secondary_index().by_node.on(node.name, self.pods.visible_namespaces())
    }

    /// The nodes come in name order.
    pub(crate) fn node_summaries(&self) -> impl Iterator<Item = &NodeSummary> {
        self.nodes
            .secondary_index()
            .summaries
            .values()
            .take_while(|_| self.nodes.visible_namespaces().is_none())
    }

    /// The pods whose name or status contains `text`, which must be in lower case. They come in no order, each with a
    /// copy of its name that is quicker to read.
    pub(crate) fn pods_with_text(&self, text: &str) -> impl Iterator<Item = (&str, &Pod)> + use<'_> {
        let found = self.pods.secondary_index().texts.containing(text).into_iter();
        found.filter_map(|(name, pod)| Some((name, self.pods.visible([pod].into_iter()).next()?)))
    }

    /// The pods that are on a node whose name passes `test`, or are meant for one. They come in no order.
    pub(crate) fn pods_on_nodes(&self, test: impl Fn(&str) -> bool + Copy) -> impl Iterator<Item = &Pod> {
        let names = self.pods.secondary_index().by_node.names().filter(move |name| test(name));
        let bound = names.flat_map(|name| self.pods_on(name).pods());
        bound.chain(self.unbound_daemons().filter(move |pod| test(&pod.node)))
    }

    /// The keys of the nodes' labels, sorted.
    pub(crate) fn label_keys(&self) -> impl Iterator<Item = &String> {
        self.nodes
            .secondary_index()
            .label_keys
            .0
            .keys()
            .take_while(|_| self.nodes.visible_namespaces().is_none())
    }

    /// The last records of the nodes that were deleted lately.
    pub(crate) fn deleted_nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.visible(self.nodes.secondary_index().deleted.iter())
    }

    /// The pods that have had an incident, in no order. Some may have gone since.
    pub(crate) fn pod_histories(&self) -> impl Iterator<Item = &PodHistory> {
        let is_visible =
            |history: &&PodHistory| self.pods.visible([&history.pod].into_iter()).next().is_some();
        self.pods.secondary_index().incidents.histories().filter(is_visible)
    }

    pub(crate) fn history_of(&self, pod: &Pod) -> Option<&PodHistory> {
        self.pods.secondary_index().incidents.get(&pod.meta.uid)
    }

    /// The bound pods that are alive and not ready, in no order.
    pub(crate) fn unready_pods(&self) -> impl Iterator<Item = &Pod> {
        self.pods.visible(self.pods.secondary_index().unready_by_node.iter().flat_map(|(_, pods)| pods))
    }

    /// The pods that the scheduler counts, in groups that share a template. The groups come in no order.
    pub(crate) fn scheduled_pods_by_template(
        &self,
        wanted: Templates,
    ) -> impl Iterator<Item = impl Iterator<Item = &Pod>> {
        let groups = self.pods.secondary_index().scheduled_by_template.iter();
        groups
            .filter(move |(template, _)| wanted == Templates::All || template.has_anti_affinity)
            .map(|(_, pods)| self.pods.visible(pods))
    }

    /// The DaemonSets' pods that are not bound yet, in no order.
    pub(crate) fn unbound_daemons(&self) -> impl Iterator<Item = &Pod> {
        self.pods
            .visible(self.pods.secondary_index().unbound_daemons_by_node.iter().flat_map(|(_, pods)| pods))
    }

    /// Those of a DaemonSet's pods that wait for their wave, in no order.
    pub(crate) fn gated_pods<'a>(&'a self, daemon_set: &'a Meta) -> impl Iterator<Item = &'a Pod> {
        self.unbound_daemons().filter(|pod| pod.gated && pod.is_alive() && pod.meta.is_child_of(daemon_set))
    }

    /// Those of a DaemonSet's pods that are on a node or meant for it, in no order.
    pub(crate) fn daemons_on<'a>(
        &'a self,
        daemon_set: &'a Meta,
        node: &str,
    ) -> impl Iterator<Item = &'a Pod> + use<'a> {
        let unbound = self.pods.visible(self.pods.secondary_index().unbound_daemons_by_node.get(node));
        self.pods_on(node)
            .daemons(DaemonSetKey::of(daemon_set))
            .chain(unbound.filter(|pod| pod.meta.is_child_of(daemon_set)))
    }

    /// Those of [`Self::pods_of`] that are failing, in no order.
    pub(crate) fn failing_pods_of<'a>(&'a self, workload: &'a Meta) -> impl Iterator<Item = &'a Pod> {
        self.pod_owners(workload).flat_map(|owner| {
            self.pods
                .visible(self.pods.secondary_index().failing_by_owner.get(&owner.uid))
                .filter(|pod| pod.meta.is_child_of(owner))
        })
    }

    /// The objects that can own a workload's pods: its ReplicaSets, and the workload itself.
    pub(crate) fn pod_owners<'a>(&'a self, workload: &'a Meta) -> impl Iterator<Item = &'a Meta> {
        self.replica_sets.children(workload).map(|replica_set| &replica_set.meta).chain([workload])
    }

    /// The pods that a workload controls, directly or through ReplicaSets.
    pub(crate) fn pods_of<'a>(&'a self, workload: &'a Meta) -> impl Iterator<Item = &'a Pod> {
        self.pod_owners(workload).flat_map(|owner| self.pods.children(owner))
    }

    pub(crate) fn revisions_of<'a>(&'a self, workload: &'a Meta) -> impl Iterator<Item = &'a Revision> {
        self.revisions.children(workload).chain(self.replica_sets.children(workload))
    }

    /// The revision with the workload's template, once its controller has made it.
    pub(crate) fn current_revision<'a>(&'a self, workload: &'a Workload) -> Option<&'a Revision> {
        let same = self.revisions_of(&workload.meta).filter(|revision| revision.digest == workload.digest);
        same.max_by_key(|revision| revision.number)
    }

    pub(crate) fn latest_warning<'a>(&'a self, subject: &'a Meta) -> Option<&'a Event> {
        self.events.children(subject).filter(|event| event.warning).max_by_key(|event| event.moment())
    }

    /// The kind and name of a pod's owner, or of the pod itself if it has none.
    pub(crate) fn known_as<'a>(&'a self, pod: &'a Pod) -> (&'a str, &'a str) {
        self.owner_of(pod)
            .map_or((WorkloadKind::Pod.name(), &pod.meta.name), |owner| (&owner.kind, &owner.name))
    }

    /// The workload that an operator knows a pod by: its Deployment, and not its ReplicaSet.
    pub(crate) fn owner_of<'a>(&'a self, pod: &'a Pod) -> Option<&'a Owner> {
        let owner = pod.owner.as_ref()?;
        let replica_set = self.replica_sets.get(&pod.meta.namespace, &owner.name);
        let replica_set = replica_set.filter(|found| Some(&found.meta.uid) == pod.meta.parent.as_ref());
        Some(replica_set.and_then(|found| found.owner.as_ref()).unwrap_or(owner))
    }
}
