//! From a Pod to its record.

use std::sync::Arc;

use k8s_openapi::api::core::v1::{self as core, NodeSelector, PodSpec, PodStatus};
use rollcall_model::{
    placement::{Maker, Placement},
    quantity::Quantity,
    record::{Phase, Pod},
    workload::{Template, WorkloadKind},
};
use serde_json::{Value, json};

use super::{
    feed::feed,
    pod_status::{Summary, holds, last_crash, ready_since, started, summary},
    records::{meta, owner, revision_hash},
};

const DEFAULT_CONTAINER: &str = "kubectl.kubernetes.io/default-container";
const MIRROR: &str = "kubernetes.io/config.mirror";

feed!(Pods: namespaced core::Pod => pods: Pod, |object| Some(pod(object)));

pub fn pod(object: core::Pod) -> Pod {
    let (meta, owner) = (meta(&object.metadata), owner(&object.metadata));
    let (mut spec, status) = (object.spec.unwrap_or_default(), object.status.unwrap_or_default());
    let labels = object.metadata.labels.unwrap_or_default();
    let mut annotations = object.metadata.annotations.unwrap_or_default();
    let Summary { word, failing, trouble, message, restarts } = summary(&spec, &status, meta.deleting);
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
        ready_since: ready_since(&status),
        started: started(&status),
        due_to_end: object.metadata.deletion_timestamp.map(|time| time.0.as_second()),
        failing,
        trouble,
        last_crash: last_crash(&status).map(Box::new),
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
