//! A plan as JSON. Programs read it, so keys may only be added.

use rollcall_model::{
    api::Resource,
    change::{
        ObjectPlan, Plan, diff,
        forecast::{Forecast, PodEffect, Share, ShareChange},
    },
};
use serde_json::{Value, json};

use super::{files::Files, pods::reload_effect};
use crate::i18n::{code, reasons};

pub fn of(files: &Files, plan: Plan, mask_secrets: bool) -> Value {
    let objects = plan.objects.into_iter().map(|ObjectPlan { action, stored, .. }| {
        json!({ "action": action, "object": if mask_secrets { diff::masked(&stored, None) } else { stored } })
    });
    let warnings = plan
        .warnings
        .iter()
        .map(|warning| json!({ "code": code(&warning.what), "message": files.warning(warning) }));
    let Forecast { pods, eligible, shares, assumes_same_room, .. } = plan.forecast.unwrap_or_default();
    let eligible = eligible
        .iter()
        .map(|(object, eligibility)| json!({ "object": object, "count": eligibility.fitting, "nodes": eligibility.nodes }));
    let reloads = plan
        .reloads
        .iter()
        .map(|reload| json!({ "object": reload.workload.id.to_string(), "effect": reload_effect(reload) }));
    json!({
        "objects": objects.collect::<Value>(),
        "pods": pods.iter().map(of_pod).collect::<Value>(),
        "eligible": eligible.collect::<Value>(),
        "reloads": reloads.collect::<Value>(),
        "shares": shares.iter().map(of_share_change).collect::<Value>(),
        "assumesSameRoom": assumes_same_room,
        "warnings": warnings.collect::<Value>(),
    })
}

fn of_share_change(ShareChange { pool, before, after }: &ShareChange) -> Value {
    let percents = |share: &Share| json!({ "cpu": share.percent(Resource::Cpu), "memory": share.percent(Resource::Memory) });
    json!({ "pool": pool, "before": percents(before), "after": percents(after) })
}

fn of_pod(pod: &PodEffect) -> Value {
    json!({
        "namespace": pod.namespace,
        "workload": pod.workload,
        "node": pod.node,
        "effect": pod.effect,
        "reason": reasons(&pod.reasons),
        "kind": pod.kind,
        "pod": pod.pod,
        "afterSeconds": pod.delay(),
    })
}
