//! Simulated nodes: Node objects, one loop that plays every kubelet, and one server for their logs.

mod fate;
mod kubelet;
mod logs;
mod status;

use std::{net::TcpListener, time::Duration};

use axum_server::tls_rustls::RustlsConfig;
use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Node;
use kube::{
    Api, Client,
    api::{ListParams, PostParams},
};
use serde_json::{Value, json};
use tokio::{task::JoinSet, time::sleep};

use crate::{Error, Options, Result, pki::Pki};

const ZONES: [&str; 3] = ["eu-west-1a", "eu-west-1b", "eu-west-1c"];

#[derive(Clone, Copy, PartialEq)]
enum Pool {
    ControlPlane,
    Worker,
    Gpu,
}

pub async fn start(client: Client, pki: &Pki, options: &Options) -> Result<JoinSet<()>> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    listener.set_nonblocking(true)?;
    let port = listener.local_addr()?.port();
    let tls = RustlsConfig::from_pem(pki.certificate.clone().into(), pki.key.clone().into()).await?;
    let log_server =
        axum_server::from_tcp_rustls(listener, tls)?.serve(logs::router(client.clone()).into_make_service());

    let mut tasks = JoinSet::new();
    tasks.spawn(kubelet::run(client.clone(), options.start_delay));
    tasks.spawn(async {
        if let Err(error) = log_server.await {
            tracing::error!(%error, "the simulated nodes stopped serving logs");
        }
    });

    let nodes = Api::<Node>::all(client);
    let pools = [(Pool::ControlPlane, 1), (Pool::Worker, options.workers), (Pool::Gpu, options.gpu_nodes)];
    let objects: Vec<_> = pools
        .into_iter()
        .flat_map(|(pool, size)| (0..size).map(move |index| node(pool, index, size, port)))
        .collect();
    let create = async |object| {
        Ok::<_, Error>(nodes.create(&PostParams::default(), &serde_json::from_value(object)?).await?)
    };
    stream::iter(objects).map(create).buffer_unordered(16).try_for_each(async |_| Ok(())).await?;
    until_schedulable(&nodes).await?;
    Ok(tasks)
}

/// A new node is tainted as not ready until the controller manager has looked at it.
async fn until_schedulable(nodes: &Api<Node>) -> Result<()> {
    for _ in 0..1200 {
        let specs = nodes.list(&ListParams::default()).await?.into_iter().filter_map(|node| node.spec);
        if !specs
            .filter_map(|spec| spec.taints)
            .flatten()
            .any(|taint| taint.key == "node.kubernetes.io/not-ready")
        {
            return Ok(());
        }
        sleep(Duration::from_millis(250)).await;
    }
    Err(Error::Timeout("the nodes to be ready"))
}

fn node(pool: Pool, index: usize, pool_size: usize, log_port: u16) -> Value {
    let (role, size, cpu, memory) = match pool {
        Pool::ControlPlane => ("control-plane", "medium", "4", "16Gi"),
        Pool::Worker => ("worker", "large", "8", "32Gi"),
        Pool::Gpu => ("gpu", "gpu-xlarge", "32", "128Gi"),
    };
    let name = format!("{role}-{:0width$}", index + 1, width = pool_size.to_string().len());
    let mut labels = json!({
        "kubernetes.io/hostname": name,
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64",
        "node.kubernetes.io/instance-type": size,
        "topology.kubernetes.io/region": "eu-west-1",
        "topology.kubernetes.io/zone": ZONES[index % ZONES.len()],
        format!("node-role.kubernetes.io/{role}"): "",
        "rollcall.internal/simulated": "true",
    });
    let mut capacity = json!({ "cpu": cpu, "memory": memory, "ephemeral-storage": "100Gi", "pods": "110" });
    let taints = match pool {
        Pool::ControlPlane => {
            json!([{ "key": "node-role.kubernetes.io/control-plane", "effect": "NoSchedule" }])
        }
        Pool::Worker => json!([]),
        Pool::Gpu => {
            labels["nvidia.com/gpu.present"] = "true".into();
            capacity["nvidia.com/gpu"] = "4".into();
            json!([{ "key": "nvidia.com/gpu", "value": "true", "effect": "NoSchedule" }])
        }
    };
    let now = Timestamp::now();
    json!({
        "metadata": { "name": name, "labels": labels },
        "spec": { "taints": taints },
        "status": {
            "capacity": capacity,
            "allocatable": capacity,
            "conditions": [{
                "type": "Ready", "status": "True", "reason": "KubeletReady", "message": "simulated node",
                "lastHeartbeatTime": now, "lastTransitionTime": now,
            }],
            // The API server dials this address and port for logs.
            "addresses": [{ "type": "InternalIP", "address": "127.0.0.1" }],
            "daemonEndpoints": { "kubeletEndpoint": { "Port": log_port } },
            "nodeInfo": { "kubeletVersion": "v1.34.3", "operatingSystem": "linux", "architecture": "amd64" },
        },
    })
}
