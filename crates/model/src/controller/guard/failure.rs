//! The rules by which the DaemonSet's own pods fail a new revision, and the evidence that they give.

use std::cmp::Ordering;

use super::{
    comparison::Strictness,
    nodes::{GRACE_SECONDS, RolloutNodes},
};
use crate::object::{
    ContainerFailure, Phase, Pod,
    guard::{Evidence, Fault, State},
};

/// The evidence is stored in an annotation, whose size is limited.
const MAX_DETAIL_CHARACTERS: usize = 400;
/// A pod that restarts more often than this is in a crash loop, whatever the other pods do.
const MAX_RESTARTS_BY_RATE: u32 = 2;

pub(super) fn find_failure(
    nodes: &RolloutNodes<'_>,
    state: &State,
    strictness: Strictness,
) -> Option<Evidence> {
    failed_pod(nodes, state, strictness).or_else(|| missing_pod(nodes, state))
}

/// The first updated pod that has a fault.
fn failed_pod(nodes: &RolloutNodes<'_>, state: &State, strictness: Strictness) -> Option<Evidence> {
    let counts = |pod: &&Pod| {
        // The DaemonSet controller at once deletes a pod that its kubelet has evicted, and that pod still counts.
        let is_deleted = pod.meta.deleting && pod.status != "Evicted";
        (!pod.ready || pod.last_crash.is_some() || pod.trouble.is_some())
            && nodes.daemon_set.is_current(pod, Some(nodes.current))
            && !is_deleted
            && !state.is_to_delete(&pod.node, &pod.meta.uid)
    };
    let mut pods = nodes.index.pods.children(&nodes.daemon_set.meta).filter(counts);
    pods.find_map(|pod| {
        let fault = fault_of(pod, nodes, state, strictness)?;
        Some(evidence_of(pod, fault, nodes))
    })
}

/// The first node that has had no pod at all for longer than the deadline.
fn missing_pod(nodes: &RolloutNodes<'_>, state: &State) -> Option<Evidence> {
    let (name, _) = state.down.iter().find(|(name, down)| {
        nodes.now - down.since.max(state.started) > nodes.policy.deadline
            && nodes.named(name).is_some_and(|node| node.is_missing() && nodes.is_judged(node, state))
    })?;
    let refusal =
        nodes.index.latest_warning(&nodes.daemon_set.meta).filter(|event| event.reason == "FailedCreate");
    Some(Evidence {
        node: name.clone(),
        detail: shortened(refusal.map(|event| event.message.clone())),
        ..Fault::Late.into()
    })
}

fn fault_of(pod: &Pod, nodes: &RolloutNodes<'_>, state: &State, strictness: Strictness) -> Option<Fault> {
    let judged_from = nodes.judged_from(nodes.index.nodes.get("", &pod.node)?, state)?;
    let deadline = nodes.policy.deadline;
    let is_by_rate = strictness == Strictness::ByRate;
    let restarts = if has_crashed(pod, judged_from) { pod.restarts.max(1) } else { 0 };
    let allowed = nodes.policy.restarts.saturating_add(if is_by_rate { MAX_RESTARTS_BY_RATE } else { 0 });

    let waited = nodes.now - pod.meta.created.max(judged_from);
    if restarts > allowed {
        Some(Fault::Restarted)
    } else if pod.ready {
        None
    } else if pod.phase == Phase::Finished {
        (!is_by_rate).then_some(Fault::CannotStart)
    } else if restarts > 0 || was_ready(pod, state) {
        let may_recover =
            (restarts > 0 || is_by_rate) && nodes.now - pod.ready_since.max(judged_from) <= deadline;
        (!may_recover).then_some(Fault::LostReadiness)
    } else if pod.failing && waited > GRACE_SECONDS.min(deadline) {
        Some(Fault::CannotStart)
    } else if waited > deadline {
        Some(Fault::Late)
    } else {
        None
    }
}

/// A crash from before its node is judged does not count, unless the container is still crashing.
fn has_crashed(pod: &Pod, judged_from: i64) -> bool {
    let crashed_since = pod
        .last_crash
        .as_ref()
        .is_some_and(|crash| pod.meta.created >= judged_from || crash.at.is_some_and(|at| at >= judged_from));
    crashed_since || pod.trouble == Some(ContainerFailure::Crash)
}

/// Whether the pod's readiness has changed since its containers started. Both times are the kubelet's.
fn was_ready(pod: &Pod, state: &State) -> bool {
    pod.started.is_some_and(|started| match pod.ready_since.cmp(&started) {
        Ordering::Greater => true,
        // Within one second the times cannot tell, but a node stops counting as down only once its pod is ready.
        Ordering::Equal => !state.down.contains_key(&pod.node),
        Ordering::Less => false,
    })
}

fn evidence_of(pod: &Pod, fault: Fault, nodes: &RolloutNodes<'_>) -> Evidence {
    let crash = pod.last_crash.as_ref().filter(|_| fault == Fault::Restarted);
    let detail = crash
        .map(|crash| format!("{}: {}", crash.container, crash.ending))
        .or_else(|| pod.message.clone())
        .or_else(|| nodes.index.latest_warning(&pod.meta).map(|event| event.message.clone()));
    Evidence { fault, node: pod.node.clone(), pod: pod.meta.name.clone(), detail: shortened(detail) }
}

fn shortened(detail: Option<String>) -> String {
    detail.unwrap_or_default().chars().take(MAX_DETAIL_CHARACTERS).collect()
}
