//! Explains, for one DaemonSet and every node, whether the node has a pod and why not.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use super::node_explainer::NodeExplainer;
#[cfg(feature = "compat")]
pub use crate::compat::in_view_explain::*;
use crate::{
    api::{Kind, Name, Problem, Target, UncheckedRule},
    cache::{DaemonPods, Snapshot},
    change::Fix,
    object::{Event, Node, accepted_gaps::AcceptedGap},
    scheduling::Reason,
};

/// How many groups a page gets, and how many nodes of each.
const MAX_GROUPS: usize = 50;

/// How many of those nodes a page links to. Its table has the rest.
pub const LINKED_NODES: usize = 12;

/// The variants are ordered by how much attention they need, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NodeVerdict {
    /// The node's pod waits for the scheduler.
    Pending,
    /// The node should have a pod, and the controller has created none that is still alive.
    Missing,
    Unready,
    /// Only taints keep the pod away.
    Tainted,
    /// The node's pod may stay, but would not be created again.
    Staying,
    Leaving,
    NotSelected,
    Running,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeExplanation {
    pub standing: NodeVerdict,
    pub reasons: Vec<Reason>,
    /// This is set if only taints keep the pod away, and that is meant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<AcceptedGap>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub daemon_set: Target,
    pub groups: Vec<Group>,
    /// The number of nodes that are in none of the groups.
    pub ungrouped: usize,
    pub doubts: Vec<UncheckedRule>,
    pub left_out: Vec<Kind>,
    /// Room is being made for its pods, or was a short while ago.
    #[serde(default)]
    pub is_making_room: bool,
    /// The DaemonSet runs on no node at all.
    #[serde(default)]
    pub has_no_nodes: bool,
    /// This is set if it runs on no node, and that is meant.
    #[serde(default)]
    pub no_nodes_accepted: Option<AcceptedGap>,
    /// Why its accepted gaps cannot be read.
    #[serde(default)]
    pub acceptance_problem: Option<Problem>,
}

/// The nodes that share one explanation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub account: NodeExplanation,
    pub count: usize,
    /// The name and the UID of the first few nodes.
    pub nodes: Vec<(String, String)>,
    pub fixes: Vec<Fix>,
    /// The cluster's latest warning about the first of its pods, or about the DaemonSet where there is no pod.
    pub evidence: Option<Event>,
    /// The first few pods that have taken a host port which the DaemonSet's pod needs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub port_holders: Vec<PortHolder>,
    /// Accepts this gap, or has it count again. It is not among `fixes`, because it gets no pod onto a node.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub acceptance_change: Option<Fix>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PortHolder {
    pub port: String,
    pub pod: Name,
    pub node: String,
}

impl NodeExplanation {
    /// Whether the node lacks a working pod, and that is not meant.
    pub fn is_gap(&self) -> bool {
        self.standing.is_gap() && self.accepted.is_none()
    }

    /// Whether the node is meant to have no pod.
    pub fn is_left_out(&self) -> bool {
        self.standing == NodeVerdict::NotSelected || self.accepted.is_some()
    }

    /// A key to sort by: gaps first, then the nodes that have a pod, and then those that are meant to have none.
    pub(super) fn rank(&self) -> (bool, NodeVerdict) {
        (self.is_left_out(), self.standing)
    }
}

impl NodeVerdict {
    /// Whether the DaemonSet selects the node, and has no working pod there.
    pub fn is_gap(self) -> bool {
        self <= Self::Tainted
    }
}

impl Group {
    /// The nodes that a fix would change. Returns `None` if the group has too many to name them all.
    pub fn targets(&self) -> Option<Vec<Target>> {
        (self.nodes.len() == self.count)
            .then(|| self.nodes.iter().map(|(name, uid)| Target::node(name, uid)).collect())
    }
}

/// `limit` bounds the groups, and the nodes that each names.
pub fn explain(snapshot: &Snapshot<'_>, name: &Name, limit: usize) -> Result<Explanation, Problem> {
    let daemon_set = snapshot.daemon_set(name)?;
    snapshot.access.check(Kind::Nodes, None)?;
    snapshot.access.check(Kind::Pods, Some(&name.namespace))?;
    let mut left_out = Vec::new();
    snapshot.access.optional(Kind::Pods, None, &mut left_out)?;

    let mut explainer = NodeExplainer::new(snapshot.index, daemon_set);
    let pods = DaemonPods::of(snapshot.index, daemon_set);
    let pod_on = |node: &Node| pods.get(&node.meta.name);
    let mut by_explanation: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for node in snapshot.index.node_summaries() {
        by_explanation.entry(explainer.explain_summary(node, pods.on(node))).or_default().push(node.node());
    }
    let mut by_explanation = Vec::from_iter(by_explanation);
    by_explanation.sort_by_key(|(explanation, nodes)| (explanation.standing, Reverse(nodes.len())));
    // Only a node whose pod is pending, missing or unready is explained by events or by other pods.
    if by_explanation.iter().any(|(explanation, _)| explanation.standing <= NodeVerdict::Unready) {
        snapshot.access.optional(Kind::Events, Some(&name.namespace), &mut left_out)?;
    }
    let ungrouped = by_explanation.iter().skip(limit).map(|(_, nodes)| nodes.len()).sum();
    let is_waiting =
        by_explanation.iter().any(|(explanation, _)| explanation.standing == NodeVerdict::Pending);
    // A pod that exists shows what its RuntimeClass has added, and has preempted whatever it could.
    let matters = |rule: &UncheckedRule| {
        is_waiting && !matches!(rule, UncheckedRule::RuntimeClass | UncheckedRule::Preemption)
    };
    let doubts = daemon_set.template.placement.doubts.iter().copied().filter(matters).collect();
    let group = |(explanation, nodes): (NodeExplanation, Vec<&Node>)| {
        explainer.group(explanation, &nodes, nodes.first().and_then(|node| pod_on(node)), limit)
    };
    Ok(Explanation {
        daemon_set: daemon_set.target(),
        groups: by_explanation.into_iter().take(limit).map(group).collect(),
        ungrouped,
        doubts,
        left_out,
        is_making_room: snapshot.making_room(&daemon_set.meta.uid).is_some(),
        has_no_nodes: daemon_set.has_no_nodes(),
        no_nodes_accepted: daemon_set.accepted_gaps.of_no_nodes().filter(|_| daemon_set.has_no_nodes()),
        acceptance_problem: daemon_set.accepted_gaps.problem(),
    })
}

/// The explanation for a page. Nodes move between groups throughout a rollout, so it names only the nodes that the
/// page uses, which keeps the updates small.
pub(super) fn explain_for_page(snapshot: &Snapshot<'_>, name: &Name) -> Result<Explanation, Problem> {
    let mut explanation = explain(snapshot, name, MAX_GROUPS)?;
    explanation.groups.sort_by_key(|group| group.account.rank());
    for group in explanation.groups.iter_mut().filter(|group| !group.fixes.iter().any(Fix::changes_nodes)) {
        group.nodes.truncate(if group.account.standing == NodeVerdict::Running { 0 } else { LINKED_NODES });
        for (_, uid) in &mut group.nodes {
            uid.clear();
        }
    }
    Ok(explanation)
}
