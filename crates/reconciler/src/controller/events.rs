//! The Events that the controllers leave on workloads. Like all Events, they are in English.
//!
//! kube's `Recorder` is not used. It folds Events with the same reason into a series that keeps the first one's
//! message, so a second wave or reload within six minutes would be reported as the first.

use http::Method;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Event;
use rollcall_model::{api::Problem, object::Workload};
use serde::Serialize;
use serde_json::json;

use crate::client::{Api, paths};

#[derive(Clone, Copy, Serialize)]
pub enum EventType {
    Normal,
    Warning,
}

/// The message is logged too, so it is not lost if the API server refuses the Event.
pub async fn record(api: &Api, workload: &Workload, event_type: EventType, reason: &str, message: String) {
    let Workload { meta, kind, .. } = workload;
    tracing::info!(namespace = meta.namespace, name = meta.name, reason, text = message, "event");
    let now = Timestamp::now();
    let event = json!({
        "metadata": { "name": format!("{}.{:x}", meta.uid, now.as_nanosecond()) },
        "involvedObject": {
            "apiVersion": "apps/v1",
            "kind": kind,
            "namespace": meta.namespace,
            "name": meta.name,
            "uid": meta.uid,
        },
        "type": event_type,
        "reason": reason,
        "message": message,
        "count": 1,
        "firstTimestamp": now,
        "lastTimestamp": now,
        "source": { "component": "rollcall" },
    });
    let path = paths::collection::<Event>(&meta.namespace);
    if let Err(failure) = api.send(Method::POST, &path, Some(&event)).await {
        tracing::warn!(problem = ?Problem::from(failure), "cannot record an event");
    }
}
