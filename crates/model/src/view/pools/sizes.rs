//! DaemonSets whose requests fit one size of node and not another.

use serde::{Deserialize, Serialize};

use crate::{
    api::{ComputeResources, Quantity, Resource},
    cache::{DaemonSetKey, NodePods},
    object::{Node, Workload},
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
pub(super) struct NodeRooms<'a> {
    nodes: Vec<(&'a Node, NodePods<'a>, ComputeResources)>,
    least: ComputeResources,
}

impl<'a> NodeRooms<'a> {
    pub fn of(nodes: impl Iterator<Item = (&'a Node, NodePods<'a>)>) -> Self {
        // A node that has only just registered reports no resources yet.
        let sized = nodes.filter(|(node, _)| !node.allocatable.is_empty());
        let nodes = Vec::from_iter(sized.map(|(node, pods)| {
            (node, pods, ComputeResources::of(&node.allocatable) - pods.requested_by_daemons())
        }));
        let [cpu, memory] = Resource::ALL
            .map(|resource| nodes.iter().map(|(_, _, left)| left.get(resource)).min().unwrap_or_default());
        Self { nodes, least: ComputeResources { cpu, memory } }
    }

    pub fn misfit(&self, daemon_set: &Workload) -> Option<Misfit> {
        Resource::ALL.into_iter().find_map(|resource| self.misfit_of(daemon_set, resource))
    }

    fn misfit_of(&self, daemon_set: &Workload, resource: Resource) -> Option<Misfit> {
        let placement = &daemon_set.template.placement;
        let request = placement.demand.compute().get(resource);
        if request == Quantity::ZERO || request <= self.least.get(resource) {
            return None;
        }
        let key = DaemonSetKey::of(&daemon_set.meta);
        let (mut too_small, mut large_enough) = (Vec::new(), Vec::new());
        for (node, pods, left) in
            self.nodes.iter().filter(|(node, _, _)| placement.admission(node).should_run())
        {
            let own = pods.scheduled_daemons().filter(|daemon| daemon.owner == key);
            let left =
                (*left + own.map(|daemon| daemon.template.placement.demand.compute()).sum()).get(resource);
            if request > left { too_small.push((*node, left)) } else { large_enough.push(*node) }
        }
        let size = |node: &Node| NodeSize {
            instance_type: node.platform.instance_type.clone(),
            allocatable: ComputeResources::of(&node.allocatable).get(resource),
        };
        let (largest, left) = too_small.iter().max_by_key(|(_, left)| *left)?;
        Some(Misfit {
            resource,
            request,
            nodes: too_small.len(),
            too_small: size(largest),
            left: Quantity::ZERO.max(*left),
            fits: large_enough.into_iter().map(size).min_by_key(|size| size.allocatable),
        })
    }
}
