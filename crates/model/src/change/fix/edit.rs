//! What a fix changes in an object.

use serde_json::{Value, json};

use super::{Fix, HIGHEST_PRIORITY};
use crate::{
    api::{
        Problem, Quantity,
        json::items,
        paths::{POD_SPEC, REQUIRED_AFFINITY},
    },
    change::new_pod::pod_security::ENFORCED_LEVEL,
    document::pointer,
    object::{
        Quota,
        accepted_gaps::AcceptedGaps,
        placement::{HostPort, Requirements},
        taint::Taint,
    },
};

impl Fix {
    /// Refuses to write over accepted gaps that cannot be read, since their reasons would be lost.
    pub fn check_on(&self, object: &Value) -> Result<(), Problem> {
        let problem = AcceptedGaps::of(object).problem().filter(|_| self.edits_accepted_gaps());
        problem.map_or(Ok(()), Err)
    }

    pub fn edits_accepted_gaps(&self) -> bool {
        matches!(self, Self::AcceptGap { .. } | Self::CountGap { .. })
    }

    /// `object` is the DaemonSet, or the [other object](Self::other_object).
    pub fn applied_to(&self, object: &Value) -> Value {
        let mut fixed = object.clone();
        match self {
            Self::RaiseQuota { hard, .. } => {
                for (resource, amount) in Quota::read_amounts(hard) {
                    let path = pointer::child("/spec/hard", &resource);
                    // Somebody may have raised it further since the refusal.
                    if Quantity::of(pointer::get(object, &path)).is_some_and(|present| present < amount) {
                        pointer::set(&mut fixed, &path, Quota::written(&resource, amount).into());
                    }
                }
            }
            Self::LowerPodSecurity { level } => pointer::set(
                &mut fixed,
                &pointer::child("/metadata/labels", ENFORCED_LEVEL),
                level.as_str().into(),
            ),
            Self::StopSurge => pointer::set(
                &mut fixed,
                "/spec/updateStrategy/rollingUpdate",
                json!({ "maxSurge": 0, "maxUnavailable": 1 }),
            ),
            Self::AcceptGap { gap, reason } => AcceptedGaps::accept(&mut fixed, gap, reason),
            Self::CountGap { gap } => AcceptedGaps::withdraw(&mut fixed, gap),
            _ => pointer::set(
                &mut fixed,
                POD_SPEC,
                self.applied_to_pod(pointer::get(object, POD_SPEC).clone()),
            ),
        }
        fixed
    }

    fn applied_to_pod(&self, mut pod: Value) -> Value {
        let rule = |name: &str| format!("/affinity/{name}/{REQUIRED_AFFINITY}");
        match self {
            Self::Tolerate { taint } => {
                let mut tolerations: Vec<_> = items(&pod["tolerations"]).cloned().collect();
                tolerations.push(Taint::parse(taint).toleration());
                pointer::set(&mut pod, "/tolerations", tolerations.into());
            }
            Self::DropNodeName => prune(&mut pod, "/nodeName"),
            Self::DropSelector { key } => prune(&mut pod, &pointer::child("/nodeSelector", key)),
            Self::DropAffinity => prune(&mut pod, &rule("nodeAffinity")),
            Self::DropPodAffinity => prune(&mut pod, &rule("podAffinity")),
            Self::DropAntiAffinity => prune(&mut pod, &rule("podAntiAffinity")),
            Self::Shrink { resource, room } => {
                shrink(&mut pod, resource, Quantity::parse(room).unwrap_or_default())
            }
            Self::DropHostPort { port } => drop_host_port(&mut pod, port),
            Self::Preempt => {
                prune(&mut pod, "/priority");
                prune(&mut pod, "/preemptionPolicy");
                pointer::set(&mut pod, "/priorityClassName", HIGHEST_PRIORITY.into());
            }
            Self::Request { resource, amount } => {
                for container in container_paths(&pod) {
                    let [request, limit] = ["requests", "limits"]
                        .map(|kind| pointer::child(&format!("{container}/resources/{kind}"), resource));
                    if pointer::get(&pod, &request).is_null() && pointer::get(&pod, &limit).is_null() {
                        pointer::set(&mut pod, &request, amount.as_str().into());
                    }
                }
            }
            Self::DropClass { field } => prune(&mut pod, &pointer::child("", field)),
            Self::Label { .. }
            | Self::Untaint { .. }
            | Self::MakeRoom
            | Self::RaiseQuota { .. }
            | Self::LowerPodSecurity { .. }
            | Self::CreateServiceAccount { .. }
            | Self::StopSurge
            | Self::AcceptGap { .. }
            | Self::CountGap { .. } => {}
        }
        pod
    }
}

fn drop_host_port(pod: &mut Value, port: &str) {
    for container in container_paths(pod) {
        for path in item_paths(pod, &format!("{container}/ports")) {
            let host_port = HostPort::of(pointer::get(pod, &path), false);
            if host_port.is_some_and(|host_port| host_port.to_string() == port) {
                prune(pod, &pointer::child(&path, "hostPort"));
                prune(pod, &pointer::child(&path, "hostIP"));
            }
        }
    }
}

fn shrink(pod: &mut Value, resource: &str, room: Quantity) {
    let total = Requirements::of(pod).request(resource);
    if total <= room {
        return;
    }
    // The pod itself can have resources too, at the empty path.
    for holder in container_paths(pod).into_iter().chain([String::new()]) {
        let request_path = pointer::child(&format!("{holder}/resources/requests"), resource);
        let limit_path = pointer::child(&format!("{holder}/resources/limits"), resource);
        // A request that is not set defaults to the limit.
        let request =
            Quantity::of(pointer::get(pod, &request_path)).or(Quantity::of(pointer::get(pod, &limit_path)));
        if let Some(request) = request {
            pointer::set(pod, &request_path, request.scaled(room, total, resource).written(resource).into());
        }
    }
}

fn container_paths(pod: &Value) -> Vec<String> {
    ["/initContainers", "/containers"].iter().flat_map(|list| item_paths(pod, list)).collect()
}

fn item_paths(pod: &Value, list: &str) -> Vec<String> {
    (0..items(pointer::get(pod, list)).count()).map(|index| format!("{list}/{index}")).collect()
}

/// Removes a field, and the maps that this leaves empty.
fn prune(pod: &mut Value, path: &str) {
    pointer::remove(pod, path);
    if let Some((parent, _)) = path.rsplit_once('/').filter(|(parent, _)| !parent.is_empty())
        && *pointer::get(pod, parent) == json!({})
    {
        prune(pod, parent);
    }
}
