//! `metrics.k8s.io`, from the kubelets' own summaries. It has only what the console and `kubectl top` ask for.

use std::collections::BTreeSet;

use axum::{
    Json, Router,
    extract::{Path, Query, State},
    http::{Request, StatusCode},
    routing::get,
};
use futures::future::join_all;
use k8s_openapi::api::core::v1::Pod;
use kube::{Api, Client, ResourceExt, api::ListParams};
use serde::Deserialize;
use serde_json::{Value, json};

const VERSION: &str = "metrics.k8s.io/v1beta1";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Selectors {
    label_selector: String,
    field_selector: String,
}

pub fn router(client: Client) -> Router {
    let resources = json!({ "kind": "APIResourceList", "apiVersion": "v1", "groupVersion": VERSION, "resources": [
        { "name": "nodes", "kind": "NodeMetrics", "namespaced": false, "singularName": "", "verbs": ["get"] },
        { "name": "pods", "kind": "PodMetrics", "namespaced": true, "singularName": "", "verbs": ["list"] },
    ] });
    let routes = Router::new()
        .route("/", get(Json(resources)))
        .route("/nodes/{name}", get(node))
        .route("/namespaces/{namespace}/pods", get(pods));
    Router::new().nest(&format!("/apis/{VERSION}"), routes).with_state(client)
}

async fn node(State(client): State<Client>, Path(name): Path<String>) -> Result<Json<Value>, StatusCode> {
    let stats = summary(&client, &name).await.ok_or(StatusCode::NOT_FOUND)?["node"].take();
    Ok(Json(json!({
        "kind": "NodeMetrics", "apiVersion": VERSION, "metadata": { "name": name },
        "timestamp": stats["cpu"]["time"], "window": "10s", "usage": usage(&stats).ok_or(StatusCode::NOT_FOUND)?,
    })))
}

async fn pods(
    State(client): State<Client>,
    Path(namespace): Path<String>,
    Query(selectors): Query<Selectors>,
) -> Result<Json<Value>, StatusCode> {
    let wanted = ListParams::default().labels(&selectors.label_selector).fields(&selectors.field_selector);
    let pods = Api::<Pod>::namespaced(client.clone(), &namespace).list(&wanted).await;
    let pods = pods.map_err(|_| StatusCode::BAD_GATEWAY)?;
    let nodes: BTreeSet<_> = pods.iter().filter_map(|pod| pod.spec.as_ref()?.node_name.as_ref()).collect();
    let summaries = join_all(nodes.into_iter().map(|node| summary(&client, node))).await;
    let all = || summaries.iter().flatten().filter_map(|summary| summary["pods"].as_array()).flatten();
    // As in metrics-server, a pod with an incomplete sample is left out.
    let item = |pod: &Pod| {
        let stats = all().find(|stats| stats["podRef"]["uid"].as_str() == pod.metadata.uid.as_deref())?;
        let container = |stats: &Value| Some(json!({ "name": stats["name"], "usage": usage(stats)? }));
        Some(json!({
            "metadata": { "name": pod.name_any(), "namespace": namespace },
            "timestamp": stats["containers"][0]["cpu"]["time"], "window": "10s",
            "containers": stats["containers"].as_array()?.iter().map(container).collect::<Option<Value>>()?,
        }))
    };
    let items: Value = pods.iter().filter_map(item).collect();
    Ok(Json(json!({ "kind": "PodMetricsList", "apiVersion": VERSION, "metadata": {}, "items": items })))
}

async fn summary(client: &Client, node: &str) -> Option<Value> {
    let request = Request::get(format!("/api/v1/nodes/{node}/proxy/stats/summary?only_cpu_and_memory=true"));
    client.request(request.body(Vec::new()).ok()?).await.ok()
}

fn usage(stats: &Value) -> Option<Value> {
    let (cpu, memory) =
        (stats["cpu"]["usageNanoCores"].as_u64()?, stats["memory"]["workingSetBytes"].as_u64()?);
    Some(json!({ "cpu": format!("{cpu}n"), "memory": format!("{}Ki", memory >> 10) }))
}
