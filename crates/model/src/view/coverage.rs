//! Every DaemonSet against groups of nodes, gaps first.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use super::{
    Page,
    explain::{NodeExplanation, NodeVerdict},
    grouping::{self, GroupName},
    node_explainer::NodeExplainer,
};
use crate::{
    api::{Kind, Name, Problem},
    cache::{DaemonSetKey, NodePods, Snapshot, best_pod},
    object::{Node, Workload},
};

const MAX_COLUMNS: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// Each group, with its number of nodes.
    pub groups: Vec<(GroupName, usize)>,
    pub page: Page<Row>,
    pub with_gaps: usize,
    pub label_keys: Vec<String>,
    pub left_out: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub name: Name,
    /// There is one cell for each group.
    pub cells: Vec<Cell>,
    pub gaps: usize,
    /// The most urgent kind of gap, and how many nodes have it.
    pub worst: Option<(NodeExplanation, usize)>,
    /// The DaemonSet runs on no node, and nobody has accepted that.
    #[serde(default)]
    pub lacks_nodes: bool,
}

/// Nodes that the DaemonSet does not select are in no count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub covered: usize,
    pub gaps: usize,
    /// The gaps that are meant. They are not among `gaps`.
    #[serde(default)]
    pub accepted: usize,
}

impl Row {
    fn has_gaps(&self) -> bool {
        self.gaps > 0 || self.lacks_nodes
    }
}

pub(super) fn coverage(snapshot: &Snapshot<'_>, label: &str, page: usize) -> Result<Coverage, Problem> {
    snapshot.access.check(Kind::Nodes, None)?;
    let mut left_out = Vec::new();
    snapshot.access.optional(Kind::DaemonSets, None, &mut left_out)?;
    snapshot.access.optional(Kind::Pods, None, &mut left_out)?;
    let nodes = snapshot.index.nodes.iter().map(|node| (node, snapshot.index.pods_on(&node.meta.name)));
    let groups = grouping::by_label(nodes, |(node, _)| node.labels.get(label), MAX_COLUMNS);
    let mut rows: Vec<_> =
        snapshot.daemon_sets_with_pods().map(|found| row(snapshot, found, &groups)).collect();
    rows.sort_by_key(|row| {
        (!row.has_gaps(), row.worst.as_ref().map(|(explanation, _)| explanation.standing), Reverse(row.gaps))
    });
    Ok(Coverage {
        groups: groups.into_iter().map(|(name, nodes)| (name, nodes.len())).collect(),
        with_gaps: rows.iter().filter(|row| row.has_gaps()).count(),
        page: Page::of(rows, page, |row| row),
        label_keys: grouping::label_keys(snapshot.index),
        left_out,
    })
}

pub(super) fn row<'a>(
    snapshot: &Snapshot<'a>,
    daemon_set: &'a Workload,
    groups: &BTreeMap<GroupName, Vec<(&'a Node, NodePods<'a>)>>,
) -> Row {
    let mut explainer = NodeExplainer::new(snapshot.index, daemon_set);
    let key = DaemonSetKey::of(&daemon_set.meta);
    let mut gaps: BTreeMap<NodeExplanation, usize> = BTreeMap::new();
    let cell = |nodes: &Vec<(&'a Node, NodePods<'a>)>| {
        let without_ready_pod = Vec::from_iter(nodes.iter().filter(|(_, pods)| !pods.is_served_by(key)));
        let mut cell = Cell { covered: nodes.len() - without_ready_pod.len(), ..Cell::default() };
        for (node, _) in without_ready_pod {
            let explanation = explainer
                .explain(node, best_pod(snapshot.index.daemons_on(&daemon_set.meta, &node.meta.name)));
            cell.covered +=
                usize::from(matches!(explanation.standing, NodeVerdict::Running | NodeVerdict::Staying));
            cell.accepted += usize::from(explanation.accepted.is_some());
            if explanation.is_gap() {
                cell.gaps += 1;
                *gaps.entry(explanation).or_default() += 1;
            }
        }
        cell
    };
    Row {
        name: Name::of(&daemon_set.meta),
        cells: groups.values().map(cell).collect(),
        gaps: gaps.values().sum(),
        lacks_nodes: daemon_set.lacks_nodes(),
        worst: gaps.into_iter().min_by_key(|(explanation, count)| (explanation.standing, Reverse(*count))),
    }
}
