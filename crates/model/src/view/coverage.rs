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
    cache::{DaemonSetKey, Index, NodePods, NodeSummary, Snapshot, best_pod},
    object::Workload,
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
    let groups =
        grouping::by_label(snapshot.index.nodes_with_pods(), |(node, _)| Some(node), &[label], MAX_COLUMNS);
    let rows = rows(snapshot.index, snapshot.daemon_sets_with_pods(), &groups);
    let mut rows = Vec::from_iter(rows.into_iter().map(|(_, row)| row));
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

/// A row for each DaemonSet. Each node is visited once for all of them, while it is in the CPU's cache.
pub(super) fn rows<'a>(
    index: &'a Index,
    daemon_sets: impl Iterator<Item = &'a Workload>,
    groups: &BTreeMap<GroupName, Vec<(&'a NodeSummary, NodePods<'a>)>>,
) -> Vec<(&'a Workload, Row)> {
    let counter = |daemon_set| RowCounter::new(index, daemon_set, groups.len());
    let mut counters = Vec::from_iter(daemon_sets.map(counter));
    for (group, nodes) in groups.values().enumerate() {
        for (node, pods) in nodes {
            for counter in &mut counters {
                counter.add(group, node, *pods);
            }
        }
    }
    counters.into_iter().map(|counter| (counter.daemon_set, counter.into_row())).collect()
}

struct RowCounter<'a> {
    index: &'a Index,
    daemon_set: &'a Workload,
    key: DaemonSetKey,
    explainer: NodeExplainer<'a>,
    cells: Vec<Cell>,
    gaps: BTreeMap<NodeExplanation, usize>,
}

impl<'a> RowCounter<'a> {
    fn new(index: &'a Index, daemon_set: &'a Workload, groups: usize) -> Self {
        Self {
            index,
            daemon_set,
            key: DaemonSetKey::of(&daemon_set.meta),
            explainer: NodeExplainer::new(index, daemon_set),
            cells: vec![Cell::default(); groups],
            gaps: BTreeMap::new(),
        }
    }

    fn add(&mut self, group: usize, node: &'a NodeSummary, pods: NodePods<'a>) {
        let cell = &mut self.cells[group];
        if pods.is_served_by(self.key) {
            cell.covered += 1;
            return;
        }
        let pod = best_pod(self.index.daemons_on(&self.daemon_set.meta, &node.node().meta.name));
        let explanation = self.explainer.explain_summary(node, pod);
        cell.covered +=
            usize::from(matches!(explanation.standing, NodeVerdict::Running | NodeVerdict::Staying));
        cell.accepted += usize::from(explanation.accepted.is_some());
        if explanation.is_gap() {
            cell.gaps += 1;
            *self.gaps.entry(explanation).or_default() += 1;
        }
    }

    fn into_row(self) -> Row {
        Row {
            name: Name::of(&self.daemon_set.meta),
            cells: self.cells,
            gaps: self.gaps.values().sum(),
            lacks_nodes: self.daemon_set.lacks_nodes(),
            worst: self
                .gaps
                .into_iter()
                .min_by_key(|(explanation, count)| (explanation.standing, Reverse(*count))),
        }
    }
}
