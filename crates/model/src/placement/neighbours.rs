//! Required pod affinity and anti-affinity. Mirrors the scheduler's `interpodaffinity/filtering.go`.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Placement, Reason, World};
use crate::{
    document::{items, text},
    record::{Labels, Node},
    selector::Selector,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodTerm {
    /// `None` matches nothing, here and in `namespace_labels`.
    pods: Option<Selector>,
    namespaces: Vec<String>,
    namespace_labels: Option<Selector>,
    topology: String,
}

impl PodTerm {
    /// `own` are a template's labels. In a pod, the API server has already merged them into the selector.
    pub fn of(term: &Value, namespace: &str, own: Option<&Labels>) -> Self {
        let mut pods = Selector::of(&term["labelSelector"]);
        for (list, is_equal) in [("matchLabelKeys", true), ("mismatchLabelKeys", false)] {
            for (key, value) in items(&term[list]).filter_map(|key| own?.get_key_value(key.as_str()?)) {
                pods.iter_mut().for_each(|pods| pods.require(key, value, is_equal));
            }
        }
        let namespace_labels = Selector::of(&term["namespaceSelector"]);
        let mut namespaces: Vec<_> = items(&term["namespaces"]).map(text).collect();
        if namespaces.is_empty() && namespace_labels.is_none() {
            namespaces.push(namespace.into());
        }
        Self { pods, namespaces, namespace_labels, topology: text(&term["topologyKey"]) }
    }

    fn selects(&self, pod: &Placement, world: &World<'_>) -> bool {
        let by_labels = |selector: &Selector| {
            selector.is_empty()
                || world.namespace_labels(&pod.namespace).is_some_and(|labels| selector.matches(labels))
        };
        self.pods.as_ref().is_some_and(|pods| pods.matches(&pod.labels))
            && (self.namespaces.contains(&pod.namespace)
                || self.namespace_labels.as_ref().is_some_and(by_labels))
    }

    fn domain<'a>(&self, node: &'a Node) -> Option<Domain<'a>> {
        node.labels.get_key_value(&self.topology)
    }
}

impl Placement {
    pub(crate) fn shuns_pods(&self) -> bool {
        !self.apart.is_empty()
    }

    fn refers_to(&self, other: &Self, world: &World<'_>) -> bool {
        self.near.iter().chain(&self.apart).any(|term| term.selects(other, world))
    }
}

/// A node label, and so all the nodes that have it.
type Domain<'a> = (&'a String, &'a String);

/// Where the pods are that one pod wants, shuns, or is shunned by.
pub struct Neighbours<'a> {
    own: &'a Placement,
    wanted: HashSet<Domain<'a>>,
    shunned: HashSet<Domain<'a>>,
    shunning: HashSet<Domain<'a>>,
}

impl<'a> Neighbours<'a> {
    pub fn of(own: &'a Placement, world: &World<'a>) -> Self {
        let (wanted, shunned, shunning) = Default::default();
        let mut this = Self { own, wanted, shunned, shunning };
        let bears = |other: &Placement| own.refers_to(other, world) || other.refers_to(own, world);
        for (other, node) in world.tenants_like(own.near.is_empty() && own.apart.is_empty(), bears) {
            this.note(other, node, world);
        }
        this
    }

    pub fn note(&mut self, other: &Placement, node: &'a Node, world: &World<'a>) {
        let own = self.own;
        if !own.near.is_empty() && own.near.iter().all(|term| term.selects(other, world)) {
            self.wanted.extend(own.near.iter().filter_map(|term| term.domain(node)));
        }
        for term in own.apart.iter().filter(|term| term.selects(other, world)) {
            self.shunned.extend(term.domain(node));
        }
        for term in other.apart.iter().filter(|term| term.selects(own, world)) {
            self.shunning.extend(term.domain(node));
        }
    }

    pub fn objections(&self, node: &'a Node, world: &World<'a>, reasons: &mut Vec<Reason>) {
        let near = &self.own.near;
        // Otherwise the first of a group of pods that want each other could never start.
        let is_first = || self.wanted.is_empty() && near.iter().all(|term| term.selects(self.own, world));
        let lonely =
            |term: &&PodTerm| term.domain(node).is_none_or(|at| !self.wanted.contains(&at) && !is_first());
        reasons.extend(
            near.iter().find(lonely).map(|term| Reason::NoNeighbour { topology: term.topology.clone() }),
        );
        let within = |domains: &HashSet<Domain<'_>>| {
            let found =
                node.labels.iter().take_while(|_| !domains.is_empty()).find(|at| domains.contains(at));
            found.map(|(topology, _)| topology.clone())
        };
        reasons.extend(within(&self.shunned).map(|topology| Reason::ShunsNeighbour { topology }));
        reasons.extend(within(&self.shunning).map(|topology| Reason::ShunnedByNeighbour { topology }));
    }
}
