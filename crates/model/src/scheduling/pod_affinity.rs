//! Required pod affinity and anti-affinity. Mirrors the scheduler's `interpodaffinity/filtering.go`.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Reason, SimulatedCluster};
use crate::{
    api::Selector,
    cache::Templates,
    object::{
        Node,
        placement::{Placement, PodTerm},
    },
};

/// A topology domain: a node label with its value, and so all the nodes that have it.
type Domain<'a> = (&'a String, &'a String);

/// How many pods each domain has, by its label's key and then by the value. A domain with none is left out.
#[derive(Default)]
struct Counts<'a>(BTreeMap<&'a String, HashMap<&'a String, i64>>);

impl<'a> Counts<'a> {
    fn is_empty(&self) -> bool {
        self.0.values().all(HashMap::is_empty)
    }

    fn contains(&self, (key, value): Domain<'_>) -> bool {
        self.0.get(key).is_some_and(|values| values.contains_key(value))
    }

    fn adjust(&mut self, domain: Option<Domain<'a>>, change: i64) {
        let Some((key, value)) = domain else { return };
        let values = self.0.entry(key).or_default();
        let count = values.remove(value).unwrap_or(0) + change;
        if count > 0 {
            values.insert(value, count);
        }
    }

    /// The key of the first of these domains that the node is in.
    fn topology_key_of(&self, node: &Node) -> Option<String> {
        let is_in =
            |key: &&String| node.labels.get_key_value(*key).is_some_and(|domain| self.contains(domain));
        self.0.keys().copied().find(is_in).cloned()
    }
}

/// The topology domains whose pods decide where one new pod may go.
pub struct AffinityDomains<'a> {
    pod: &'a Placement,
    /// These have a pod that the new pod's affinity selects.
    affinity: Counts<'a>,
    /// These have a pod that the new pod's anti-affinity selects.
    anti_affinity: Counts<'a>,
    /// These have a pod whose own anti-affinity selects the new pod.
    existing_anti_affinity: Counts<'a>,
}

impl<'a> AffinityDomains<'a> {
    pub fn of(pod: &'a Placement, cluster: &SimulatedCluster<'a>) -> Self {
        let mut domains = Self {
            pod,
            affinity: Counts::default(),
            anti_affinity: Counts::default(),
            existing_anti_affinity: Counts::default(),
        };
        let has_terms = !pod.affinity.is_empty() || pod.has_anti_affinity();
        let candidates = if has_terms { Templates::All } else { Templates::WithAntiAffinity };
        let is_related = |other: &Placement| refers_to(pod, other, cluster) || refers_to(other, pod, cluster);
        for (other, node) in cluster.scheduled_pods_where(candidates, is_related) {
            domains.count(other, node, 1, cluster);
        }
        domains
    }

    /// Takes account of another pod that comes to a node, or leaves it if `change` is negative.
    pub fn count(&mut self, other: &Placement, node: &'a Node, change: i64, cluster: &SimulatedCluster<'a>) {
        let pod = self.pod;
        if !pod.affinity.is_empty() && pod.affinity.iter().all(|term| selects(term, other, cluster)) {
            for term in &pod.affinity {
                self.affinity.adjust(domain(term, node), change);
            }
        }
        for term in pod.anti_affinity.iter().filter(|term| selects(term, other, cluster)) {
            self.anti_affinity.adjust(domain(term, node), change);
        }
        for term in other.anti_affinity.iter().filter(|term| selects(term, pod, cluster)) {
            self.existing_anti_affinity.adjust(domain(term, node), change);
        }
    }

    /// Why the new pod may not go to this node.
    pub fn violations(&self, node: &'a Node, cluster: &SimulatedCluster<'a>) -> Vec<Reason> {
        let mut reasons = Vec::new();
        if let Some(term) = self.unmet_affinity(node, cluster) {
            reasons.push(Reason::NoNeighbour { topology: term.topology.clone() });
        }
        if let Some(topology) = self.anti_affinity.topology_key_of(node) {
            reasons.push(Reason::ShunsNeighbour { topology });
        }
        if let Some(topology) = self.existing_anti_affinity.topology_key_of(node) {
            reasons.push(Reason::ShunnedByNeighbour { topology });
        }
        reasons
    }

    fn unmet_affinity(&self, node: &'a Node, cluster: &SimulatedCluster<'a>) -> Option<&'a PodTerm> {
        let terms = &self.pod.affinity;
        // The first of a group of pods that select each other may go anywhere, or none could ever start.
        let is_first =
            || self.affinity.is_empty() && terms.iter().all(|term| selects(term, self.pod, cluster));
        let is_met =
            |term| domain(term, node).is_some_and(|domain| self.affinity.contains(domain) || is_first());
        terms.iter().find(|term| !is_met(term))
    }
}

fn refers_to(pod: &Placement, other: &Placement, cluster: &SimulatedCluster<'_>) -> bool {
    pod.affinity.iter().chain(&pod.anti_affinity).any(|term| selects(term, other, cluster))
}

fn selects(term: &PodTerm, pod: &Placement, cluster: &SimulatedCluster<'_>) -> bool {
    let selects_namespace = |selector: &Selector| {
        selector.is_empty()
            || cluster.namespace_labels(&pod.namespace).is_some_and(|labels| selector.matches(labels))
    };
    term.pods.as_ref().is_some_and(|pods| pods.matches(&pod.labels))
        && (term.namespaces.contains(&pod.namespace)
            || term.namespace_labels.as_ref().is_some_and(selects_namespace))
}

fn domain<'a>(term: &PodTerm, node: &'a Node) -> Option<Domain<'a>> {
    node.labels.get_key_value(&term.topology)
}
