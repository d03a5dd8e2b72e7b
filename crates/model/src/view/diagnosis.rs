//! Why a rollout is not moving.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{
    explain::{Group, NodeExplanation, NodeVerdict},
    node_explainer::NodeExplainer,
    timeline,
};
use crate::{
    api::WorkloadKind,
    cache::Snapshot,
    change::Fix,
    object::{ContainerFailure, Counts, Event, Node, Phase, Pod, Revision, Strategy, Workload},
    scheduling::{Reason, Verdict},
};

const NAMED_NODES: usize = 12;

/// How long a pod may run without being ready before that is reported, even if there is no event about it.
const MAX_UNREADY_SECONDS: i64 = 60;

/// How long a pod may outlast its grace period.
const MAX_OVERDUE_SECONDS: i64 = 10;

/// The variants are ordered by how much attention they need, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The template of a guarded DaemonSet no longer selects most of the nodes that it did.
    DroppedNodes,
    CrashLoop,
    ImagePull,
    MissingConfig,
    CannotStart,
    Probe,
    SurgePort,
    PortTaken,
    NoRoom,
    /// The scheduler refuses the pod for a reason other than room or ports.
    Unschedulable,
    Refused,
    DeadNode,
    Terminating,
    /// The guard has seen trouble that it cannot yet blame on the new revision, and starts no further wave.
    InDoubt,
    AwaitsPromotion,
    /// The DaemonSet has a guard's settings, and a strategy that switches them off.
    GuardOff,
    /// The guard has rolled the pods back, and the DaemonSet still has the template that it stopped.
    StoppedTemplate,
    Paused,
    OnDelete,
}

impl Cause {
    /// Whether somebody chose to wait, so that nothing is broken.
    pub fn is_intended(self) -> bool {
        matches!(self, Self::Paused | Self::OnDelete)
    }

    /// Whether going back to an earlier template can mend it. Once a template runs on other nodes and none is left to
    /// update, a pod that cannot be placed says more about its node than about the template.
    fn may_be_from_template(self, workload: &Workload) -> bool {
        let Counts { desired, updated, ready, .. } = workload.counts;
        // The controller creates pods before it writes its counts, so those may still be the last template's.
        let are_counts_behind = workload.observed_generation < workload.generation;
        match self {
            Self::DroppedNodes
            | Self::CrashLoop
            | Self::ImagePull
            | Self::MissingConfig
            | Self::CannotStart
            | Self::Probe
            | Self::SurgePort
            | Self::Refused => true,
            Self::PortTaken | Self::NoRoom | Self::Unschedulable => {
                are_counts_behind || updated < desired || ready == 0
            }
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stall {
    pub cause: Cause,
    /// The number of pods that have this cause, or that could not be created.
    pub count: usize,
    pub node_count: usize,
    /// The names of the first few nodes.
    pub nodes: Vec<String>,
    /// The name of the first pod.
    pub pod: Option<String>,
    /// The container of that pod whose last run shows the cause.
    pub container: Option<String>,
    /// The message that the cluster gives.
    pub detail: Option<String>,
    /// Why a DaemonSet's pods are pending or missing on these nodes, with the fixes.
    #[serde(default)]
    pub placement: Option<Group>,
    /// Going back to an earlier template may mend it.
    #[serde(default)]
    pub suggests_roll_back: bool,
    /// What changed just before the trouble of the first pod, newest first.
    #[serde(default)]
    pub changes_before: Vec<timeline::Row>,
}

impl Stall {
    fn on_nodes(cause: Cause, nodes: &[&Node]) -> Self {
        Self {
            cause,
            count: nodes.len(),
            node_count: nodes.len(),
            nodes: nodes.iter().take(NAMED_NODES).map(|node| node.meta.name.clone()).collect(),
            pod: None,
            container: None,
            detail: None,
            placement: None,
            suggests_roll_back: false,
            changes_before: Vec::new(),
        }
    }
}

pub(super) fn stalls<'a>(
    snapshot: &Snapshot<'a>,
    workload: &'a Workload,
    current: Option<&Revision>,
) -> Vec<Stall> {
    let pods = || snapshot.index.pods_of(&workload.meta);
    let is_old = |pod: &Pod| current.is_some() && !workload.is_current(pod, current);
    let old: Vec<_> = pods().filter(|pod| is_old(pod) && pod.is_alive()).collect();
    let old_by_node: HashMap<_, _> = old.iter().map(|pod| (&pod.node, *pod)).collect();
    let is_rolling = matches!(
        workload.strategy,
        Strategy::RollingUpdate { .. } | Strategy::Ordered { .. } | Strategy::Recreate
    );
    let cause =
        |pod: &Pod, explanation: Option<&NodeExplanation>| match snapshot.index.nodes.get("", &pod.node) {
            // A dead node blocks only a rollout that waits for its old pods to go, and a Deployment's does not.
            Some(node) if !node.ready => {
                let waits_for_old_pods =
                    is_rolling && workload.kind != WorkloadKind::Deployment && !old.is_empty();
                let is_working = pod.ready && pod.is_alive();
                (waits_for_old_pods && !is_working).then_some(Cause::DeadNode)
            }
            _ if pod.meta.deleting => pod
                .due_to_end
                .filter(|end| snapshot.now - end > MAX_OVERDUE_SECONDS)
                .map(|_| Cause::Terminating),
            _ if is_old(pod) => hold_cause(workload).filter(|_| pod.is_alive()),
            _ => {
                let old_neighbour = if pod.is_daemon() { old_by_node.get(&pod.node) } else { old.first() };
                let old_holds_port = old_neighbour.is_some_and(|old| share_host_port(old, pod));
                let reasons = explanation.map_or(&[][..], |explanation| &explanation.reasons);
                new_pod_cause(snapshot, pod, reasons, workload.strategy.surges() && old_holds_port)
            }
        };
    let mut explainer = NodeExplainer::new(snapshot.index, workload);
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for pod in pods().filter(|pod| !pod.ready || !pod.is_alive() || is_old(pod)) {
        let explanation = node_of_pending(snapshot, pod)
            .filter(|_| !is_old(pod))
            .map(|node| explainer.explain(node, Some(pod)))
            .filter(|explanation| explanation.standing == NodeVerdict::Pending);
        if let Some(cause) = cause(pod, explanation.as_ref()) {
            groups.entry((cause, explanation)).or_default().push(pod);
        }
    }
    let explained_stall = |((cause, explanation), mut pods): ((Cause, Option<_>), Vec<&Pod>)| {
        pods.sort_by_key(|pod| &pod.node);
        let nodes = Vec::from_iter(pods.iter().filter_map(|pod| node_of_pending(snapshot, pod)));
        let mut placement =
            explanation.map(|found| explainer.group(found, &nodes, pods.first().copied(), NAMED_NODES));
        if let Some(group) = placement.as_mut().filter(|_| cause == Cause::SurgePort) {
            group.fixes = vec![Fix::StopSurge];
        }
        let failing = pods.first().filter(|_| !cause.is_intended());
        let changes_before =
            failing.map(|pod| timeline::changes_before_trouble(snapshot, pod)).unwrap_or_default();
        Stall { placement, changes_before, ..stall(snapshot, cause, &pods) }
    };
    let mut stalls: Vec<_> = groups.into_iter().map(explained_stall).collect();
    stalls.extend(refused_pods(snapshot, workload, current).map(|refused| refused.stall(&mut explainer)));
    stalls.extend(dropped_nodes(snapshot, workload));
    stalls.sort_by_key(|stall| stall.cause);
    for stall in &mut stalls {
        stall.suggests_roll_back = stall.cause.may_be_from_template(workload);
    }
    stalls
}

/// The node that a DaemonSet's pod is meant for, while the scheduler has not placed it.
fn node_of_pending<'a>(snapshot: &Snapshot<'a>, pod: &Pod) -> Option<&'a Node> {
    snapshot.index.nodes.get("", &pod.node).filter(|_| !pod.bound && pod.is_alive())
}

fn hold_cause(workload: &Workload) -> Option<Cause> {
    match workload.strategy {
        Strategy::Paused => Some(Cause::Paused),
        Strategy::OnDelete if workload.marks.is_paused() => Some(Cause::Paused),
        Strategy::OnDelete => Some(Cause::OnDelete),
        _ => None,
    }
}

fn share_host_port(one: &Pod, other: &Pod) -> bool {
    let [held, wanted] = [one, other].map(|pod| &pod.placement().demand.host_ports);
    wanted.iter().any(|port| held.iter().any(|held| held.clashes_with(port)))
}

/// `surges` says whether an old pod with one of this pod's host ports is meant to keep running beside it.
fn new_pod_cause(snapshot: &Snapshot<'_>, pod: &Pod, reasons: &[Reason], surges: bool) -> Option<Cause> {
    match pod {
        Pod { ready: true, .. } | Pod { phase: Phase::Finished, .. } => None,
        Pod { trouble: Some(ContainerFailure::Crash), .. } => Some(Cause::CrashLoop),
        Pod { trouble: Some(ContainerFailure::Image), .. } => Some(Cause::ImagePull),
        Pod { trouble: Some(ContainerFailure::Config), .. } => Some(Cause::MissingConfig),
        Pod { trouble: Some(ContainerFailure::Other), .. } => Some(Cause::CannotStart),
        Pod { bound: false, failing: true, .. } => Some(match scheduling_cause(pod, reasons) {
            Cause::PortTaken if surges => Cause::SurgePort,
            cause => cause,
        }),
        Pod { started: Some(started), .. } => (event(snapshot, pod, "Unhealthy").is_some()
            || snapshot.now - started > MAX_UNREADY_SECONDS)
            .then_some(Cause::Probe),
        _ => event(snapshot, pod, "FailedMount").map(|_| Cause::MissingConfig),
    }
}

/// The placement rules give no reasons for a pod that is not meant for one node, or whose neighbours the user cannot
/// see. The scheduler's message decides then.
fn scheduling_cause(pod: &Pod, reasons: &[Reason]) -> Cause {
    let of_reason = |reason: &Reason| match reason {
        Reason::PortTaken { .. } => Cause::PortTaken,
        Reason::NoRoom { .. } | Reason::TooManyPods => Cause::NoRoom,
        _ => Cause::Unschedulable,
    };
    let says = |words| pod.message.as_ref().is_some_and(|message| message.contains(words));
    match reasons.iter().map(of_reason).min() {
        Some(cause) => cause,
        None if says("free ports") => Cause::PortTaken,
        None if says("Insufficient") || says("Too many pods") => Cause::NoRoom,
        None => Cause::Unschedulable,
    }
}

fn event<'a>(snapshot: &Snapshot<'a>, pod: &'a Pod, reason: &str) -> Option<&'a Event> {
    snapshot
        .index
        .events
        .children(&pod.meta)
        .filter(|event| event.reason == reason)
        .max_by_key(|event| event.moment())
}

/// `pods` are in the order of their nodes.
fn stall(snapshot: &Snapshot<'_>, cause: Cause, pods: &[&Pod]) -> Stall {
    let first = pods.first().copied().filter(|_| !cause.is_intended());
    let crash = first.and_then(|pod| pod.last_crash.as_ref()).filter(|_| cause == Cause::CrashLoop);
    let detail = first.and_then(|pod| {
        // A failing liveness probe shows as a crash loop.
        let probe = event(snapshot, pod, "Unhealthy").map(|event| event.message.clone());
        let latest = || snapshot.index.latest_warning(&pod.meta).map(|event| event.message.clone());
        probe.or(crash.map(|crash| crash.ending.clone())).or(pod.message.clone()).or_else(latest)
    });
    let mut nodes: Vec<_> = pods.iter().map(|pod| &pod.node).filter(|node| !node.is_empty()).collect();
    nodes.dedup();
    Stall {
        cause,
        count: pods.len(),
        node_count: nodes.len(),
        nodes: nodes.into_iter().take(NAMED_NODES).cloned().collect(),
        pod: first.map(|pod| pod.meta.name.clone()),
        container: crash.map(|crash| crash.container.clone()),
        detail,
        placement: None,
        suggests_roll_back: false,
        changes_before: Vec::new(),
    }
}

/// Compares with the revision before. If no node is left, it compares with the last one that had any.
pub(super) fn dropped_nodes(snapshot: &Snapshot<'_>, daemon_set: &Workload) -> Option<Stall> {
    if daemon_set.marks.waves().is_none() || daemon_set.marks.allows_removal() {
        return None;
    }
    let placement = &daemon_set.template.placement;
    let mut earlier = snapshot.revisions_of(daemon_set);
    earlier.retain(|revision| revision.digest != daemon_set.digest);
    let differs = |revision: &Revision| {
        revision.placement.as_ref().is_some_and(|other| !other.admits_same_nodes(placement))
    };
    if !earlier.iter().any(|revision| differs(revision)) {
        return None;
    }
    let rejected = daemon_set.guard_state().ok().flatten().unwrap_or_default().rejected;
    earlier.retain(|revision| !rejected.contains(&revision.hash));
    earlier.truncate(if daemon_set.counts.desired == 0 { usize::MAX } else { 1 });
    let nodes_of =
        |revision: &Revision| Vec::from_iter(snapshot.index.nodes.iter().filter(|node| revision.fits(node)));
    let mut nodes = earlier
        .into_iter()
        .filter(|revision| differs(revision))
        .map(nodes_of)
        .find(|nodes| !nodes.is_empty())?;
    let before = nodes.len();
    nodes.retain(|node| matches!(placement.admission(node), Verdict::Excluded(_)));
    (nodes.len() * 2 > before).then(|| Stall::on_nodes(Cause::DroppedNodes, &nodes))
}

/// The pods that a workload lacks because the API server refuses to create them.
struct RefusedPods<'a> {
    count: usize,
    message: String,
    /// Only a DaemonSet's pods have nodes before they exist.
    nodes: Vec<&'a Node>,
}

impl<'a> RefusedPods<'a> {
    fn stall(self, explainer: &mut NodeExplainer<'a>) -> Stall {
        let Self { count, message, nodes } = self;
        let placement = nodes.first().map(|node| {
            let explanation = explainer.explain(node, None);
            explainer.group(explanation, &nodes, None, NAMED_NODES)
        });
        Stall { count, detail: Some(message), placement, ..Stall::on_nodes(Cause::Refused, &nodes) }
    }
}

pub(super) fn has_refused_pods(snapshot: &Snapshot<'_>, workload: &Workload) -> bool {
    refused_pods(snapshot, workload, snapshot.index.current_revision(workload)).is_some()
}

/// A pod that is refused leaves only an event, which counts unless a pod has been made since.
fn refused_pods<'a>(
    snapshot: &Snapshot<'a>,
    workload: &Workload,
    current: Option<&Revision>,
) -> Option<RefusedPods<'a>> {
    let owner = current
        .filter(|_| workload.kind == WorkloadKind::Deployment)
        .map_or(&workload.meta, |revision| &revision.meta);
    let pods = || snapshot.index.pods_of(&workload.meta);
    let refusals = snapshot.index.events.children(owner).filter(|event| event.reason == "FailedCreate");
    let event = refusals
        .max_by_key(|event| event.moment())
        .filter(|event| pods().all(|pod| pod.meta.created <= event.last_seen))?;
    let counts_as_created = |pod: &&Pod| !workload.strategy.surges() || workload.is_current(pod, current);
    let nodes_with_pod: HashSet<_> = pods().filter(counts_as_created).map(|pod| &pod.node).collect();
    let lacking =
        snapshot.index.nodes.iter().filter(|node| {
            workload.kind == WorkloadKind::DaemonSet && !nodes_with_pod.contains(&node.meta.name)
        });
    let nodes: Vec<_> =
        lacking.filter(|node| workload.template.placement.admission(node).should_run()).collect();
    let count = match workload.kind {
        WorkloadKind::DaemonSet => nodes.len(),
        WorkloadKind::Deployment => workload.counts.desired.saturating_sub(workload.counts.updated) as usize,
        // A StatefulSet creates a pod only after the old one of that name has gone.
        WorkloadKind::StatefulSet => (workload.counts.desired as usize).saturating_sub(pods().count()),
        WorkloadKind::Pod => 0,
    };
    (count > 0).then(|| RefusedPods { count, message: event.message.clone(), nodes })
}
