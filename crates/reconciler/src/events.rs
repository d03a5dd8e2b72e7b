//! The Events that the controllers leave on workloads. Like all Events, they are in English.

use http::Method;
use jiff::Timestamp;
use rollcall_model::{problem::Problem, record::Workload};
use serde_json::json;

use crate::api::{Api, segment};

pub const WARNING: &str = "Warning";
pub const NORMAL: &str = "Normal";

/// The log has it even if the Event is refused.
pub async fn record(
    api: &Api,
    Workload { meta, kind, .. }: &Workload,
    level: &str,
    reason: &str,
    message: String,
) {
    tracing::info!(namespace = meta.namespace, name = meta.name, reason, text = message, "event");
    let now = Timestamp::now();
    let event = json!({
        "metadata": { "name": format!("{}.{:x}", meta.uid, now.as_nanosecond()) },
        "involvedObject": { "apiVersion": "apps/v1", "kind": kind, "namespace": meta.namespace, "name": meta.name, "uid": meta.uid },
        "type": level,
        "reason": reason,
        "message": message,
        "count": 1,
        "firstTimestamp": now,
        "lastTimestamp": now,
        "source": { "component": "rollcall" },
    });
    if let Err(failure) = api
        .send(Method::POST, &format!("/api/v1/namespaces/{}/events", segment(&meta.namespace)), Some(&event))
        .await
    {
        tracing::warn!(problem = ?Problem::from(failure), "cannot record an event");
    }
}
