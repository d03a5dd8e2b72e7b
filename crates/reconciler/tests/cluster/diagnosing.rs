//! Each way for a rollout to get stuck, on the real controllers.

use rollcall_model::{
    api::WorkloadKind::{DaemonSet, Deployment, StatefulSet},
    change::Fix,
    object::RolloutStatus,
    view::{
        diagnosis::{Cause, Stall},
        rollout::Rollout,
    },
};
use serde_json::{Value, json};

use crate::support::{Scope, container, in_namespace, with_nodes, workload};

/// Rolls `first` out, patches its spec, and waits for the stall.
async fn stall(scope: &Scope, name: &str, first: Value, spec: Value, cause: Cause) -> Stall {
    scope.put(&workload("DaemonSet", name, first)).await;
    scope.until_ready(&format!("daemonset/{name}")).await;
    scope.patch(&format!("daemonset/{name}"), json!({ "spec": spec })).await;
    until_stalled(scope, name, cause).await
}

async fn until_stalled(scope: &Scope, name: &str, cause: Cause) -> Stall {
    let is_it = |stalls: &[Stall]| matches!(stalls, [only] if only.cause == cause);
    scope.until_rollout(DaemonSet, name, |rollout| is_it(&rollout.stalls)).await.stalls.remove(0)
}

fn new_container(mut fields: Value) -> Value {
    fields["name"] = "main".into();
    json!({ "template": { "spec": { "containers": [fields] } } })
}

#[test]
fn a_stuck_rollout_names_its_cause_and_its_nodes() {
    in_namespace("stuck", async |scope| {
        let port = container(json!({ "ports": [{ "containerPort": 7070, "hostPort": 7070 }] }));
        let changing = |strategy: Value| json!({ "updateStrategy": strategy, "template": new_container(json!({ "image": "agent:2" }))["template"] });
        let cases = [
            (json!({}), new_container(json!({ "image": "unpullable" })), Cause::ImagePull, 1, "not found"),
            (json!({}), new_container(json!({ "image": "crash" })), Cause::CrashLoop, 1, "Error (exit 1)"),
            (
                json!({}),
                new_container(json!({ "image": "unready" })),
                Cause::Probe,
                1,
                "Readiness probe failed",
            ),
            (
                json!({}),
                new_container(json!({ "resources": { "requests": { "cpu": "9" } } })),
                Cause::NoRoom,
                1,
                "Insufficient cpu",
            ),
            (
                port,
                changing(json!({ "rollingUpdate": { "maxSurge": 1, "maxUnavailable": 0 } })),
                Cause::SurgePort,
                1,
                "free ports",
            ),
            (
                json!({}),
                json!({ "template": { "spec": { "serviceAccountName": "absent" } } }),
                Cause::Refused,
                1,
                "absent",
            ),
            (json!({}), changing(json!({ "type": "OnDelete" })), Cause::OnDelete, 3, ""),
        ];
        let check = async |(number, (first, spec, cause, nodes, words)): (usize, (_, _, _, usize, &str))| {
            let found = stall(&scope, &format!("case-{number}"), first, spec, cause).await;
            assert_eq!((found.count, found.nodes.len()), (nodes, nodes), "{found:?}");
            assert_eq!(found.container.is_some(), cause == Cause::CrashLoop);
            assert!(found.detail.as_deref().unwrap_or_default().contains(words), "{found:?}");
        };
        futures::future::join_all(cases.into_iter().enumerate().map(check)).await;

        // The simulated kubelet reads no ConfigMap, so this is a real one's report.
        let pod = until_stalled(&scope, "case-0", Cause::ImagePull).await.pod.unwrap();
        let waiting =
            json!({ "reason": "CreateContainerConfigError", "message": "configmap \"settings\" not found" });
        let status = json!({ "name": "main", "image": "agent", "imageID": "", "ready": false, "restartCount": 0, "state": { "waiting": waiting } });
        scope.report(&pod, json!({ "containerStatuses": [status] })).await;
        assert_eq!(
            json!(until_stalled(&scope, "case-0", Cause::MissingConfig).await.detail),
            waiting["message"]
        );

        let pod = until_stalled(&scope, "case-2", Cause::Probe).await.pod.unwrap();
        scope
            .kubectl(
                &format!(r#"patch pod {pod} -p {{"metadata":{{"finalizers":["example.com/hold"]}}}}"#),
                "",
            )
            .await;
        scope.kubectl(&format!("delete pod {pod} --wait=false --grace-period=1"), "").await;
        assert_eq!(until_stalled(&scope, "case-2", Cause::Terminating).await.pod, Some(pod));

        scope.forbid_pods().await;
        scope.kubectl("create deployment web --image=agent:1", "").await;
        let refused = scope
            .until_rollout(Deployment, "web", |rollout| !rollout.stalls.is_empty())
            .await
            .stalls
            .remove(0);
        assert!(refused.cause == Cause::Refused && refused.detail.unwrap().contains("quota"));
    });
}

#[test]
fn a_stateful_sets_old_pods_do_not_count_as_refused() {
    in_namespace("refused-replica", async |scope| {
        let mut store = workload("StatefulSet", "store", json!({}));
        store["spec"]["replicas"] = 2.into();
        scope.put(&store).await;
        scope.until_ready("statefulset/store").await;
        scope.forbid_pods().await;
        let mut spec = new_container(json!({ "image": "agent:2" }));
        spec["replicas"] = 3.into();
        scope.patch("statefulset/store", json!({ "spec": spec })).await;
        let is_refused = |rollout: &Rollout| rollout.counts.updated == 0 && !rollout.stalls.is_empty();
        let stalls = scope.until_rollout(StatefulSet, "store", is_refused).await.stalls;
        assert_eq!(
            Vec::from_iter(stalls.iter().map(|stall| (stall.cause, stall.count))),
            [(Cause::Refused, 1)]
        );
    });
}

#[test]
fn a_dead_node_holds_the_only_slot() {
    with_nodes("dead-node", async |scope| {
        scope.create(&[workload("DaemonSet", "agent", json!({}))], "daemonset/agent").await;
        scope.set_ready("worker-2", false).await;
        let pod = scope
            .kubectl(
                "get pods --field-selector=spec.nodeName=worker-2 -o jsonpath={.items[0].metadata.name}",
                "",
            )
            .await;
        scope.make_unready(&pod).await;
        scope.kubectl("set image daemonset/agent main=agent:2", "").await;
        assert_eq!(until_stalled(&scope, "agent", Cause::DeadNode).await.nodes, ["worker-2"]);
        let is_stuck =
            |rollout: &Rollout| rollout.status == RolloutStatus::Updating { updated: 0, desired: 2 };
        assert_eq!(scope.until_rollout(DaemonSet, "agent", is_stuck).await.budget.unwrap().used, 1);
        scope.set_ready("worker-2", true).await;
        scope.until_ready("daemonset/agent").await;
    });
}

#[test]
fn a_surge_is_not_blamed_for_a_port_that_another_daemon_set_holds() {
    in_namespace("foreign-port", async |scope| {
        let port = json!({ "image": "agent:1", "ports": [{ "containerPort": 7171, "hostPort": 7171 }] });
        scope.put(&workload("DaemonSet", "holder", container(port.clone()))).await;
        scope.until_ready("daemonset/holder").await;
        let mut spec = new_container(port);
        spec["updateStrategy"] = json!({ "rollingUpdate": { "maxSurge": 1, "maxUnavailable": 0 } });
        let stall = stall(&scope, "surging", json!({}), spec, Cause::PortTaken).await;
        assert!(!stall.placement.unwrap().fixes.contains(&Fix::StopSurge));
        assert!(stall.suggests_roll_back);
    });
}
