//! What a fleet does daily: an autoscaler replaces a worker, and then a reboot daemon restarts the next.

use std::time::Duration;

use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Node, Pod};
use kube::{
    Api, Client, ResourceExt,
    api::{DeleteParams, ListParams, Patch, PatchParams, PostParams},
};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::harm::report_condition;

/// Each step of a replacement or a reboot takes this long.
const STEP: Duration = Duration::from_secs(2);

/// `workers` are the objects as they were first created.
pub async fn run(client: Client, workers: Vec<Node>, interval: Duration) {
    for (turn, worker) in workers.iter().cycle().enumerate() {
        sleep(interval).await;
        let result = if turn % 2 == 0 {
            replace(&client, worker).await
        } else {
            reboot(&client, &worker.name_any()).await
        };
        if let Err(error) = result {
            tracing::warn!(%error, node = worker.name_any(), "cannot replace or reboot a node");
        }
    }
}

/// The new node has the old one's name, since its address and its route go by that.
async fn replace(client: &Client, worker: &Node) -> kube::Result<()> {
    let (nodes, name) = (Api::<Node>::all(client.clone()), worker.name_any());
    let taint = json!({ "key": "ToBeDeletedByClusterAutoscaler", "effect": "NoSchedule" });
    set_spec(&nodes, &name, json!({ "taints": [taint] })).await?;
    report_condition(client, &name, "Ready", false).await?;
    sleep(STEP).await;
    nodes.delete(&name, &DeleteParams::default()).await?;
    let here = ListParams::default().fields(&format!("spec.nodeName={name}"));
    for pod in Api::<Pod>::all(client.clone()).list(&here).await? {
        let pods = Api::<Pod>::namespaced(client.clone(), &pod.namespace().unwrap_or_default());
        // The pod may have gone meanwhile.
        _ = pods.delete(&pod.name_any(), &DeleteParams::default().grace_period(0)).await;
    }

    let mut joining = worker.clone();
    for condition in joining.status.iter_mut().flat_map(|status| status.conditions.iter_mut().flatten()) {
        condition.status = "False".into();
    }
    nodes.create(&PostParams::default(), &joining).await?;
    sleep(STEP).await;
    report_condition(client, &name, "Ready", true).await
}

async fn reboot(client: &Client, name: &str) -> kube::Result<()> {
    let nodes = Api::<Node>::all(client.clone());
    set_spec(&nodes, name, json!({ "unschedulable": true })).await?;
    report_condition(client, name, "Ready", false).await?;
    sleep(STEP).await;
    let booted = json!({ "status": { "nodeInfo": { "bootID": Timestamp::now().to_string() } } });
    nodes.patch_status(name, &PatchParams::default(), &Patch::Merge(booted)).await?;
    report_condition(client, name, "Ready", true).await?;
    // The control plane marks the pods of a node that is not ready, and only their kubelet marks them ready again.
    let condition = json!({ "type": "Ready", "status": "True", "lastTransitionTime": Timestamp::now() });
    let ready = Patch::Strategic(json!({ "status": { "conditions": [condition] } }));
    let here = ListParams::default().fields(&format!("spec.nodeName={name}"));
    for pod in Api::<Pod>::all(client.clone()).list(&here).await?.into_iter().filter(are_containers_ready) {
        let pods = Api::<Pod>::namespaced(client.clone(), &pod.namespace().unwrap_or_default());
        _ = pods.patch_status(&pod.name_any(), &PatchParams::default(), &ready).await;
    }
    set_spec(&nodes, name, json!({ "unschedulable": null })).await
}

fn are_containers_ready(pod: &Pod) -> bool {
    let mut conditions = pod.status.iter().flat_map(|status| status.conditions.iter().flatten());
    conditions.any(|condition| condition.type_ == "ContainersReady" && condition.status == "True")
}

async fn set_spec(nodes: &Api<Node>, name: &str, spec: Value) -> kube::Result<()> {
    nodes.patch(name, &PatchParams::default(), &Patch::Merge(json!({ "spec": spec }))).await?;
    sleep(STEP).await;
    Ok(())
}
