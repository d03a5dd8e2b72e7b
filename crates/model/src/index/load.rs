//! The pods on each node, and what they request.

use std::{
    collections::BTreeSet,
    hash::{BuildHasher, RandomState},
    sync::{Arc, LazyLock},
};

use foldhash::HashMap;

use super::Tally;
use crate::{
    placement::Placement,
    quantity::{Amounts, Quantity},
    record::{Meta, Pod},
    workload::Template,
};

#[derive(Clone, Default)]
pub(super) struct Loads {
    by_node: HashMap<String, Residents>,
    empty: Residents,
}

#[derive(Clone, Default)]
struct Residents {
    /// Each that takes room comes with its template, so that judging a node reads only what pods share.
    pods: Vec<(Arc<Pod>, Option<Arc<Template>>)>,
    /// A DaemonSet's again, each with its owner's mark and whether it works, so that finding one reads no record.
    daemons: Vec<(Mark, bool, Arc<Pod>)>,
    requested: Amounts,
}

/// Stands for a DaemonSet's namespace and UID.
#[derive(Clone, Copy, PartialEq)]
pub struct Mark(u64);

impl Mark {
    pub fn of(daemon_set: &Meta) -> Self {
        Self::new(&daemon_set.namespace, &daemon_set.uid)
    }

    fn new(namespace: &str, uid: &str) -> Self {
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(KEY.hash_one((namespace, uid)))
    }
}

/// The pods of one node that can be seen.
#[derive(Clone, Copy)]
pub struct Load<'a> {
    all: &'a Residents,
    bounds: Option<&'a BTreeSet<String>>,
}

impl Loads {
    pub(super) fn on<'a>(&'a self, node: &str, bounds: Option<&'a BTreeSet<String>>) -> Load<'a> {
        Load { all: self.by_node.get(node).unwrap_or(&self.empty), bounds }
    }
}

impl<'a> Load<'a> {
    pub fn pods(self) -> impl Iterator<Item = &'a Pod> {
        self.visible().map(|(pod, _)| pod.as_ref())
    }

    pub fn daemons(self, of: Mark) -> impl Iterator<Item = &'a Pod> {
        let own = self.all.daemons.iter().filter(move |(mark, ..)| *mark == of).map(|(.., pod)| pod.as_ref());
        own.filter(move |pod| self.sees(pod))
    }

    /// Whether a DaemonSet has a pod here that is ready and staying.
    pub fn is_served_by(self, daemon_set: Mark) -> bool {
        self.all.daemons.iter().any(|(mark, works, pod)| *mark == daemon_set && *works && self.sees(pod))
    }

    fn sees(self, pod: &Pod) -> bool {
        self.bounds.is_none_or(|only| only.contains(&pod.meta.namespace))
    }

    pub fn tenants(self) -> impl Iterator<Item = (&'a Pod, &'a Placement)> {
        self.visible().filter_map(|(pod, template)| Some((pod.as_ref(), &template.as_ref()?.placement)))
    }

    pub fn requested(self, resource: &str) -> Quantity {
        match self.bounds {
            None => self.all.requested.get(resource).copied().unwrap_or_default(),
            Some(_) => {
                self.tenants().fold(Quantity::ZERO, |sum, (_, own)| sum + own.demand.request(resource))
            }
        }
    }

    fn visible(self) -> impl Iterator<Item = &'a (Arc<Pod>, Option<Arc<Template>>)> {
        self.all.pods.iter().filter(move |(pod, _)| self.sees(pod))
    }
}

impl Residents {
    fn count(&mut self, pod: &Pod, operation: fn(Quantity, Quantity) -> Quantity) {
        for (resource, amount) in pod.placement().demand.requests.iter().filter(|_| pod.takes_room()) {
            match self.requested.get_mut(resource) {
                Some(total) => *total = operation(*total, *amount),
                None => drop(self.requested.insert(resource.clone(), *amount)),
            }
        }
    }
}

impl Tally<Pod> for Loads {
    fn add(&mut self, pod: &Arc<Pod>) {
        if pod.bound {
            let load = self.by_node.entry(pod.node.clone()).or_default();
            load.pods.push((Arc::clone(pod), pod.takes_room().then(|| Arc::clone(&pod.template))));
            let mark = pod
                .meta
                .parent
                .as_ref()
                .filter(|_| pod.is_daemon())
                .map(|uid| Mark::new(&pod.meta.namespace, uid));
            load.daemons.extend(mark.map(|mark| (mark, pod.ready && pod.is_alive(), Arc::clone(pod))));
            load.count(pod, |total, amount| total + amount);
        }
    }

    fn remove(&mut self, pod: &Arc<Pod>) {
        let Some(load) = self.by_node.get_mut(&pod.node).filter(|_| pod.bound) else { return };
        load.pods.retain(|(other, _)| !Arc::ptr_eq(other, pod));
        load.daemons.retain(|(.., other)| !Arc::ptr_eq(other, pod));
        load.count(pod, |total, amount| total - amount);
        if load.pods.is_empty() {
            self.by_node.remove(&pod.node);
        }
    }
}
