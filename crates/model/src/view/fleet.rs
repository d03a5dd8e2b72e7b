//! A DaemonSet across the nodes: the grid, and the table of pods by node.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    Page,
    explain::NodeExplanation,
    grouping::{self, GroupName},
    node_explainer::NodeExplainer,
    search::Search,
    state::NodeState,
};
use crate::{
    api::{Kind, Name, Problem, Target},
    cache::{HashKey, NodeSummary, Snapshot, best_pod},
    object::{Pod, Revision, Workload},
    scheduling::Admissions,
};

const MAX_GROUPS: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub groups: Vec<Group>,
    /// How many nodes are in each of [`NodeState::ALL`].
    pub totals: [usize; 7],
    /// The label keys that the nodes can be grouped by.
    pub label_keys: Vec<String>,
    pub left_out: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: GroupName,
    /// The state of each node in name order, as an index into [`NodeState::ALL`].
    pub cells: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// This text is matched against the names of nodes and pods.
    pub search: String,
    pub state: Option<NodeState>,
    pub revision: Option<i64>,
    pub page: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub node: String,
    pub not_ready: bool,
    pub cordoned: bool,
    /// This is `None` for a node that is known only from a pod.
    pub account: Option<NodeExplanation>,
    pub state: NodeState,
    /// A node has two pods during a surge.
    pub pods: Vec<PodRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodRow {
    pub name: String,
    /// This is set if deleting the pod would replace it with one of the current revision.
    pub outdated: Option<Target>,
    pub status: String,
    pub message: Option<String>,
    pub restarts: u32,
    pub revision: Option<i64>,
    pub created: i64,
}

pub(super) fn grid(snapshot: &Snapshot<'_>, of: &Name, label: &str) -> Result<Grid, Problem> {
    let fleet = Fleet::of(snapshot, of)?;
    let group = |(name, entries): (_, Vec<&FleetNode<'_>>)| Group {
        name,
        cells: entries.iter().map(|entry| entry.state as u8).collect(),
    };
    Ok(Grid {
        groups: fleet.grouped(label).into_iter().map(group).collect(),
        totals: NodeState::ALL.map(|state| fleet.entries.iter().filter(|entry| entry.state == state).count()),
        label_keys: grouping::label_keys(snapshot.index),
        left_out: fleet.left_out,
    })
}

pub(super) fn cell(
    snapshot: &Snapshot<'_>,
    of: &Name,
    label: &str,
    group: usize,
    cell: usize,
) -> Result<Row, Problem> {
    let fleet = Fleet::of(snapshot, of)?;
    let entry = fleet.grouped(label).into_values().nth(group).and_then(|entries| entries.get(cell).copied());
    entry
        .map(|entry| fleet.row(entry, &mut NodeExplainer::new(snapshot.index, fleet.daemon_set)))
        .ok_or(Problem::NotFound)
}

/// Failing nodes come first and those that get no pod last. The rest keep their place while a rollout passes.
pub(super) fn rows(snapshot: &Snapshot<'_>, of: &Name, query: &Query) -> Result<Page<Row>, Problem> {
    let fleet = Fleet::of(snapshot, of)?;
    let search = Search::new(&query.search);
    let wanted = |entry: &&FleetNode<'_>| {
        let pod_names = entry.pods.iter().map(|pod| &pod.meta.name);
        query.state.is_none_or(|state| state == entry.state)
            && query
                .revision
                .is_none_or(|number| entry.pods.iter().any(|pod| fleet.number_of(pod) == Some(number)))
            && search.finds([entry.name].into_iter().chain(pod_names))
    };
    let mut entries: Vec<_> = fleet.entries.iter().filter(wanted).collect();
    let mut admissions = Admissions::new(&fleet.daemon_set.template.placement);
    entries.sort_by_cached_key(|entry| {
        let is_unwanted =
            entry.pods.is_empty() && entry.node.is_some_and(|node| !admissions.of(node).should_run());
        (entry.state != NodeState::Failing, is_unwanted)
    });
    let mut explainer = NodeExplainer::new(snapshot.index, fleet.daemon_set);
    Ok(Page::of(entries, query.page, |entry| fleet.row(entry, &mut explainer)))
}

struct Fleet<'a> {
    daemon_set: &'a Workload,
    /// The nodes are in name order.
    entries: Vec<FleetNode<'a>>,
    revisions: Vec<&'a Revision>,
    current: Option<&'a Revision>,
    left_out: Vec<Kind>,
}

struct FleetNode<'a> {
    name: &'a String,
    /// This is `None` for a node that is known only from a pod.
    node: Option<&'a NodeSummary>,
    pods: SmallVec<[&'a Pod; 2]>,
    state: NodeState,
}

impl<'a> Fleet<'a> {
    fn of(snapshot: &Snapshot<'a>, name: &Name) -> Result<Self, Problem> {
        let daemon_set = snapshot.daemon_set(name)?;
        let namespace = Some(name.namespace.as_str());
        snapshot.access.check(Kind::Pods, namespace)?;
        let mut left_out = Vec::new();
        let empty = |name, node| FleetNode { name, node, pods: SmallVec::new(), state: NodeState::NoPod };
        let mut entries = Vec::new();
        if snapshot.access.optional(Kind::Nodes, None, &mut left_out)? {
            entries.extend(
                snapshot.index.node_summaries().map(|node| empty(&node.node().meta.name, Some(node))),
            );
        }
        let known_nodes = entries.len();
        let mut positions: HashMap<_, _> =
            entries.iter().filter_map(|entry| Some(entry.node?.name)).zip(0..).collect();
        let mut revisions = Vec::new();
        if snapshot.access.optional(Kind::ControllerRevisions, namespace, &mut left_out)? {
            revisions.extend(snapshot.index.revisions.children(&daemon_set.meta));
        }
        let current = snapshot.index.current_revision(daemon_set);
        for pod in snapshot.index.pods.children(&daemon_set.meta) {
            let position = *positions.entry(HashKey::of(&pod.node)).or_insert(entries.len());
            if position == entries.len() {
                entries.push(empty(&pod.node, None));
            }
            let entry = &mut entries[position];
            entry.state = entry.state.min(NodeState::of(pod, daemon_set, current, snapshot.now));
            entry.pods.push(pod);
        }
        if entries.len() > known_nodes {
            entries.sort_by_key(|entry| entry.name);
        }
        Ok(Self { daemon_set, entries, revisions, current, left_out })
    }

    fn grouped(&self, label: &str) -> BTreeMap<GroupName, Vec<&FleetNode<'a>>> {
        grouping::by_label(self.entries.iter(), |entry| entry.node, &[label], MAX_GROUPS)
    }

    fn number_of(&self, pod: &Pod) -> Option<i64> {
        self.revisions.iter().find(|revision| revision.has(pod)).map(|revision| revision.number)
    }

    fn row(&self, entry: &FleetNode<'a>, explainer: &mut NodeExplainer<'a>) -> Row {
        let pod_row = |pod: &&Pod| {
            let is_outdated = pod.is_alive() && !self.daemon_set.is_current(pod, self.current);
            PodRow {
                name: pod.meta.name.clone(),
                outdated: is_outdated.then(|| pod.target()),
                status: pod.status.clone(),
                message: pod.message.clone(),
                restarts: pod.restarts,
                revision: self.number_of(pod),
                created: pod.meta.created,
            }
        };
        Row {
            node: entry.name.into(),
            not_ready: entry.node.is_some_and(|node| !node.node().ready),
            cordoned: entry.node.is_some_and(|node| node.node().cordoned),
            account: entry
                .node
                .map(|node| explainer.explain_summary(node, best_pod(entry.pods.iter().copied()))),
            state: entry.state,
            pods: entry.pods.iter().map(pod_row).collect(),
        }
    }
}
