//! The Events that the controllers leave on workloads. Like all Events, they are in English.
//!
//! kube's `Recorder` is not used. It folds Events with the same reason into a series that keeps the first one's
//! message, so a second wave or reload within six minutes would be reported as the first.

use std::time::Duration;

use http::Method;
use k8s_openapi::api::core::v1::Event;
use rollcall_model::{
    api::{ObjectId, Problem, Target},
    object::Workload,
};
use serde::Serialize;
use serde_json::json;
use tokio::time::timeout;

use crate::{
    client::{Api, Failure, paths},
    util::timestamp,
};

/// Events often have an etcd of their own. If that hangs, it must not hold up a rollback for long.
const DEADLINE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Serialize)]
pub enum EventType {
    Normal,
    Warning,
}

pub async fn record(api: &Api, workload: &Workload, event_type: EventType, reason: &str, message: String) {
    let target = Target { id: workload.id(), uid: workload.meta.uid.clone() };
    record_on(api, &target, event_type, reason, message).await;
}

/// The message is logged too, so it is not lost if the API server refuses the Event.
pub async fn record_on(api: &Api, target: &Target, event_type: EventType, reason: &str, message: String) {
    let Target { id: ObjectId { api_version, kind, namespace, name }, uid } = target;
    let namespace = namespace.as_deref().unwrap_or_default();
    tracing::info!(namespace, name, reason, text = message, "event");
    let now = timestamp();
    let event = json!({
        "metadata": { "name": format!("{uid}.{:x}", now.as_nanosecond()) },
        "involvedObject": { "apiVersion": api_version, "kind": kind, "namespace": namespace, "name": name, "uid": uid },
        "type": event_type,
        "reason": reason,
        "message": message,
        "count": 1,
        "firstTimestamp": now,
        "lastTimestamp": now,
        "source": { "component": "rollcall" },
    });
    let path = paths::collection::<Event>(namespace);
    let sent = timeout(DEADLINE, api.send(Method::POST, &path, Some(&event))).await;
    let timed_out = Err(Failure::Other(Problem::TimedOut { seconds: DEADLINE.as_secs() }));
    if let Err(failure) = sent.unwrap_or(timed_out) {
        tracing::warn!(problem = ?Problem::from(failure), "cannot record an event");
    }
}
