//! The whole verdict on a node: the DaemonSet controller's rules, and then the scheduler's filters.

use std::ptr;

use super::{Reason, SimulatedCluster, Verdict, pod_affinity::AffinityDomains};
use crate::{
    api::PODS,
    object::{Node, placement::Placement},
};

/// Gives verdicts on nodes for one pod. Making one reads the templates of all the cluster's pods.
pub struct NodeFilter<'a> {
    placement: &'a Placement,
    domains: AffinityDomains<'a>,
}

impl<'a> NodeFilter<'a> {
    pub fn new(placement: &'a Placement, cluster: &SimulatedCluster<'a>) -> Self {
        Self { placement, domains: AffinityDomains::of(placement, cluster) }
    }

    pub fn verdict(&self, node: &'a Node, cluster: &SimulatedCluster<'a>) -> Verdict {
        let admission = self.placement.admission(node);
        if admission != Verdict::Fits {
            return admission;
        }
        let mut reasons = self.insufficient_resources(node, cluster);
        reasons.extend(self.taken_ports(node, cluster));
        if !self.placement.skips_scheduler() {
            reasons.extend(self.domains.violations(node, cluster));
        }
        if reasons.is_empty() { Verdict::Fits } else { Verdict::Refused(reasons) }
    }

    /// Puts the pod on a node, so that later verdicts take account of it.
    pub(crate) fn place(&mut self, node: &'a Node, cluster: &mut SimulatedCluster<'a>) {
        self.domains.add(self.placement, node, cluster);
        cluster.add_pod(self.placement, node);
    }

    fn insufficient_resources(&self, node: &Node, cluster: &SimulatedCluster<'a>) -> Vec<Reason> {
        let free = cluster.free_resources(node);
        let requests = self.placement.demand.requests.iter();
        requests
            .filter(|(resource, wanted)| **wanted > free(resource))
            .map(|(resource, wanted)| match resource.as_str() {
                PODS => Reason::TooManyPods,
                _ => Reason::NoRoom { resource: resource.clone(), wanted: wanted.written(resource) },
            })
            .collect()
    }

    fn taken_ports(&self, node: &Node, cluster: &SimulatedCluster<'a>) -> Vec<Reason> {
        let in_use = || cluster.pods_on(node).flat_map(|other| &other.demand.host_ports);
        let wanted = self.placement.demand.host_ports.iter();
        wanted
            .filter(|port| in_use().any(|other| other.clashes_with(port)))
            .map(|port| Reason::PortTaken { port: port.to_string() })
            .collect()
    }
}

/// Keeps one filter for each distinct placement, since making a filter is slow.
#[derive(Default)]
pub(crate) struct NodeFilterCache<'a>(Vec<NodeFilter<'a>>);

impl<'a> NodeFilterCache<'a> {
    /// Also returns a number that is the same for equal placements.
    pub fn verdict(
        &mut self,
        placement: &'a Placement,
        node: &'a Node,
        cluster: &SimulatedCluster<'a>,
    ) -> (usize, Verdict) {
        let is_for_placement =
            |filter: &NodeFilter<'_>| ptr::eq(filter.placement, placement) || filter.placement == placement;
        let position = self.0.iter().position(is_for_placement).unwrap_or_else(|| {
            self.0.push(NodeFilter::new(placement, cluster));
            self.0.len() - 1
        });
        (position, self.0[position].verdict(node, cluster))
    }
}
