//! A DaemonSet across the nodes: the grid, and the table that is its twin.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{
    Page,
    explain::{NodeExplainer, NodeExplanation},
    grouping::{self, GroupName},
    search::Search,
    state::NodeState,
};
use crate::{
    api::{Kind, Name, Problem, Target},
    cache::{Snapshot, best_pod},
    object::{Node, Pod, Revision, Workload},
};

const MAX_GROUPS: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub groups: Vec<Group>,
    /// How many nodes are in each of [`NodeState::ALL`].
    pub totals: [usize; 7],
    /// What it can be grouped by.
    pub label_keys: Vec<String>,
    pub left_out: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: GroupName,
    /// One for each node in name order, as an index into [`NodeState::ALL`].
    pub cells: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// Matched against node and pod names.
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
    /// `None` for a node that is known only from a pod.
    pub account: Option<NodeExplanation>,
    pub state: NodeState,
    /// Two during a surge.
    pub pods: Vec<PodRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodRow {
    pub name: String,
    /// Of a pod that would be replaced by one of the current revision.
    pub outdated: Option<Target>,
    pub status: String,
    pub message: Option<String>,
    pub restarts: u32,
    pub revision: Option<i64>,
    pub created: i64,
}

pub(super) fn grid(snapshot: &Snapshot<'_>, of: &Name, label: &str) -> Result<Grid, Problem> {
    let fleet = Fleet::of(snapshot, of)?;
    let group = |(name, slots): (_, Vec<&Slot<'_>>)| Group {
        name,
        cells: slots.iter().map(|slot| slot.state as u8).collect(),
    };
    Ok(Grid {
        groups: fleet.grouped(label).into_iter().map(group).collect(),
        totals: NodeState::ALL.map(|state| fleet.slots.iter().filter(|slot| slot.state == state).count()),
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
    let slot = fleet.grouped(label).into_values().nth(group).and_then(|slots| slots.get(cell).copied());
    slot.map(|slot| fleet.row(slot, &mut NodeExplainer::new(snapshot.index, fleet.daemon_set)))
        .ok_or(Problem::NotFound)
}

/// Failing nodes come first and those that get no pod last. The rest keep their place while a rollout passes.
pub(super) fn rows(snapshot: &Snapshot<'_>, of: &Name, query: &Query) -> Result<Page<Row>, Problem> {
    let (fleet, search) = (Fleet::of(snapshot, of)?, Search::new(&query.search));
    let wanted = |slot: &&Slot<'_>| {
        let pod_names = slot.pods.iter().map(|pod| pod.meta.name.as_str());
        query.state.is_none_or(|state| state == slot.state)
            && query
                .revision
                .is_none_or(|number| slot.pods.iter().any(|pod| fleet.number_of(pod) == Some(number)))
            && search.finds(pod_names.chain([slot.name]))
    };
    let mut slots: Vec<_> = fleet.slots.iter().filter(wanted).collect();
    let is_unwanted = |node: &Node| !fleet.daemon_set.template.placement.admission(node).should_run();
    slots.sort_by_cached_key(|slot| {
        (slot.state != NodeState::Failing, slot.pods.is_empty() && slot.node.is_some_and(is_unwanted))
    });
    let mut roll = NodeExplainer::new(snapshot.index, fleet.daemon_set);
    Ok(Page::of(slots, query.page, |slot| fleet.row(slot, &mut roll)))
}

struct Fleet<'a> {
    daemon_set: &'a Workload,
    /// In name order.
    slots: Vec<Slot<'a>>,
    revisions: Vec<&'a Revision>,
    current: Option<&'a Revision>,
    left_out: Vec<Kind>,
}

struct Slot<'a> {
    name: &'a str,
    /// `None` for a node that is known only from a pod.
    node: Option<&'a Node>,
    pods: Vec<&'a Pod>,
    state: NodeState,
}

impl<'a> Fleet<'a> {
    fn of(snapshot: &Snapshot<'a>, name: &Name) -> Result<Self, Problem> {
        let (daemon_set, namespace) = (snapshot.daemon_set(name)?, Some(name.namespace.as_str()));
        snapshot.access.check(Kind::Pods, namespace)?;
        let mut left_out = Vec::new();
        let empty = |name, node| Slot { name, node, pods: Vec::new(), state: NodeState::NoPod };
        let mut slots = Vec::new();
        if snapshot.access.optional(Kind::Nodes, None, &mut left_out)? {
            slots.extend(snapshot.index.nodes.iter().map(|node| empty(node.meta.name.as_str(), Some(node))));
        }
        let mut places: HashMap<_, _> = slots.iter().map(|slot| slot.name).zip(0..).collect();
        let mut revisions = Vec::new();
        if snapshot.access.optional(Kind::ControllerRevisions, namespace, &mut left_out)? {
            revisions.extend(snapshot.index.revisions.children(&daemon_set.meta));
        }
        let current = snapshot.index.current_revision(daemon_set);
        for pod in snapshot.index.pods.children(&daemon_set.meta) {
            let place = *places.entry(pod.node.as_str()).or_insert(slots.len());
            slots.extend((place == slots.len()).then(|| empty(&pod.node, None)));
            let slot = &mut slots[place];
            slot.state = slot.state.min(NodeState::of(pod, daemon_set, current, snapshot.now));
            slot.pods.push(pod);
        }
        slots.sort_by_key(|slot| slot.name);
        Ok(Self { daemon_set, slots, revisions, current, left_out })
    }

    fn grouped(&self, label: &str) -> BTreeMap<GroupName, Vec<&Slot<'a>>> {
        grouping::by_label(self.slots.iter(), |slot| slot.node?.labels.get(label), MAX_GROUPS)
    }

    fn number_of(&self, pod: &Pod) -> Option<i64> {
        self.revisions.iter().find(|revision| revision.has(pod)).map(|revision| revision.number)
    }

    fn row(&self, slot: &Slot<'a>, roll: &mut NodeExplainer<'a>) -> Row {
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
            node: slot.name.into(),
            not_ready: slot.node.is_some_and(|node| !node.ready),
            cordoned: slot.node.is_some_and(|node| node.cordoned),
            account: slot.node.map(|node| roll.account(node, best_pod(slot.pods.iter().copied()))),
            state: slot.state,
            pods: slot.pods.iter().map(pod_row).collect(),
        }
    }
}
