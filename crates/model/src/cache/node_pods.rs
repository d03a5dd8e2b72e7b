//! The pods on each node, and what they request.

use std::{
    collections::BTreeSet,
    ops::{Add, Sub},
    sync::Arc,
};

use foldhash::HashMap;

use super::{HashKey, SecondaryIndex};
use crate::{
    api::{Amounts, ComputeResources, PODS, Quantity},
    object::{Meta, Pod, Template, placement::Placement},
};

/// The pods of one node that a user may see.
#[derive(Clone, Copy)]
pub struct NodePods<'a> {
    all: &'a BoundPods,
    /// `None` stands for every namespace.
    visible_namespaces: Option<&'a BTreeSet<String>>,
}

impl<'a> NodePods<'a> {
    pub fn pods(self) -> impl Iterator<Item = &'a Pod> {
        self.visible().map(|bound| bound.pod.as_ref())
    }

    pub fn daemons(self, daemon_set: DaemonSetKey) -> impl Iterator<Item = &'a Pod> {
        let own = self.all.daemons.iter().filter(move |daemon| daemon.owner == daemon_set);
        own.map(|daemon| daemon.pod.as_ref()).filter(move |pod| self.is_visible(pod))
    }

    /// Whether a DaemonSet has a pod here that is ready and not terminating.
    pub fn is_served_by(self, daemon_set: DaemonSetKey) -> bool {
        self.all
            .daemons
            .iter()
            .any(|daemon| daemon.owner == daemon_set && daemon.is_working && self.is_visible(&daemon.pod))
    }

    /// Whether the DaemonSet of `pod` has a pod here that is ready and not terminating.
    pub(crate) fn has_working_sibling(self, pod: &Pod) -> bool {
        pod.meta
            .parent
            .as_ref()
            .is_some_and(|owner| self.is_served_by(DaemonSetKey::new(&pod.meta.namespace, owner)))
    }

    /// The pods that the scheduler counts on this node.
    pub(crate) fn scheduled(self) -> impl Iterator<Item = (&'a Pod, &'a Placement)> {
        self.visible().filter_map(|bound| Some((bound.pod.as_ref(), &bound.template.as_ref()?.placement)))
    }

    /// Those of [`Self::scheduled`] that a DaemonSet owns.
    pub(crate) fn scheduled_daemons(self) -> impl Iterator<Item = ScheduledDaemon<'a>> {
        self.all.daemons.iter().filter(move |daemon| self.is_visible(&daemon.pod)).filter_map(|daemon| {
            let template = daemon.template.as_deref()?;
            Some(ScheduledDaemon { owner: daemon.owner, template, is_working: daemon.is_working })
        })
    }

    pub(crate) fn requested_by_daemons(self) -> ComputeResources {
        match self.visible_namespaces {
            None => self.all.requested_by_daemons,
            Some(_) => {
                self.scheduled_daemons().map(|daemon| daemon.template.placement.demand.compute()).sum()
            }
        }
    }

    /// How many pods are here, whoever may see them.
    pub(crate) fn count(self) -> usize {
        self.all.pods.len()
    }

    /// How many pods are here that no DaemonSet owns, whoever may see them.
    pub(crate) fn count_besides_daemons(self) -> usize {
        self.all.pods.len().saturating_sub(self.all.daemons.len())
    }

    pub fn requested(self, resource: &str) -> Quantity {
        match self.visible_namespaces {
            None => self.all.requested.get(resource),
            Some(_) => self
                .scheduled()
                .fold(Quantity::ZERO, |sum, (_, placement)| sum + placement.demand.request(resource)),
        }
    }

    fn visible(self) -> impl Iterator<Item = &'a BoundPod> {
        self.all.pods.iter().filter(move |bound| self.is_visible(&bound.pod))
    }

    fn is_visible(self, pod: &Pod) -> bool {
        self.visible_namespaces.is_none_or(|only| only.contains(&pod.meta.namespace))
    }
}

pub(crate) struct ScheduledDaemon<'a> {
    pub owner: DaemonSetKey,
    pub template: &'a Template,
    /// The pod is ready and not terminating.
    pub is_working: bool,
}

/// A hash of a DaemonSet's namespace and UID, which is quicker to compare than they are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DaemonSetKey(HashKey);

impl DaemonSetKey {
    pub fn of(daemon_set: &Meta) -> Self {
        Self::new(&daemon_set.namespace, &daemon_set.uid)
    }

    fn new(namespace: &str, uid: &str) -> Self {
        Self(HashKey::of((namespace, uid)))
    }
}

#[derive(Clone, Default)]
pub(super) struct PodsByNode {
    by_node: HashMap<HashKey, BoundPods>,
    empty: BoundPods,
}

/// The entries repeat parts of their pods' records, so that a walk over all nodes need not read those records.
#[derive(Clone, Default)]
struct BoundPods {
    node: String,
    pods: Vec<BoundPod>,
    daemons: Vec<DaemonPod>,
    requested: Requests,
    requested_by_daemons: ComputeResources,
}

/// Nearly every pod asks for the first three, so they are not in the map.
#[derive(Clone, Default)]
struct Requests {
    cpu: Quantity,
    memory: Quantity,
    pods: Quantity,
    others: Amounts,
}

impl Requests {
    fn get(&self, resource: &str) -> Quantity {
        match resource {
            "cpu" => self.cpu,
            "memory" => self.memory,
            PODS => self.pods,
            _ => self.others.get(resource).copied().unwrap_or_default(),
        }
    }

    fn get_mut(&mut self, resource: &str) -> &mut Quantity {
        match resource {
            "cpu" => &mut self.cpu,
            "memory" => &mut self.memory,
            PODS => &mut self.pods,
            _ => self.others.entry(resource.into()).or_default(),
        }
    }
}

#[derive(Clone)]
struct BoundPod {
    pod: Arc<Pod>,
    /// A pod that has finished has none, since the scheduler does not count it.
    template: Option<Arc<Template>>,
}

#[derive(Clone)]
struct DaemonPod {
    pod: Arc<Pod>,
    owner: DaemonSetKey,
    template: Option<Arc<Template>>,
    is_working: bool,
}

impl PodsByNode {
    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.by_node.values().map(|pods| &pods.node)
    }

    pub(super) fn on<'a>(
        &'a self,
        node: HashKey,
        visible_namespaces: Option<&'a BTreeSet<String>>,
    ) -> NodePods<'a> {
        NodePods { all: self.by_node.get(&node).unwrap_or(&self.empty), visible_namespaces }
    }
}

impl SecondaryIndex<Pod> for PodsByNode {
    fn add(&mut self, pod: &Arc<Pod>) {
        if !pod.bound {
            return;
        }
        let on_node = self
            .by_node
            .entry(HashKey::of(&pod.node))
            .or_insert_with(|| BoundPods { node: pod.node.clone(), ..BoundPods::default() });
        let template = pod.takes_room().then(|| Arc::clone(&pod.template));
        on_node.pods.push(BoundPod { pod: Arc::clone(pod), template: template.clone() });
        if pod.is_daemon()
            && let Some(owner_uid) = &pod.meta.parent
        {
            on_node.daemons.push(DaemonPod {
                pod: Arc::clone(pod),
                owner: DaemonSetKey::new(&pod.meta.namespace, owner_uid),
                template,
                is_working: pod.ready && pod.is_alive(),
            });
        }
        on_node.adjust_requests(pod, Quantity::add);
    }

    fn remove(&mut self, pod: &Arc<Pod>) {
        if !pod.bound {
            return;
        }
        let node = HashKey::of(&pod.node);
        let Some(on_node) = self.by_node.get_mut(&node) else { return };
        on_node.pods.retain(|bound| !Arc::ptr_eq(&bound.pod, pod));
        on_node.daemons.retain(|daemon| !Arc::ptr_eq(&daemon.pod, pod));
        on_node.adjust_requests(pod, Quantity::sub);
        if on_node.pods.is_empty() {
            self.by_node.remove(&node);
        }
    }
}

impl BoundPods {
    fn adjust_requests(&mut self, pod: &Pod, operation: fn(Quantity, Quantity) -> Quantity) {
        if !pod.takes_room() {
            return;
        }
        if pod.is_daemon() {
            let (total, own) = (self.requested_by_daemons, pod.placement().demand.compute());
            self.requested_by_daemons = ComputeResources {
                cpu: operation(total.cpu, own.cpu),
                memory: operation(total.memory, own.memory),
            };
        }
        for (resource, amount) in &pod.placement().demand.requests {
            let total = self.requested.get_mut(resource);
            *total = operation(*total, *amount);
        }
    }
}
