//! The kubelet's `/metrics/cadvisor` and `/stats/summary`, with made-up figures.
//!
//! What a container uses follows from its image, its node and its age, so nothing is stored.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use axum::{
    Json, Router,
    extract::{ConnectInfo, State},
    http::StatusCode,
    routing::get,
};
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Pod;
use kube::{Api, Client, ResourceExt, api::ListParams};
use serde_json::{Value, json};

use super::status::{containers, start_time};

/// On a node whose name ends like this, everything uses three times as much, so that charts have outliers.
const BUSY_NODE_SUFFIX: &str = "3";
/// An image with `hungry` in its name uses this many times as much.
const HUNGRY_FACTOR: f64 = 20.0;
const MEBIBYTE: f64 = 1_048_576.0;

/// The API client, and the nodes' names by the address that calls to them come from.
type ServerState = State<(Client, Arc<HashMap<Ipv4Addr, String>>)>;
type Peer = ConnectInfo<SocketAddr>;

#[derive(Clone, Copy, Default)]
struct Usage {
    cores: f64,
    cpu_seconds: f64,
    bytes: f64,
}

struct Sample {
    node: Usage,
    pods: Vec<(Pod, Vec<(String, Usage)>)>,
}

pub fn router(client: Client, names: HashMap<Ipv4Addr, String>) -> Router {
    let routes =
        Router::new().route("/metrics/cadvisor", get(cadvisor)).route("/stats/summary", get(summary));
    routes.with_state((client, Arc::new(names)))
}

async fn cadvisor(server: ServerState, peer: Peer) -> Result<String, StatusCode> {
    let Sample { node, pods } = sample(server, peer).await.ok_or(StatusCode::BAD_GATEWAY)?;
    let mut series = vec![(r#"id="/",container="""#.to_owned(), node)];
    for (pod, containers) in pods {
        let (namespace, name) = (pod.namespace().unwrap_or_default(), pod.name_any());
        // As in cAdvisor, the pod's own cgroup holds the sum of its containers.
        let whole =
            (String::new(), containers.iter().map(|(_, used)| *used).fold(Usage::default(), Usage::plus));
        for (container, used) in containers.into_iter().chain([whole]) {
            series.push((format!("namespace={namespace:?},pod={name:?},container={container:?}"), used));
        }
    }
    let lines = series.iter().map(|(labels, Usage { cpu_seconds, bytes, .. })| {
        format!(
            "container_cpu_usage_seconds_total{{{labels}}} {cpu_seconds}\n\
             container_memory_working_set_bytes{{{labels}}} {bytes:.0}\n"
        )
    });
    Ok(lines.collect())
}

async fn summary(server: ServerState, peer: Peer) -> Result<Json<Value>, StatusCode> {
    let Sample { node, pods } = sample(server, peer).await.ok_or(StatusCode::BAD_GATEWAY)?;
    let stats = |name: &str, used: Usage| {
        let cpu = json!({ "time": Timestamp::now(), "usageNanoCores": (used.cores * 1e9) as u64 });
        json!({ "name": name, "cpu": cpu, "memory": { "workingSetBytes": used.bytes as u64 } })
    };
    let pods = pods.iter().map(|(pod, containers)| {
        let containers: Value = containers.iter().map(|(name, used)| stats(name, *used)).collect();
        json!({ "podRef": { "uid": pod.uid() }, "containers": containers })
    });
    Ok(Json(json!({ "node": stats("", node), "pods": pods.collect::<Value>() })))
}

async fn sample(State((client, names)): ServerState, ConnectInfo(peer): Peer) -> Option<Sample> {
    let SocketAddr::V4(peer) = peer else { return None };
    let node = names.get(peer.ip())?;
    let here = ListParams::default().fields(&format!("spec.nodeName={node}"));
    let now = Timestamp::now().as_duration().as_secs_f64();
    let scale = if node.ends_with(BUSY_NODE_SUFFIX) { 3.0 } else { 0.85 + 0.3 * stable_fraction(node) };
    let of_pod = |pod: Pod| {
        let running = containers(&pod, start_time(&pod), now as i64).into_iter().filter_map(|simulated| {
            let run =
                simulated.state.as_ref().filter(|state| state.is_running() && !simulated.completed())?.run?;
            let weight = stable_fraction(&simulated.spec.image);
            let is_hungry = simulated.spec.image.as_ref().is_some_and(|image| image.contains("hungry"));
            let scale = scale * if is_hungry { HUNGRY_FACTOR } else { 1.0 };
            let (cores, mebibytes) = (0.015 + 0.03 * weight, 35.0 + 25.0 * weight);
            let used = Usage::oscillating(cores * scale, mebibytes * scale, now - run.started as f64);
            Some((simulated.spec.name.clone(), used))
        });
        let running: Vec<_> = running.collect();
        (!running.is_empty()).then_some((pod, running))
    };
    let pods = Api::<Pod>::all(client).list(&here).await.ok()?.into_iter().filter_map(of_pod).collect();
    Some(Sample { node: Usage::oscillating(0.6 * scale, 1800.0 * scale, now), pods })
}

impl Usage {
    /// The usage `age` seconds after a start. It oscillates around these means.
    fn oscillating(cores: f64, mebibytes: f64, age: f64) -> Self {
        const PERIOD: f64 = 50.0;
        Self {
            cores: cores * (1.0 + 0.2 * (age / PERIOD).sin()),
            cpu_seconds: cores * (age + 0.2 * PERIOD * (1.0 - (age / PERIOD).cos())),
            bytes: mebibytes * MEBIBYTE * (1.0 + 0.04 * (age / PERIOD / 2.0).sin()),
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            cores: self.cores + other.cores,
            cpu_seconds: self.cpu_seconds + other.cpu_seconds,
            bytes: self.bytes + other.bytes,
        }
    }
}

/// A number from 0 to 1, which is always the same for one seed.
fn stable_fraction(seed: &impl Hash) -> f64 {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    hasher.finish() as f64 / u64::MAX as f64
}
