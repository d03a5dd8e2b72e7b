//! An account of every node for one DaemonSet: it has its pod, or why not.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[cfg(feature = "compat")]
pub use crate::compat::in_view_explain::*;
use crate::{
    api::{Kind, Name, Problem, Target, UncheckedRule},
    cache::{Index, Snapshot, pods_by_node},
    change::Fix,
    object::{Event, Node, Phase, Pod, Workload, placement::Placement},
    scheduling::{NodeFilterCache, Reason, SimulatedCluster, Verdict},
};

/// How many groups a page gets, and how many nodes of each.
const SCREENFUL: usize = 50;

/// How many of those nodes a page links to. Its table has the rest.
pub const LINKED_NODES: usize = 12;

/// Ordered by how much attention it needs, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NodeVerdict {
    /// Its pod waits for the scheduler.
    Pending,
    /// It should have a pod, and the controller has made none that lives.
    Missing,
    Unready,
    /// Only taints keep the pod away.
    Tainted,
    /// Its pod may stay, but would not come back.
    Staying,
    Leaving,
    NotSelected,
    Running,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeExplanation {
    pub standing: NodeVerdict,
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub daemon_set: Target,
    pub groups: Vec<Group>,
    /// The nodes that are in none of the groups.
    pub ungrouped: usize,
    pub doubts: Vec<UncheckedRule>,
    pub left_out: Vec<Kind>,
}

/// The nodes with one account.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub account: NodeExplanation,
    pub count: usize,
    /// The name and UID of the first few.
    pub nodes: Vec<(String, String)>,
    pub fixes: Vec<Fix>,
    /// The cluster's latest warning about the first of its pods, or about the DaemonSet where there is no pod.
    pub evidence: Option<Event>,
}

impl NodeVerdict {
    /// Whether the DaemonSet selects the node, and has no working pod there.
    pub fn is_gap(self) -> bool {
        self <= Self::Tainted
    }
}

impl Group {
    /// The nodes that a fix to them would change. `None` if there are too many to name.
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
    snapshot.access.optional(Kind::Events, Some(&name.namespace), &mut left_out)?;

    let (mut roll, pods) =
        (NodeExplainer::new(snapshot.index, daemon_set), pods_by_node(snapshot.index, daemon_set));
    let pod_on = |node: &Node| pods.get(node.meta.name.as_str()).copied();
    let mut accounts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for node in snapshot.index.nodes.iter() {
        accounts.entry(roll.account(node, pod_on(node))).or_default().push(node);
    }
    let mut accounts = Vec::from_iter(accounts);
    accounts.sort_by_key(|(account, nodes)| (account.standing, std::cmp::Reverse(nodes.len())));
    let ungrouped = accounts.iter().skip(limit).map(|(_, nodes)| nodes.len()).sum();
    let is_waiting = accounts.iter().any(|(account, _)| account.standing == NodeVerdict::Pending);
    let mut doubts = daemon_set.template.placement.doubts.clone();
    doubts.retain(|_| is_waiting);
    let group = |(account, nodes): (NodeExplanation, Vec<&Node>)| {
        roll.group(account, &nodes, nodes.first().and_then(|node| pod_on(node)), limit)
    };
    Ok(Explanation {
        daemon_set: daemon_set.target(),
        groups: accounts.into_iter().take(limit).map(group).collect(),
        ungrouped,
        doubts,
        left_out,
    })
}

/// Nodes pass from group to group throughout a rollout, so it holds no more of them than the page uses.
pub(super) fn screenful(snapshot: &Snapshot<'_>, name: &Name) -> Result<Explanation, Problem> {
    let mut explanation = explain(snapshot, name, SCREENFUL)?;
    for group in explanation.groups.iter_mut().filter(|group| !group.fixes.iter().any(Fix::changes_nodes)) {
        group.nodes.truncate(if group.account.standing == NodeVerdict::Running { 0 } else { LINKED_NODES });
        group.nodes.iter_mut().for_each(|(_, uid)| uid.clear());
    }
    Ok(explanation)
}

/// Calls the roll of one DaemonSet.
pub(super) struct NodeExplainer<'a> {
    index: &'a Index,
    daemon_set: &'a Workload,
    cluster: SimulatedCluster<'a>,
    filters: NodeFilterCache<'a>,
}

impl<'a> NodeExplainer<'a> {
    pub fn new(index: &'a Index, daemon_set: &'a Workload) -> Self {
        Self { index, daemon_set, cluster: SimulatedCluster::new(index), filters: NodeFilterCache::default() }
    }

    pub fn account(&mut self, node: &'a Node, pod: Option<&'a Pod>) -> NodeExplanation {
        let template = &self.daemon_set.template.placement;
        let (standing, reasons) =
            match (template.admission(node), pod.filter(|pod| pod.phase != Phase::Finished)) {
                (Verdict::MayStay(reasons), Some(pod)) if pod.bound && pod.is_alive() => {
                    (NodeVerdict::Staying, reasons)
                }
                (Verdict::Excluded(reasons), Some(_)) => (NodeVerdict::Leaving, reasons),
                (Verdict::Excluded(reasons), _) if reasons.iter().any(Reason::is_selection) => {
                    (NodeVerdict::NotSelected, reasons)
                }
                (Verdict::Excluded(reasons) | Verdict::MayStay(reasons), _) => {
                    (NodeVerdict::Tainted, reasons)
                }
                (_, None) => (NodeVerdict::Missing, self.obstacles(template, node)),
                (_, Some(pod)) if !pod.bound => (NodeVerdict::Pending, self.obstacles(pod.placement(), node)),
                (_, Some(pod)) if pod.ready && pod.is_alive() => (NodeVerdict::Running, Vec::new()),
                (_, Some(_)) => (NodeVerdict::Unready, Vec::new()),
            };
        NodeExplanation { standing, reasons }
    }

    /// `pod` is that of the first node.
    pub fn group(&self, account: NodeExplanation, nodes: &[&Node], pod: Option<&Pod>, limit: usize) -> Group {
        let room = |resource: &str| {
            nodes.iter().map(|node| self.cluster.free_resources(node)(resource)).min().unwrap_or_default()
        };
        let mut fixes = Vec::new();
        for fix in account
            .reasons
            .iter()
            .flat_map(|reason| Fix::all_for(reason, &self.daemon_set.template.placement, nodes, room))
        {
            fixes.extend((!fixes.contains(&fix)).then_some(fix));
        }
        let subject = pod.map_or(&self.daemon_set.meta, |pod| &pod.meta);
        Group {
            count: nodes.len(),
            nodes: nodes
                .iter()
                .take(limit)
                .map(|node| (node.meta.name.clone(), node.meta.uid.clone()))
                .collect(),
            fixes,
            evidence: (account.standing <= NodeVerdict::Unready)
                .then(|| self.index.latest_warning(subject).cloned())
                .flatten(),
            account,
        }
    }

    fn obstacles(&mut self, placement: &'a Placement, node: &'a Node) -> Vec<Reason> {
        self.filters.verdict(placement, node, &self.cluster).1.into_reasons()
    }
}
