//! The rules that fail a new revision, and the evidence that they give.

use std::cmp::Ordering;

use super::nodes::{GRACE_SECONDS, RolloutNodes};
use crate::object::{
    ContainerFailure, Phase, Pod,
    guard::{Evidence, Fault, State},
};

/// The evidence is stored in an annotation, whose size is limited.
const MAX_DETAIL_CHARACTERS: usize = 400;

/// `deadline` is the number of seconds that a node may wait for its new pod to be ready.
pub(super) fn find_failure(nodes: &RolloutNodes<'_>, state: &State, deadline: i64) -> Option<Evidence> {
    failed_pod(nodes, state, deadline).or_else(|| missing_pod(nodes, state, deadline))
}

/// The first updated pod that has a fault.
fn failed_pod(nodes: &RolloutNodes<'_>, state: &State, deadline: i64) -> Option<Evidence> {
    let counts = |pod: &&Pod| {
        // The DaemonSet controller at once deletes a pod that its kubelet has evicted, and that pod still counts.
        let is_deleted = pod.meta.deleting && pod.status != "Evicted";
        nodes.daemon_set.is_current(pod, Some(nodes.current))
            && !is_deleted
            && !state.is_to_delete(&pod.node, &pod.meta.uid)
            && !state.exempt.contains(&pod.node)
    };
    let mut pods = nodes.index.pods.children(&nodes.daemon_set.meta).filter(counts);
    pods.find_map(|pod| {
        let fault = fault_of(pod, nodes, state, deadline)?;
        Some(evidence_of(pod, fault, nodes))
    })
}

/// The first node that has had no pod at all for longer than the deadline.
fn missing_pod(nodes: &RolloutNodes<'_>, state: &State, deadline: i64) -> Option<Evidence> {
    let (name, _) = state.down.iter().find(|(name, down)| {
        nodes.now - down.since.max(state.started) > deadline
            && !state.exempt.contains(*name)
            && nodes.named(name).is_some_and(|node| node.is_missing())
    })?;
    let refusal =
        nodes.index.latest_warning(&nodes.daemon_set.meta).filter(|event| event.reason == "FailedCreate");
    Some(Evidence {
        node: name.clone(),
        detail: shortened(refusal.map(|event| event.message.clone())),
        ..Fault::Late.into()
    })
}

fn fault_of(pod: &Pod, nodes: &RolloutNodes<'_>, state: &State, deadline: i64) -> Option<Fault> {
    let node = nodes.index.nodes.get("", &pod.node)?;
    if !node.ready {
        // A node that was cordoned and then switched off is being retired, and one that never came up tells nothing.
        let is_lost = !node.cordoned && (was_ready(pod, state) || state.down.contains_key(&pod.node));
        return is_lost.then_some(Fault::LostNode);
    }

    let waited = nodes.now - pod.meta.created.max(state.started);
    if has_crashed(pod, state) {
        Some(Fault::Restarted)
    } else if pod.ready {
        None
    } else if pod.phase == Phase::Finished {
        Some(Fault::CannotStart)
    } else if was_ready(pod, state) {
        Some(Fault::LostReadiness)
    } else if pod.failing && waited > GRACE_SECONDS.min(deadline) {
        Some(Fault::CannotStart)
    } else if waited > deadline {
        Some(Fault::Late)
    } else {
        None
    }
}

/// A crash from before the rollout started does not count, unless the container is still crashing.
fn has_crashed(pod: &Pod, state: &State) -> bool {
    let crashed_since_start = pod.last_crash.as_ref().is_some_and(|crash| {
        pod.meta.created >= state.started || crash.at.is_some_and(|at| at >= state.started)
    });
    crashed_since_start || pod.trouble == Some(ContainerFailure::Crash)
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
