//! DaemonSets whose requests fit one size of node and not another.

use serde::{Deserialize, Serialize};

use crate::{
    api::{ComputeResources, Quantity, Resource},
    cache::{DaemonSetKey, Index, NodePods, NodeSummary},
    object::{Pod, Workload},
    scheduling::Admissions,
};

/// A DaemonSet's pod does not fit beside the other DaemonSets' pods, even if every other pod leaves the node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Misfit {
    pub resource: Resource,
    pub request: Quantity,
    /// How many of the DaemonSet's nodes are too small.
    pub nodes: usize,
    /// The largest of those, and what the other DaemonSets leave of it.
    pub too_small: NodeSize,
    pub left: Quantity,
    /// The smallest of its nodes that the pod fits on.
    pub fits: Option<NodeSize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeSize {
    /// This is empty if the node has no such label.
    pub instance_type: String,
    pub allocatable: Quantity,
}

/// Each node, with what the DaemonSets' pods leave of it.
#[derive(Default)]
pub(super) struct NodeRooms<'a> {
    nodes: Vec<(&'a NodeSummary, NodePods<'a>, ComputeResources)>,
    least: Option<ComputeResources>,
}

impl<'a> NodeRooms<'a> {
    /// Returns what is allocatable on these nodes in all.
    pub fn add_pool(&mut self, nodes: &[(&'a NodeSummary, NodePods<'a>)]) -> ComputeResources {
        let mut total = ComputeResources::default();
        for &(node, pods) in nodes {
            let Some(allocatable) = node.allocatable else { continue };
            let left = allocatable - pods.requested_by_daemons();
            let least = self.least.unwrap_or(left);
            self.least = Some(ComputeResources {
                cpu: least.cpu.min(left.cpu),
                memory: least.memory.min(left.memory),
            });
            self.nodes.push((node, pods, left));
            total = total + allocatable;
        }
        total
    }

    pub fn misfit(&self, index: &Index, daemon_set: &Workload) -> Option<Misfit> {
        // Admission can raise the template's requests, and a pod that is then too large stays unbound.
        let unbound =
            || index.unbound_daemons().filter(|pod| pod.is_alive() && pod.meta.is_child_of(&daemon_set.meta));
        Resource::ALL.into_iter().find_map(|resource| {
            let placements = unbound().map(Pod::placement).chain([&daemon_set.template.placement]);
            let request = placements.map(|placement| placement.demand.request(resource.name())).max()?;
            self.misfit_of(daemon_set, resource, request)
        })
    }

    fn misfit_of(&self, daemon_set: &Workload, resource: Resource, request: Quantity) -> Option<Misfit> {
        if request == Quantity::ZERO || request <= self.least?.get(resource) {
            return None;
        }
        let key = DaemonSetKey::of(&daemon_set.meta);
        let mut admissions = Admissions::new(&daemon_set.template.placement);
        let (mut too_small, mut large_enough) = (Vec::new(), Vec::new());
        for (node, pods, left) in self.nodes.iter().filter(|(node, _, _)| admissions.of(node).should_run()) {
            let own = pods.scheduled_daemons().filter(|daemon| daemon.owner == key);
            let left =
                (*left + own.map(|daemon| daemon.template.placement.demand.compute()).sum()).get(resource);
            if request > left { too_small.push((*node, left)) } else { large_enough.push(*node) }
        }
        let allocatable = |node: &NodeSummary| node.allocatable.unwrap_or_default().get(resource);
        let size = |node: &NodeSummary| NodeSize {
            instance_type: node.node().platform.instance_type.clone(),
            allocatable: allocatable(node),
        };
        let (largest, left) = too_small.iter().max_by_key(|(_, left)| *left)?;
        Some(Misfit {
            resource,
            request,
            nodes: too_small.len(),
            too_small: size(largest),
            left: Quantity::ZERO.max(*left),
            fits: large_enough.into_iter().min_by_key(|node| allocatable(node)).map(size),
        })
    }
}
