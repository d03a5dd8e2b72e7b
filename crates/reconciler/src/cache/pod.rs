//! From a Pod to its record. The status word and the restart count mirror kubectl's `printPod`.

use k8s_openapi::api::core::v1::{self as core, ContainerStatus, PodSpec, PodStatus};
use kube::{Api, Client, core::DeserializeGuard};
use rollcall_model::{
    access::Kind,
    index::{Index, Table},
    record::Pod,
};

use super::{
    feed::Feed,
    records::{REVISION_HASH, count, meta, namespaced},
};

const DEFAULT_CONTAINER: &str = "kubectl.kubernetes.io/default-container";

pub struct Pods;

impl Feed for Pods {
    type Object = core::Pod;
    type Record = Pod;
    const KIND: Kind = Kind::Pods;

    fn api(client: Client, namespace: Option<&str>) -> Option<Api<DeserializeGuard<Self::Object>>> {
        namespaced(client, namespace)
    }

    fn table(index: &mut Index) -> &mut Table<Pod> {
        &mut index.pods
    }

    fn record(object: core::Pod) -> Option<Pod> {
        let meta = meta(&object.metadata);
        let (spec, status) = (object.spec.unwrap_or_default(), object.status.unwrap_or_default());
        let mut labels = object.metadata.labels.unwrap_or_default();
        let default_container = object.metadata.annotations.and_then(|mut all| all.remove(DEFAULT_CONTAINER));
        let all = spec.containers.iter().chain(spec.init_containers.iter().flatten());
        let mut containers: Vec<_> = all.map(|container| container.name.clone()).collect();
        containers.sort_by_key(|name| Some(name) != default_container.as_ref());
        let Summary { word, failing, message, restarts } = summary(&spec, &status, meta.deleting);
        Some(Pod {
            meta,
            node: spec.node_name.clone().or_else(|| wanted_node(spec)).unwrap_or_default(),
            revision_hash: labels.remove(REVISION_HASH),
            template_generation: labels.remove("pod-template-generation"),
            ready: holds(&status, "Ready"),
            failing,
            status: word,
            message,
            restarts,
            containers,
        })
    }
}

/// The DaemonSet controller names a pod's node in its required affinity.
fn wanted_node(spec: PodSpec) -> Option<String> {
    let terms = spec
        .affinity?
        .node_affinity?
        .required_during_scheduling_ignored_during_execution?
        .node_selector_terms;
    let mut fields = terms.into_iter().filter_map(|term| term.match_fields).flatten();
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
