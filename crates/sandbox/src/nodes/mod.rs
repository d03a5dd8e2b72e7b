//! Simulated nodes: Node objects, one loop that acts as every kubelet, and one server for their logs and metrics.
//!
//! This folder runs no container. Of the real nodes it knows only the names, so that it leaves their pods alone.

mod churn;
mod container;
mod harm;
mod kubelet;
mod logs;
mod status;
mod usage;

use std::{collections::HashMap, net::Ipv4Addr, time::Duration};

use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Node;
use kube::{
    Api, ResourceExt,
    api::{ListParams, PostParams},
};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    control_plane::ControlPlane,
    error::{Error, Result},
    network::Route,
    options::Options,
    servers::Servers,
};

const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(10, 1, 0, 1);
/// An exclusive or with this mask turns 10.x.y.z into 127.x.y.z, and back.
const TO_LOOPBACK: u32 = (10 ^ 127) << 24;
const ZONES: [&str; 3] = ["eu-west-1a", "eu-west-1b", "eu-west-1c"];

#[derive(Clone, Copy, PartialEq)]
enum Pool {
    ControlPlane,
    Worker,
    Gpu,
}

pub async fn start(control_plane: &ControlPlane, servers: &mut Servers, options: &Options) -> Result<()> {
    let pools = [(Pool::ControlPlane, 1), (Pool::Worker, options.workers), (Pool::Gpu, options.gpu_nodes)];
    let places = pools.into_iter().flat_map(|(pool, size)| (0..size).map(move |index| (pool, index, size)));
    let (mut objects, mut names) = (Vec::new(), HashMap::new());
    for (number, (pool, index, size)) in (FIRST_ADDRESS.to_bits()..).zip(places) {
        let address = Ipv4Addr::from_bits(number);
        let object: Node = serde_json::from_value(node(pool, index, size, address))?;
        names.insert(Ipv4Addr::from_bits(number ^ TO_LOOPBACK), object.name_any());
        objects.push(object);
    }

    let client = control_plane.client();
    let router = logs::router(client.clone()).merge(usage::router(client.clone(), names.clone()));
    let port = servers.serve(control_plane.pki(), router).await?;
    for &from in names.keys() {
        servers.network.add(
            &Ipv4Addr::from_bits(from.to_bits() ^ TO_LOOPBACK).to_string(),
            Route::Loopback { port, from },
        );
    }
    servers.tasks.spawn(kubelet::run(client.clone(), options.start_delay));

    if let Some(interval) = options.node_churn {
        let workers = objects.iter().filter(|node| node.name_any().starts_with("worker-")).cloned().collect();
        servers.tasks.spawn(churn::run(client.clone(), workers, interval));
    }

    let nodes = Api::<Node>::all(client);
    let create = async |object| nodes.create(&PostParams::default(), &object).await;
    stream::iter(objects).map(create).buffer_unordered(16).try_for_each(async |_| Ok(())).await?;
    until_schedulable(&nodes).await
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

fn node(pool: Pool, index: usize, pool_size: usize, address: Ipv4Addr) -> Value {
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
            "addresses": [{ "type": "InternalIP", "address": address }],
            "daemonEndpoints": { "kubeletEndpoint": { "Port": 10250 } },
            "nodeInfo": {
                "kubeletVersion": "v1.34.3", "operatingSystem": "linux", "osImage": "Simulated Linux", "kernelVersion": "6.12.0",
                "architecture": "amd64", "bootID": now,
            },
        },
    })
}
