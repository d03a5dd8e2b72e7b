//! What speaks for and against a guarded revision: the updated nodes beside the others, and the pods in trouble.

use serde::{Deserialize, Serialize};

use super::usage::Span;
use crate::{
    api::{Kind, Name},
    cache::Snapshot,
    controller::guard::{
        Comparison, RolloutNodes, TroubledPod,
        checks::{Reading, RolloutQueries},
        troubled_pods,
    },
    object::{
        Workload,
        guard::{Signal, SignalCounts, State},
    },
};

const NAMED_PODS: usize = 8;
const CHART_POINTS: i64 = 90;
/// A chart starts this long before its rollout.
const CHART_LEAD_SECONDS: i64 = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// When the revision failed. A case that is still open has none.
    pub closed: Option<i64>,
    pub signals: Vec<SignalCounts>,
    /// The first few pods that came into trouble on updated nodes, of those that the user may see.
    pub pods: Vec<HarmedPod>,
    pub more_pods: usize,
    /// Pods cannot be seen in every namespace, so some may be missing.
    pub is_partial: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HarmedPod {
    pub name: Name,
    pub node: String,
    pub signal: Signal,
    pub since: i64,
    pub is_gone: bool,
}

/// The metric checks of a DaemonSet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checks {
    /// When the rollout started, if there is one.
    pub started: Option<i64>,
    /// The times of each line's values. This is empty if no charts were asked for.
    pub times: Vec<i64>,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub reading: Reading,
    pub updated: Vec<Option<f32>>,
    pub others: Vec<Option<f32>>,
}

/// The last lines of the pod that failed a rollout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedLog {
    pub pod: String,
    pub container: String,
    pub text: String,
}

pub(super) fn case(
    snapshot: &Snapshot<'_>,
    daemon_set: &Workload,
    state: &State,
    nodes: Option<&RolloutNodes<'_>>,
) -> Option<Case> {
    let stored = match nodes.filter(|nodes| state.phase.is_in_waves() && !nodes.all.is_empty()) {
        Some(nodes) => Comparison::of(nodes, state).case(),
        None => state.case.clone()?,
    };
    let is_counted = |troubled: &TroubledPod<'_>| {
        stored.updated.contains_key(&troubled.pod.node)
            && (state.window().from..=stored.at).contains(&troubled.began)
    };
    let mut troubled = Vec::new();
    if stored.signals.iter().any(|counts| counts.signal.is_of_pods() && counts.updated.affected > 0) {
        troubled = troubled_pods(snapshot.index, daemon_set, state.window(), stored.at, stored.at);
    }
    troubled.retain(is_counted);
    troubled.sort_by_key(|troubled| (troubled.began, &troubled.pod.meta.name));
    let harmed = |TroubledPod { pod, signal, began, .. }: &TroubledPod<'_>| {
        let name = Name::of(&pod.meta);
        HarmedPod {
            is_gone: snapshot.pod(&name).is_err(),
            name,
            node: pod.node.clone(),
            signal: *signal,
            since: *began,
        }
    };
    Some(Case {
        closed: state.case.as_ref().map(|case| case.at),
        pods: troubled.iter().take(NAMED_PODS).map(harmed).collect(),
        more_pods: troubled.len().saturating_sub(NAMED_PODS),
        is_partial: snapshot.access.check(Kind::Pods, None).is_err(),
        signals: stored.signals,
    })
}

/// The times of the checks' charts. They end at the moment that was judged.
pub fn chart_span(queries: &RolloutQueries) -> Span {
    let length = (queries.at - queries.started.unwrap_or(queries.at)).max(0) + CHART_LEAD_SECONDS;
    let step = length / CHART_POINTS + 1;
    Span { start: queries.at - CHART_POINTS * step, end: queries.at, step }
}
