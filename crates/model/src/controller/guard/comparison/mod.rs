//! Compares the updated nodes with the others over the same time, to tell a revision's harm from a fleet's daily trouble.
//!
//! `sides` sorts the nodes, `pods` finds the trouble that is new, `split` weighs one kind of trouble, and `findings` has
//! the rules. Nothing here may know the ways between the phases, or what follows from a finding.

mod counts;
mod findings;
mod pods;
mod sides;
mod split;

pub(crate) use self::pods::{TroubledPod, troubled_pods};
pub(super) use self::{
    counts::MAX_NAMED_NODES,
    findings::{Finding, Strictness},
};
use self::{
    pods::OtherPods,
    sides::Sides,
    split::{Hit, Split},
};
use super::nodes::RolloutNodes;
use crate::{
    cache::Incident,
    object::{
        Condition, Node,
        guard::{Signal, State},
    },
};

/// Trouble everywhere reaches some node first. So trouble on an updated node counts only once it is this old.
const SPREAD_SECONDS: i64 = 10;

pub(crate) struct Comparison<'a> {
    nodes: &'a RolloutNodes<'a>,
    state: &'a State,
    sides: Sides<'a>,
    other_pods: OtherPods<'a>,
    conditions: Split<'a>,
    lost: Split<'a>,
    agents: Split<'a>,
}

impl<'a> Comparison<'a> {
    pub fn of(nodes: &'a RolloutNodes<'a>, state: &'a State) -> Self {
        let sides = Sides::of(nodes, state);
        let (mut other_pods, mut conditions) = (OtherPods::default(), Vec::new());
        if nodes.policy.compares_neighbours() {
            other_pods = OtherPods::of(nodes, state, &sides);
            conditions = condition_hits(nodes, state, &sides);
        }
        let lost = sides.iter().filter_map(|node| Some(node.hit(node.lost_at?)));
        Self {
            nodes,
            state,
            other_pods,
            conditions: Split::by_nodes(conditions, &sides, nodes.now - SPREAD_SECONDS),
            lost: Split::by_nodes(lost.collect(), &sides, i64::MAX),
            agents: Split::by_nodes(agent_hits(nodes, state, &sides), &sides, i64::MAX),
            sides,
        }
    }
}

/// A network agent may set a condition while it restarts, so a node counts only while its pod is available.
fn condition_hits<'a>(nodes: &RolloutNodes<'a>, state: &State, sides: &Sides<'a>) -> Vec<Hit<'a>> {
    let hits = sides.iter().filter_map(|compared| {
        let since = new_problem(compared.node, compared.judged_from?.max(state.window().from))?.since?;
        compared.agent.filter(|pod| nodes.daemon_set.is_available(pod, nodes.now))?;
        Some(compared.hit(since))
    });
    hits.collect()
}

fn new_problem(node: &Node, from: i64) -> Option<&Condition> {
    node.conditions.iter().find(|condition| condition.since >= Some(from) && condition.is_bad())
}

/// Each of the DaemonSet's pods counts once, and on the side of its own revision.
fn agent_hits<'a>(nodes: &RolloutNodes<'a>, state: &State, sides: &Sides<'a>) -> Vec<Hit<'a>> {
    let recent = nodes.surroundings.pod_histories().filter(|history| history.latest() >= state.window().from);
    let own = recent.filter(|history| history.pod.meta.is_child_of(&nodes.daemon_set.meta));
    let hits = own.filter_map(|history| {
        let (pod, node) = (&history.pod, sides.get(&history.pod.node)?);
        let from = node.judged_from?.max(state.window().from);
        let counts = |incident: &&Incident| {
            incident.at >= from
                && (incident.signal != Signal::PodRestarted || pod.restarts.max(1) > nodes.policy.restarts)
        };
        let at = history.incidents.iter().rfind(counts)?.at;
        let is_updated = nodes.daemon_set.is_current(pod, Some(nodes.current));
        // A pod that a retry has replaced belongs to the last attempt.
        let is_replaced = node
            .agent
            .is_some_and(|agent| agent.meta.uid != pod.meta.uid && pod.meta.created < state.started);
        (!(is_updated && is_replaced)).then_some(Hit { is_updated, ..node.hit(at) })
    });
    hits.collect()
}
