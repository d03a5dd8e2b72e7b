//! A command has no running cache, and reads as little as it can. It must still answer as the console does.

use std::mem;

use rollcall_model::change::Plan;
use rollcall_reconciler::{Caller, Cluster};
use serde_json::{Value, json};

use crate::support::{
    Scope, WORKERS, container, eventually, plans::totals, webhooks::mutating_webhook, with_nodes, workload,
};

/// Plans the agent with these fields in its container. Returns whether the command did without the other pods.
async fn compare_plans(scope: &Scope, command: &Cluster, mut fields: Value, expected_totals: &str) -> bool {
    json_patch::merge(&mut fields, &json!({ "name": "main", "image": "agent:2", "resources": memory() }));
    let change = scope.change(&workload("DaemonSet", "agent", json!({ "containers": [fields] })).to_string());
    let plan = async |cluster: &Cluster| cluster.plan(&Caller::Local, &change).await.unwrap();
    let is_expected = |plan: &Plan| totals(plan) == expected_totals;
    let of_console =
        eventually(expected_totals, async || Some(plan(scope.cluster).await).filter(is_expected)).await;
    let mut of_command = plan(command).await;
    let assumes_same_room = mem::take(&mut of_command.forecast.as_mut().unwrap().assumes_same_room);
    assert_eq!((of_command.forecast, of_command.warnings), (of_console.forecast, of_console.warnings));
    assumes_same_room
}

fn memory() -> Value {
    json!({ "requests": { "memory": "1Gi" } })
}

async fn compare_explanations(scope: &Scope, command: &Cluster, name: &str, expected_port_holders: usize) {
    let explain = async |cluster: &Cluster| {
        let groups = cluster.explain(&Caller::Local, &scope.name(name)).await.ok()?.groups;
        let holders: usize = groups.iter().map(|group| group.port_holders.len()).sum();
        let groups = Vec::from_iter(groups.into_iter().map(|group| (group.account, group.nodes)));
        (holders == expected_port_holders).then_some(groups)
    };
    let of_console = eventually("the explanation", async || explain(scope.cluster).await).await;
    assert_eq!(explain(command).await, Some(of_console));
}

#[test]
fn a_command_reads_the_other_pods_where_they_change_its_answer() {
    with_nodes("commands", async |scope| {
        let command = Cluster::connect(Some(scope.sandbox.kubeconfig()), None).await.unwrap();
        let ports = json!([{ "containerPort": 7272, "hostPort": 7272 }]);
        let large = container(json!({ "resources": { "requests": { "cpu": "5" } }, "ports": ports }));
        let objects = [
            workload("DaemonSet", "agent", container(json!({ "resources": memory() }))),
            workload("DaemonSet", "large", large),
        ];
        scope.create(&objects, "daemonset/agent daemonset/large").await;
        compare_explanations(&scope, &command, "agent", 0).await;
        assert!(compare_plans(&scope, &command, json!({}), "Replace 3").await);

        // Pods that cannot start move the share of all DaemonSets.
        let missing_config = json!({ "envFrom": [{ "configMapRef": { "name": "absent" } }] });
        assert!(!compare_plans(&scope, &command, missing_config, "Pending 3").await);

        // The template stays as it was, and admission now gives its pods more than `large` leaves.
        let spec = json!({ "limits": [{ "type": "Container", "defaultRequest": { "cpu": "5" } }] });
        let limits =
            json!({ "apiVersion": "v1", "kind": "LimitRange", "metadata": { "name": "cpu" }, "spec": spec });
        scope.put(&limits).await;
        assert!(!compare_plans(&scope, &command, json!({}), "Pending 3").await);

        scope.put(&workload("DaemonSet", "rival", container(json!({ "ports": ports })))).await;
        scope
            .until_object("daemonset/rival", |rival| rival["status"]["currentNumberScheduled"] == WORKERS)
            .await;
        scope.until_cached().await;
        compare_explanations(&scope, &command, "rival", WORKERS).await;
    });
}

#[test]
fn a_command_sees_anti_affinity_to_a_label_that_admission_adds() {
    with_nodes("added-label", async |scope| {
        let command = Cluster::connect(Some(scope.sandbox.kubeconfig()), None).await.unwrap();
        let term = json!({ "topologyKey": "kubernetes.io/hostname", "labelSelector": { "matchLabels": { "tier": "agent" } } });
        let affinity =
            json!({ "podAntiAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": [term] } });
        let objects = [
            workload("DaemonSet", "agent", container(json!({ "resources": memory() }))),
            workload("DaemonSet", "neighbour", json!({ "affinity": affinity })),
        ];
        scope.create(&objects, "daemonset/agent daemonset/neighbour").await;

        let add_label =
            |_: &Value| json!([{ "op": "add", "path": "/metadata/labels/tier", "value": "agent" }]);
        scope.kubectl("create -f -", &mutating_webhook("tiers", add_label).await.to_string()).await;
        scope.kubectl("label namespace added-label tiers=on", "").await;
        assert!(!compare_plans(&scope, &command, json!({}), "Pending 3").await);
        scope.kubectl("delete mutatingwebhookconfiguration tiers", "").await;
    });
}
