//! From a DaemonSet, a Deployment or a StatefulSet to its record.

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use rollcall_model::{
    api::{
        ObjectId, Selector, WorkloadKind,
        keys::{NOTIFIED, TEMPLATE_GENERATION},
    },
    object::{
        Counts, RollbackCauses, RolloutCondition, Strategy, Template, Workload, accepted_gaps::AcceptedGaps,
        guard::GuardAnnotations, ownership::Applier, reload::Rules, template_digest,
        template_digest_without_restarts,
    },
};
use serde::Deserialize;
use serde_json::Value;

use super::metadata::{change_cause, meta};

/// Returns `None` for an object of another kind.
pub fn workload(object: &Value) -> Option<Workload> {
    let kind = WorkloadKind::of(&ObjectId::of(object)).filter(|kind| *kind != WorkloadKind::Pod)?;
    let (metadata, spec) = (ObjectMeta::deserialize(&object["metadata"]).ok()?, &object["spec"]);
    let meta = meta(&metadata);
    let guard_annotations = if kind == WorkloadKind::DaemonSet {
        GuardAnnotations::of(object)
    } else {
        GuardAnnotations::default()
    };
    Some(Workload {
        kind,
        resource_version: metadata.resource_version.unwrap_or_default(),
        labels: metadata.labels.unwrap_or_default(),
        generation: metadata.generation.unwrap_or(0),
        observed_generation: object["status"]["observedGeneration"].as_i64().unwrap_or(0),
        template_generation: metadata.annotations.and_then(|mut all| all.remove(TEMPLATE_GENERATION)),
        selector: Selector::of(&spec["selector"])?,
        template: Arc::new(Template::new(&spec["template"]["spec"], kind.placement(object, &meta.namespace))),
        digest: template_digest(object),
        digest_without_restarts: template_digest_without_restarts(object),
        strategy: strategy(kind, spec, &guard_annotations),
        max_unavailable: spec["updateStrategy"]["rollingUpdate"].get("maxUnavailable").map(int_or_percent),
        min_ready_seconds: number(&spec["minReadySeconds"]).into(),
        is_late: object["status"]["conditions"]
            .as_array()
            .into_iter()
            .flatten()
            .any(|found| found["reason"] == "ProgressDeadlineExceeded"),
        cause: change_cause(object),
        rollback_causes: RollbackCauses::of(object),
        accepted_gaps: AcceptedGaps::of(object),
        marks: guard_annotations,
        dropped_state: None,
        guarded_since: None,
        condition: RolloutCondition::of(object),
        notified: object["metadata"]["annotations"][NOTIFIED]
            .as_str()
            .and_then(|serial| serial.parse().ok())
            .unwrap_or(0),
        applier: Applier::of(object),
        reload: Rules::of(object).into(),
        counts: counts(kind, object),
        meta,
    })
}

fn strategy(kind: WorkloadKind, spec: &Value, guard_annotations: &GuardAnnotations) -> Strategy {
    let strategy = &spec[if kind == WorkloadKind::Deployment { "strategy" } else { "updateStrategy" }];
    let budget = |field: &str| int_or_percent(&strategy["rollingUpdate"][field]);
    match strategy["type"].as_str() {
        _ if spec["paused"] == true => Strategy::Paused,
        Some("OnDelete") => guard_annotations.waves().map_or(Strategy::OnDelete, |waves| Strategy::Guarded {
            waves: waves.chars().take(200).collect(),
        }),
        Some("Recreate") => Strategy::Recreate,
        _ if kind == WorkloadKind::StatefulSet => {
            Strategy::Ordered { partition: number(&strategy["rollingUpdate"]["partition"]) }
        }
        _ => Strategy::RollingUpdate { unavailable: budget("maxUnavailable"), surge: budget("maxSurge") },
    }
}

fn counts(kind: WorkloadKind, object: &Value) -> Counts {
    let count = |field: &str| number(&object["status"][field]);
    match kind {
        WorkloadKind::DaemonSet => Counts {
            desired: count("desiredNumberScheduled"),
            current: count("currentNumberScheduled"),
            ready: count("numberReady"),
            updated: count("updatedNumberScheduled"),
            available: count("numberAvailable"),
            misscheduled: count("numberMisscheduled"),
        },
        _ => Counts {
            desired: number(&object["spec"]["replicas"]),
            current: count("replicas"),
            ready: count("readyReplicas"),
            updated: count("updatedReplicas"),
            available: count("availableReplicas"),
            misscheduled: 0,
        },
    }
}

fn int_or_percent(value: &Value) -> String {
    value.as_str().map_or_else(|| number(value).to_string(), Into::into)
}

fn number(value: &Value) -> u32 {
    value.as_u64().and_then(|number| number.try_into().ok()).unwrap_or(0)
}
