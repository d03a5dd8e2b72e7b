//! What needs an operator now: gaps in coverage, stuck rollouts and unhealthy nodes.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{
    detail::health,
    diagnosis::{Cause, dropped_nodes, stalls},
    explain::NodeVerdict,
    node_explainer::NodeExplainer,
    nodes::NodeHealth,
    rollout::guard_state,
    state::Health,
};
#[cfg(feature = "compat")]
pub use crate::compat::in_view_attention::*;
use crate::{
    api::{Kind, Name, Problem},
    cache::{Snapshot, best_pod},
    object::{
        Node, Workload,
        guard::{Phase, State},
    },
};

const MAX_NAMED: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attention {
    /// Each DaemonSet with its number of nodes that lack a working pod, and how many of those a taint keeps it from.
    /// Both are zero for a DaemonSet that selects no node.
    pub gaps: MostUrgent<(Name, usize, usize)>,
    /// Each DaemonSet whose rollout is stuck. The cause is `None` if its guard has halted it.
    pub stuck: MostUrgent<(Name, Option<Cause>)>,
    /// The unhealthy nodes. This is `None` if the user cannot list nodes.
    pub sick: Option<MostUrgent<(String, NodeHealth)>>,
    /// The kinds that the user cannot see for some of these DaemonSets. The lists may then be too short.
    #[serde(default)]
    pub left_out: Vec<Kind>,
}

/// The first few items of a list by urgency, and the length of the whole list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MostUrgent<T> {
    pub first: Vec<T>,
    pub total: usize,
}

impl<T> MostUrgent<T> {
    fn by<K: Ord>(all: impl Iterator<Item = T>, urgency: impl FnMut(&T) -> K) -> Self {
        let mut first = Vec::from_iter(all);
        let total = first.len();
        first.sort_by_key(urgency);
        first.truncate(MAX_NAMED);
        Self { first, total }
    }
}

/// This view is on the first page and must be fast. So it uses the controllers' counts, and looks at pods only where
/// those show trouble.
pub(super) fn attention(snapshot: &Snapshot<'_>, namespace: Option<&str>) -> Result<Attention, Problem> {
    if namespace.is_some() || snapshot.access.namespaces(Kind::DaemonSets).next().is_none() {
        snapshot.access.check(Kind::DaemonSets, namespace)?;
    }
    let mut left_out = Vec::new();
    let sees_nodes = snapshot.access.optional(Kind::Nodes, None, &mut left_out)?;
    let daemon_sets: Vec<_> = snapshot
        .index
        .daemon_sets
        .iter()
        .filter(|found| namespace.is_none_or(|only| only == found.meta.namespace))
        .map(|daemon_set| (daemon_set, health(snapshot, daemon_set)))
        .collect();
    for kind in [Kind::Pods, Kind::ControllerRevisions] {
        let is_hidden =
            |(found, _): &(&Workload, _)| snapshot.access.check(kind, Some(&found.meta.namespace)).is_err();
        left_out.extend(daemon_sets.iter().any(is_hidden).then_some(kind));
    }
    Ok(Attention {
        left_out,
        gaps: coverage_gaps(snapshot, &daemon_sets),
        stuck: stuck_rollouts(snapshot, &daemon_sets),
        sick: sees_nodes.then(|| unhealthy_nodes(snapshot)),
    })
}

/// Each DaemonSet comes with the number of its gaps, and with how many of those are due to taints.
fn coverage_gaps(
    snapshot: &Snapshot<'_>,
    daemon_sets: &[(&Workload, Health)],
) -> MostUrgent<(Name, usize, usize)> {
    let tainted = Vec::from_iter(snapshot.index.nodes.iter().filter(|node| !node.taints.is_empty()));
    let gaps = daemon_sets.iter().filter_map(|&(daemon_set, health)| {
        // Pods that are down during a rollout are no gap, because the rollout takes them down.
        let down = if health == Health::RollingOut {
            0
        } else {
            daemon_set.counts.desired.saturating_sub(daemon_set.counts.ready)
        };
        let unwanted = gaps_on_unwanted_nodes(snapshot, daemon_set, &tainted);
        let tainted_nodes = unwanted.iter().filter(|verdict| **verdict == NodeVerdict::Tainted).count();
        // Until the controller counts a pod under a new taint as misscheduled, it is among those that are down.
        let staying = (unwanted.len() - tainted_nodes).min(daemon_set.counts.misscheduled as usize);
        let gaps = down as usize + tainted_nodes + staying;
        (gaps > 0 || daemon_set.lacks_nodes()).then(|| (Name::of(&daemon_set.meta), gaps, tainted_nodes))
    });
    MostUrgent::by(gaps, |(_, gaps, tainted_nodes)| Reverse((*gaps == 0, gaps - tainted_nodes, *gaps)))
}

fn stuck_rollouts(
    snapshot: &Snapshot<'_>,
    daemon_sets: &[(&Workload, Health)],
) -> MostUrgent<(Name, Option<Cause>)> {
    let stuck = daemon_sets.iter().filter_map(|&(daemon_set, health)| {
        // A rollout that its guard has halted is listed without a cause.
        if health == Health::Halted {
            return Some((Name::of(&daemon_set.meta), None));
        }
        let cause = dropped_nodes(snapshot, daemon_set)
            .map(|stall| stall.cause)
            .or_else(|| stall_cause(snapshot, daemon_set, health))
            .or_else(|| wait_for_person(snapshot, daemon_set))
            .or(daemon_set.ignores_guard().then_some(Cause::GuardOff))
            .or_else(|| keeps_stopped_template(daemon_set).then_some(Cause::StoppedTemplate))?;
        Some((Name::of(&daemon_set.meta), Some(cause)))
    });
    MostUrgent::by(stuck, |(_, cause)| *cause)
}

fn wait_for_person(snapshot: &Snapshot<'_>, daemon_set: &Workload) -> Option<Cause> {
    if !daemon_set.is_guarded() || daemon_set.is_paused() {
        return None;
    }
    match guard_state(snapshot, daemon_set)? {
        State { phase: Phase::Waiting, .. } => Some(Cause::AwaitsPromotion),
        State { doubt: Some(_), .. } => Some(Cause::InDoubt),
        _ => None,
    }
}

fn keeps_stopped_template(daemon_set: &Workload) -> bool {
    daemon_set.state_of_last_applied().is_some_and(|state| state.keeps_template())
}

fn unhealthy_nodes(snapshot: &Snapshot<'_>) -> MostUrgent<(String, NodeHealth)> {
    let unhealthy = snapshot.index.nodes.iter().filter_map(|node| {
        let health = NodeHealth::of(node);
        (health != NodeHealth::Ready).then(|| (node.meta.name.clone(), health))
    });
    MostUrgent::by(unhealthy, |(_, health)| *health)
}

/// The verdict on each gap that the controller's counts leave out, because it wants no pod on that tainted node.
fn gaps_on_unwanted_nodes<'a>(
    snapshot: &Snapshot<'a>,
    daemon_set: &'a Workload,
    tainted: &[&'a Node],
) -> Vec<NodeVerdict> {
    // Without the pods, one that stays under a taint would look like a gap.
    if snapshot.access.check(Kind::Pods, Some(&daemon_set.meta.namespace)).is_err() {
        return Vec::new();
    }
    let mut explainer = NodeExplainer::new(snapshot.index, daemon_set);
    let excluded = tainted.iter().filter(|node| !daemon_set.template.placement.admission(node).should_run());
    let pod_on = |node: &Node| best_pod(snapshot.index.daemons_on(&daemon_set.meta, &node.meta.name));
    let explanations = excluded.map(|node| explainer.explain(node, pod_on(node)));
    explanations.filter(|explanation| explanation.is_gap()).map(|explanation| explanation.standing).collect()
}

/// Why a rollout is not moving, unless somebody has chosen to hold it.
fn stall_cause(snapshot: &Snapshot<'_>, daemon_set: &Workload, health: Health) -> Option<Cause> {
    let is_behind = daemon_set.counts.updated < daemon_set.counts.desired || daemon_set.counts.available == 0;
    let may_be_stuck =
        matches!(health, Health::Failing | Health::Refused | Health::Unavailable | Health::RollingOut);
    if !is_behind || !may_be_stuck {
        return None;
    }
    let stalls = stalls(snapshot, daemon_set, snapshot.index.current_revision(daemon_set));
    stalls.first().map(|stall| stall.cause).filter(|cause| !cause.is_intended())
}
