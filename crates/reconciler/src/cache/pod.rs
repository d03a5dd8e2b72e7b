//! From a Pod to its record. The status word and the restart count mirror kubectl's `printPod`.

use std::sync::Arc;

use k8s_openapi::api::core::v1::{self as core, ContainerStatus, NodeSelector, PodSpec, PodStatus};
use rollcall_model::{
    placement::{Maker, Placement},
    quantity::Quantity,
    record::{Phase, Pod},
    workload::{Template, WorkloadKind},
};
use serde_json::{Value, json};

use super::{
    feed::feed,
    records::{count, meta, owner, revision_hash},
};

const DEFAULT_CONTAINER: &str = "kubectl.kubernetes.io/default-container";
const MIRROR: &str = "kubernetes.io/config.mirror";

feed!(Pods: namespaced core::Pod => pods: Pod, |object| Some(pod(object)));

pub fn pod(object: core::Pod) -> Pod {
    let (meta, owner) = (meta(&object.metadata), owner(&object.metadata));
    let (mut spec, status) = (object.spec.unwrap_or_default(), object.status.unwrap_or_default());
    let labels = object.metadata.labels.unwrap_or_default();
    let mut annotations = object.metadata.annotations.unwrap_or_default();
    let Summary { word, failing, message, restarts } = summary(&spec, &status, meta.deleting);
    count_resizes(&mut spec, &status);
    // Without what names their nodes, the pods of one workload can share a template.
    let bound = spec.node_name.take().filter(|name| !name.is_empty());
    let is_daemon = owner.as_ref().is_some_and(|owner| owner.kind == WorkloadKind::DaemonSet.name());
    let node_affinity = spec.affinity.as_mut().filter(|_| is_daemon).and_then(|all| all.node_affinity.take());
    let wanted = || wanted_node(node_affinity?.required_during_scheduling_ignored_during_execution?);
    Pod {
        bound: bound.is_some(),
        node: bound.or_else(wanted).unwrap_or_default(),
        phase: match status.phase.as_deref() {
            Some("Succeeded" | "Failed") => Phase::Finished,
            Some("Pending") | None => Phase::Pending,
            Some(_) => Phase::Running,
        },
        owner,
        mirror: annotations.contains_key(MIRROR),
        has_empty_dir: spec.volumes.iter().flatten().any(|volume| volume.empty_dir.is_some()),
        revision_hash: revision_hash(&labels),
        template_generation: labels.get("pod-template-generation").cloned(),
        ready: holds(&status, "Ready"),
        failing,
        status: word,
        message,
        restarts,
        default_container: annotations.remove(DEFAULT_CONTAINER),
        template: Arc::new(template(json!(labels), spec, &meta.namespace)),
        meta,
    }
}

fn template(labels: Value, mut spec: PodSpec, namespace: &str) -> Template {
    // These are most of a pod, and no rule reads them.
    for container in spec.containers.iter_mut().chain(spec.init_containers.iter_mut().flatten()) {
        (container.env, container.volume_mounts, container.args, container.command) =
            (None, None, None, None);
    }
    spec.volumes.iter_mut().for_each(|volumes| volumes.retain(|volume| volume.projected.is_none()));
    let pod = json!({ "metadata": { "labels": labels }, "spec": spec });
    Template::new(&pod["spec"], Placement::of(&pod, namespace, Maker::Nobody))
}

/// While a pod is resized in place, the scheduler counts the larger of the old and the new request. If the node
/// cannot ever give the new one, it counts the old.
fn count_resizes(spec: &mut PodSpec, status: &PodStatus) {
    let is_infeasible =
        status.conditions.iter().flatten().any(|found| found.reason.as_deref() == Some("Infeasible"));
    let statuses = || status.container_statuses.iter().chain(&status.init_container_statuses).flatten();
    for container in spec.containers.iter_mut().chain(spec.init_containers.iter_mut().flatten()) {
        let granted = statuses()
            .find(|found| found.name == container.name)
            .and_then(|found| found.resources.as_ref()?.requests.as_ref());
        for (resource, wanted) in container.resources.iter_mut().flat_map(|all| &mut all.requests).flatten() {
            if let Some(held) = granted.and_then(|all| all.get(resource))
                && (is_infeasible || Quantity::parse(&held.0) > Quantity::parse(&wanted.0))
            {
                wanted.clone_from(held);
            }
        }
    }
}

/// The DaemonSet controller names a pod's node in its required affinity.
fn wanted_node(required: NodeSelector) -> Option<String> {
    let mut fields = required.node_selector_terms.into_iter().filter_map(|term| term.match_fields).flatten();
    fields.find(|field| field.key == "metadata.name" && field.operator == "In")?.values?.pop()
}

fn holds(status: &PodStatus, condition: &str) -> bool {
    status.conditions.iter().flatten().any(|found| found.type_ == condition && found.status == "True")
}

struct Summary {
    word: String,
    failing: bool,
    message: Option<String>,
    restarts: u32,
}

fn summary(spec: &PodSpec, status: &PodStatus, deleting: bool) -> Summary {
    let phase = status.phase.as_deref().unwrap_or("Pending");
    let mut conditions = status.conditions.iter().flatten();
    let unscheduled = conditions.find(|found| found.type_ == "PodScheduled" && found.status == "False");
    let gated =
        unscheduled.and_then(|found| found.reason.as_deref()).filter(|reason| *reason == "SchedulingGated");
    let mut summary = Summary {
        word: gated.or(status.reason.as_deref()).unwrap_or(phase).into(),
        failing: phase == "Failed" || unscheduled.is_some() && gated.is_none(),
        message: status.message.clone().or_else(|| unscheduled?.message.clone()),
        restarts: 0,
    };

    let init_specs = spec.init_containers.as_deref().unwrap_or_default();
    let inits = status.init_container_statuses.as_deref().unwrap_or_default();
    let is_sidecar = |found: &ContainerStatus| {
        init_specs
            .iter()
            .any(|spec| spec.name == found.name && spec.restart_policy.as_deref() == Some("Always"))
    };
    let is_past = |found: &ContainerStatus| {
        exit_code(found) == Some(0) || is_sidecar(found) && found.started == Some(true)
    };
    let blocking = inits.iter().enumerate().find(|(_, found)| !is_past(found));
    if let Some((position, found)) = blocking {
        let reason = stop_reason(found).filter(|reason| reason != "PodInitializing");
        summary.word =
            format!("Init:{}", reason.unwrap_or_else(|| format!("{position}/{}", init_specs.len())));
        summary.restarts = restarts(inits.iter().take(position + 1));
        summary.note_trouble(found);
    }
    if blocking.is_none() || holds(status, "Initialized") {
        let ordinary = status.container_statuses.as_deref().unwrap_or_default();
        summary.restarts = restarts(ordinary.iter().chain(inits.iter().filter(|found| is_sidecar(found))));
        if let Some(reason) = ordinary.iter().find_map(stop_reason) {
            summary.word = reason;
        }
        if summary.word == "Completed"
            && ordinary.iter().any(|found| found.ready && stop_reason(found).is_none())
        {
            summary.word = if holds(status, "Ready") { "Running" } else { "NotReady" }.into();
        }
        ordinary.iter().for_each(|found| summary.note_trouble(found));
    }
    if deleting && !matches!(phase, "Succeeded" | "Failed") {
        summary.word =
            if status.reason.as_deref() == Some("NodeLost") { "Unknown" } else { "Terminating" }.into();
    }
    summary
}

impl Summary {
    /// Between two crashes a container is briefly running and not ready. That is still a failure.
    fn note_trouble(&mut self, container: &ContainerStatus) {
        let waiting = container.state.as_ref().and_then(|state| state.waiting.as_ref());
        let reason = waiting.and_then(|waiting| waiting.reason.as_deref());
        if reason.is_some_and(|reason| !matches!(reason, "ContainerCreating" | "PodInitializing"))
            || exit_code(container).is_some_and(|code| code != 0)
            || !container.ready && container.restart_count > 0
        {
            self.failing = true;
            self.message = self.message.take().or_else(|| waiting?.message.clone());
        }
    }
}

fn restarts<'a>(containers: impl Iterator<Item = &'a ContainerStatus>) -> u32 {
    containers.map(|container| count(Some(container.restart_count))).fold(0, u32::saturating_add)
}

fn exit_code(container: &ContainerStatus) -> Option<i32> {
    Some(container.state.as_ref()?.terminated.as_ref()?.exit_code)
}

/// Why a container is not running.
fn stop_reason(container: &ContainerStatus) -> Option<String> {
    let state = container.state.as_ref()?;
    let Some(ended) = &state.terminated else { return state.waiting.as_ref()?.reason.clone() };
    Some(ended.reason.clone().unwrap_or_else(|| match ended.signal {
        Some(signal @ 1..) => format!("Signal:{signal}"),
        _ => format!("ExitCode:{}", ended.exit_code),
    }))
}
