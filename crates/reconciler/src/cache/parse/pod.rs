//! From a Pod to its record.

use k8s_openapi::api::core::v1::PodStatus;
use rollcall_model::{
    api::{WorkloadKind, keys::GENERATION_LABEL},
    object::{Phase, Pod},
};
use serde_json::{Result, Value};

use super::{
    metadata::{meta, owner, revision_hash},
    object::RawObject,
    pod_spec::{Spec, target_node},
    pod_status::{
        StatusSummary, evicted_at, first_started, is_condition_true, last_crash, ready_since, started,
        summarize,
    },
};

const DEFAULT_CONTAINER: &str = "kubectl.kubernetes.io/default-container";
const MIRROR: &str = "kubernetes.io/config.mirror";

pub fn pod(object: &Value) -> Option<Pod> {
    serde_json::from_str(&object.to_string()).and_then(raw_pod).ok()
}

pub fn raw_pod(object: RawObject<'_>) -> Result<Pod> {
    let (meta, owner) = (meta(&object.metadata), owner(&object.metadata));
    let mut spec: Spec<'_> = object.field("spec")?.unwrap_or_default();
    let status: PodStatus = object.field("status")?.unwrap_or_default();
    let labels = object.metadata.labels.unwrap_or_default();
    let mut annotations = object.metadata.annotations.unwrap_or_default();
    let StatusSummary { word, failing, trouble, message, restarts } =
        summarize(&spec, &status, meta.deleting);
    let bound_node = spec.node_name.take().filter(|name| !name.is_empty());
    let is_daemon = owner.as_ref().is_some_and(|owner| owner.kind == WorkloadKind::DaemonSet.name());
    let node_affinity = if is_daemon { spec.take_node_affinity() } else { None };
    Ok(Pod {
        bound: bound_node.is_some(),
        gated: spec.waits_for_wave(),
        node: bound_node.or_else(|| target_node(node_affinity?)).unwrap_or_default(),
        phase: match status.phase.as_deref() {
            Some("Succeeded" | "Failed") => Phase::Finished,
            Some("Pending") | None => Phase::Pending,
            Some(_) => Phase::Running,
        },
        owner,
        mirror: annotations.contains_key(MIRROR),
        has_empty_dir: spec.has_empty_dir(),
        has_host_path: spec.has_host_path(),
        start_time: status.start_time.as_ref().map(|time| time.0.as_second()),
        revision_hash: revision_hash(&labels),
        template_generation: labels.get(GENERATION_LABEL).cloned(),
        ready: is_condition_true(&status, "Ready"),
        ready_since: ready_since(&status),
        started: started(&status),
        first_started: first_started(&status),
        due_to_end: object.metadata.deletion_timestamp.map(|time| time.0.as_second()),
        failing,
        trouble,
        last_crash: last_crash(&status).map(Box::new),
        evicted_at: evicted_at(&status),
        status: word,
        message,
        restarts,
        default_container: annotations.remove(DEFAULT_CONTAINER),
        debug_containers: spec.ephemeral_containers.drain(..).map(|container| container.name).collect(),
        template: spec.into_template(&meta.namespace, &labels, &status)?,
        meta,
    })
}
