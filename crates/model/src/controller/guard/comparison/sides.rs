//! The nodes that are compared, and since when each has had the new revision.

use std::ptr;

use foldhash::HashMap;

use super::{new_problem, split::Hit};
use crate::{
    controller::guard::nodes::{RolloutNode, RolloutNodes, SETTLING_SECONDS},
    object::{Node, Pod, guard::State},
};

/// Harm can begin as the old pod stops, which by default takes up to this long before the new one is created.
const STOPPING_SECONDS: i64 = 30;

pub(super) struct Sides<'a> {
    /// These are in name order.
    nodes: Vec<ComparedNode<'a>>,
    positions: HashMap<&'a str, usize>,
    /// Holds each time at which a node was updated, in order, with the size of all that was updated by then.
    updates: Vec<(i64, Size)>,
    pub total: Size,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub nodes: usize,
    /// The pods besides the DaemonSet's own.
    pub pods: usize,
}

#[derive(Clone, Copy)]
pub(super) struct ComparedNode<'a> {
    pub node: &'a Node,
    pub agent: Option<&'a Pod>,
    pub updated_at: Option<i64>,
    /// This is `None` for a node that is compared only because it was lost.
    pub judged_from: Option<i64>,
    pub lost_at: Option<i64>,
    pub pods: usize,
}

impl<'a> Sides<'a> {
    pub fn of(rollout: &RolloutNodes<'a>, state: &State) -> Self {
        // Both are in name order. Most nodes are in the rollout and have a pod, and need not be looked up again.
        let mut in_rollout = rollout.all.iter().peekable();
        let compared = |node: &'a Node| match in_rollout.next_if(|next| ptr::eq(next.node, node)) {
            Some(known) if known.pod().is_some() && node.outage.is_none() && node.announced_at.is_none() => {
                ComparedNode::of_steady(known, rollout, state)
            }
            _ => ComparedNode::of(node, rollout, state),
        };
        let nodes = Vec::from_iter(rollout.index.nodes.iter().filter_map(compared));
        let positions = nodes.iter().enumerate().map(|(at, compared)| (compared.name(), at)).collect();
        let mut updated = Vec::from_iter(nodes.iter().filter_map(|node| Some((node.updated_at?, node.pods))));
        updated.sort_unstable();
        let mut so_far = Size::default();
        let updates = updated.into_iter().map(|(at, pods)| {
            so_far = Size { nodes: so_far.nodes + 1, pods: so_far.pods + pods };
            (at, so_far)
        });
        let total = Size { nodes: nodes.len(), pods: nodes.iter().map(|node| node.pods).sum() };
        Self { updates: updates.collect(), nodes, positions, total }
    }

    pub fn iter(&self) -> impl Iterator<Item = &ComparedNode<'a>> {
        self.nodes.iter()
    }

    pub fn get(&self, name: &str) -> Option<&ComparedNode<'a>> {
        self.nodes.get(*self.positions.get(name)?)
    }

    pub fn updated(&self) -> Size {
        self.updated_by(i64::MAX)
    }

    pub fn updated_by(&self, time: i64) -> Size {
        let count = self.updates.partition_point(|(at, _)| *at <= time);
        count
            .checked_sub(1)
            .and_then(|last| self.updates.get(last))
            .map(|(_, size)| *size)
            .unwrap_or_default()
    }
}

impl<'a> ComparedNode<'a> {
    /// For a node that is ready, has a pod, and has not been seen to stop or to get a sign that it would.
    fn of_steady(known: &RolloutNode<'a>, rollout: &RolloutNodes<'a>, state: &State) -> Option<Self> {
        let (node, agent) = (known.node, known.pod());
        let judged_from = Some(rollout.judged_since(known, state)?);
        let updated_at = agent.filter(|_| !known.is_old()).map(|pod| update_time(pod, state));
        Some(Self {
            node,
            agent,
            updated_at,
            judged_from,
            lost_at: None,
            pods: count_other_pods(node, rollout),
        })
    }

    fn of(node: &'a Node, rollout: &RolloutNodes<'a>, state: &State) -> Option<Self> {
        let name = node.meta.name.as_str();
        let (agent, down) = (rollout.pods.get(name), state.down.get(name));
        if agent.is_none() && down.is_none() {
            return None;
        }
        let is_current = |pod: &&Pod| rollout.daemon_set.is_current(pod, Some(rollout.current));
        let updated_at = match agent.filter(is_current) {
            Some(pod) => Some(update_time(pod, state)),
            None => down.filter(|_| agent.is_none_or(|old| !old.is_alive())).map(|down| down.since),
        };
        let has_run = down.is_some()
            || agent.is_some_and(|pod| pod.first_started.or(pod.started).is_some() || pod.restarts > 0);
        let lost_at = lost_at(node, state, rollout.now).filter(|_| has_run);
        let judged_from = rollout
            .judged_from(node, state)
            .or_else(|| had_problem_first(node, state).then_some(state.started));
        let pods = count_other_pods(node, rollout);
        judged_from.or(lost_at).map(|_| Self { node, agent, updated_at, judged_from, lost_at, pods })
    }

    pub fn name(&self) -> &'a str {
        &self.node.meta.name
    }

    pub fn hit(&self, at: i64) -> Hit<'a> {
        Hit { node: self.name(), at, is_updated: self.updated_at.is_some_and(|updated_at| updated_at <= at) }
    }
}

fn update_time(updated: &Pod, state: &State) -> i64 {
    (updated.meta.created - STOPPING_SECONDS).max(state.started)
}

fn count_other_pods(node: &Node, rollout: &RolloutNodes<'_>) -> usize {
    rollout.surroundings.pods_on(&node.meta.name).count().saturating_sub(1)
}

/// Whether the node got a problem condition before it was cordoned or retired, as when a remediator has acted on that.
fn had_problem_first(node: &Node, state: &State) -> bool {
    let was_judged =
        node.ready && node.meta.created <= state.started && !state.exempt.contains(&node.meta.name);
    was_judged
        && new_problem(node, state.window().from).is_some_and(|problem| problem.since <= node.announced_at)
}

/// When the node stopped being ready or rebooted in this rollout, if there was no sign that it would.
fn lost_at(node: &Node, state: &State, now: i64) -> Option<i64> {
    let at = match node.outage {
        Some(outage) => (!outage.was_announced).then_some(outage.at)?,
        None => (!node.ready && !node.is_expected_to_stop()).then_some(now)?,
    };
    let was_joining = node.meta.created >= state.started && at < node.meta.created + SETTLING_SECONDS;
    let counts = at >= state.started && !was_joining && !state.exempt.contains(&node.meta.name);
    counts.then_some(at)
}

/// The updated nodes that were deleted with no sign that they would be. Their pods stay for about a minute, and
/// each comes with the time when its pod was created.
pub(super) fn deleted_without_sign<'a>(rollout: &RolloutNodes<'a>, state: &State) -> Vec<Hit<'a>> {
    let hits = rollout.surroundings.deleted_nodes().filter_map(|node| {
        let name = node.meta.name.as_str();
        let pod =
            rollout.pods.get(name).filter(|pod| rollout.daemon_set.is_current(pod, Some(rollout.current)))?;
        let counts =
            !node.is_expected_to_stop() && node.meta.created < state.started && !state.exempt.contains(name);
        let is_back = rollout.index.nodes.get("", name).is_some();
        (counts && !is_back).then_some(Hit {
            node: name,
            at: pod.meta.created.max(state.started),
            is_updated: true,
        })
    });
    let mut hits = Vec::from_iter(hits);
    hits.sort_by_key(|hit| (hit.at, hit.node));
    hits
}
