//! What a guard makes of the nodes and their other pods, and of a fleet where nodes come and go.

use std::{collections::BTreeSet, time::Duration};

use rollcall_model::{
    api::WorkloadKind,
    object::guard::{Command, Concern, Fault, Phase, Signal},
    view::rollout::Rollout,
};
use rollcall_sandbox::Options;
use serde_json::{Value, json};

use super::fixture::GuardedAgent;
use crate::support::{Scope, eventually, on_fleet, on_new_cluster_with, with_nodes, workload};

async fn add_neighbours(scope: Scope) {
    let containers = json!({ "containers": [{ "name": "main", "image": "app:1" }] });
    scope
        .create(
            &["db", "web"].map(|name| workload("DaemonSet", name, containers.clone())),
            "daemonset/db daemonset/web",
        )
        .await;
}

#[test]
fn an_agent_that_stays_ready_and_breaks_its_neighbours_stops_at_the_canary() {
    with_nodes("neighbours", async |scope| {
        let agent = GuardedAgent::running(scope, json!({ "waves": "1,100%", "soak": "1h" })).await;
        add_neighbours(scope).await;
        agent.set_image("agent:breaks-neighbours").await;
        let run = agent.until(2, Phase::RolledBack).await;
        let (evidence, case) = (run.evidence.unwrap(), run.case.unwrap());
        assert_eq!(
            (evidence.fault, agent.reached("agent:breaks-neighbours")),
            (Fault::OtherPods, vec![evidence.node])
        );
        let unready = case.signals.iter().find(|counts| counts.signal == Signal::PodUnready).unwrap();
        assert_eq!((unready.updated.affected, unready.others.affected, case.pods.len()), (2, 0, 2));
        assert!(agent.until_event("RollingBack").await.contains("2 of 2 pods, against 0 of 4 elsewhere"));
        agent.until_running(&[("agent:1", 3), ("app:1", 6)]).await;
    });
}

#[test]
fn an_agent_that_fills_the_disk_gets_one_node_and_one_that_kills_its_node_gets_two() {
    with_nodes("harmed-nodes", async |scope| {
        let agent = GuardedAgent::running(scope, json!({ "waves": "1,100%", "soak": "1h" })).await;
        for (image, number, fault, nodes) in
            [("agent:fills-disk", 2, Fault::NodeCondition, 1), ("agent:kills-node", 4, Fault::LostNode, 2)]
        {
            agent.set_image(image).await;
            let evidence = agent.until(number, Phase::RolledBack).await.evidence.unwrap();
            assert_eq!((evidence.fault, agent.reached(image).len()), (fault, nodes));
        }
        assert!(
            agent.until_event("RolloutInDoubt").await.contains("was lost, with no sign that it would go")
        );
    });
}

#[test]
fn one_workload_s_trouble_is_tried_on_another_canary_and_trouble_everywhere_holds() {
    with_nodes("doubts", async |scope| {
        let agent =
            GuardedAgent::running(scope, json!({ "waves": "1,100%", "soak": "1h", "promotion": "manual" }))
                .await;
        add_neighbours(scope).await;
        scope
            .create(
                &[workload(
                    "DaemonSet",
                    "mail",
                    json!({ "containers": [{ "name": "main", "image": "mail:1" }] }),
                )],
                "daemonset/mail",
            )
            .await;
        agent.set_image("agent:2").await;
        agent.until(2, Phase::Soaking).await;
        scope.make_unready(&agent.pod("mail:1", &agent.reached("agent:2")[0])).await;
        assert!(agent.until_event("RolloutInDoubt").await.contains("one more canary is tried"));
        agent.until_running(&[("agent:1", 1), ("agent:2", 2), ("app:1", 6), ("mail:1", 2)]).await;
        agent.annotate("soak=0s").await;
        assert_eq!(agent.until(2, Phase::Waiting).await.doubt, None);

        for pod in scope.list("pod").await.iter().filter(|pod| pod["metadata"]["labels"]["app"] != "agent") {
            scope.make_unready(pod["metadata"]["name"].as_str().unwrap()).await;
        }
        scope.until_event("RolloutInDoubt", "many workloads or nodes have broken").await;
        let run = agent
            .until_view(|rollout| rollout.run.as_ref().is_some_and(|run| run.doubt.is_some()))
            .await
            .run
            .unwrap();
        assert_eq!(run.doubt.as_ref().unwrap().concern, Concern::Everywhere);
        agent.order(Command::Promote, &run).await;
        agent.until_running(&[("agent:2", 3)]).await;
    });
}

#[test]
fn a_canary_that_is_retired_a_node_that_joins_and_a_reboot_under_a_cordon_fail_nothing() {
    with_nodes("daily", async |scope| {
        let agent =
            GuardedAgent::running(scope, json!({ "waves": "1,100%", "soak": "0s", "promotion": "manual" }))
                .await;
        agent.set_image("agent:2").await;
        agent.until(2, Phase::Waiting).await;

        let status =
            json!({ "conditions": [{ "type": "Ready", "status": "False" }], "allocatable": { "pods": "9" } });
        let taints =
            json!([{ "key": "node.kubernetes.io/network-unavailable", "effect": "PreferNoSchedule" }]);
        scope.put(&json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": "joining" }, "spec": { "taints": taints }, "status": status })).await;

        let signs = [
            json!({ "taints": [{ "key": "karpenter.sh/disrupted", "effect": "NoSchedule" }] }),
            json!({ "unschedulable": true }),
        ];
        let mut gone = Vec::new();
        for sign in signs {
            let canary = agent.reached("agent:2").into_iter().find(|node| !gone.contains(node)).unwrap();
            scope.patch(&format!("node/{canary}"), json!({ "spec": sign })).await;
            scope.set_ready(&canary, false).await;
            gone.push(canary);
            eventually("another canary", async || {
                (agent.reached("agent:2").len() > gone.len()).then_some(())
            })
            .await;
        }
        scope.delete("node/joining").await;
        agent.until(2, Phase::Done).await;
        assert!(scope.list("event").await.iter().all(|event| event["reason"] != "RolloutInDoubt"));
    });
}

#[test]
fn a_good_release_passes_while_nodes_are_replaced_and_rebooted() {
    let options = Options { workers: 20, node_churn: Some(Duration::from_secs(1)), ..Options::default() };
    on_new_cluster_with(options, async |scope| {
        let guarding = tokio::spawn(scope.cluster.guard("test"));
        let mut agent = workload("DaemonSet", "agent", json!({}));
        agent["spec"]["updateStrategy"]["type"] = "OnDelete".into();
        agent["metadata"]["annotations"] = json!({ "rollcall.internal/waves": "2,100%", "rollcall.internal/soak": "8s", "rollcall.internal/max-down": "10" });
        scope.put(&agent).await;
        scope
            .until_object("daemonset/agent", |agent| agent["status"]["numberReady"].as_u64() > Some(16))
            .await;
        let boots = async || {
            let boot = |node: &Value| {
                format!("{} {}", node["metadata"]["uid"], node["status"]["nodeInfo"]["bootID"])
            };
            BTreeSet::from_iter(scope.list("node").await.iter().map(boot))
        };
        let before = boots().await;
        scope.kubectl("set image daemonset/agent main=agent:2", "").await;
        let is_over = |rollout: &Rollout| rollout.run.as_ref().is_some_and(|run| run.phase.is_over());
        let run = scope.until_rollout(WorkloadKind::DaemonSet, "agent", is_over).await.run.unwrap();
        assert_eq!((run.phase, run.evidence), (Phase::Done, None));
        assert_ne!(boots().await, before);
        guarding.abort();
    });
}

#[test]
fn daemon_sets_that_roll_together_take_different_canaries() {
    on_fleet("together", async |scope| {
        let agent = GuardedAgent::running(scope, json!({ "waves": "1,100%", "soak": "1h" })).await;
        let mut other = workload("DaemonSet", "other", json!({}));
        other["spec"]["updateStrategy"]["type"] = "OnDelete".into();
        other["metadata"]["annotations"] =
            json!({ "rollcall.internal/waves": "1,100%", "rollcall.internal/soak": "1h" });
        scope.put(&other).await;
        scope.until_ready("daemonset/other").await;
        scope.kubectl("set image daemonset --all main=agent:2", "").await;
        agent.until_running(&[("agent:1", 98), ("agent:2", 2)]).await;
        assert_eq!(agent.reached("agent:2").len(), 2);
    });
}
