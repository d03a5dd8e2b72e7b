//! Explanations, their fixes, and the views of nodes and coverage.

use rollcall_model::{
    change::Fix,
    scheduling::Reason,
    view::{
        Topic,
        coverage::{Coverage, Row},
        explain::{Explanation, Group, NodeVerdict},
        nodes,
    },
};
use rollcall_reconciler::Caller;
use serde_json::{Value, json};

use crate::support::{Scope, container, eventually, until, with_nodes, workload};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

/// Waits until worker-1 is in a group that `check` accepts.
pub async fn group_of_worker(
    scope: &Scope,
    name: &str,
    check: impl Fn(&Group) -> bool,
) -> (Explanation, Group) {
    let own = |explanation: &Explanation| {
        let has_it = |group: &&Group| group.nodes.iter().any(|(node, _)| node == "worker-1");
        explanation.groups.iter().find(has_it).filter(|group| check(group)).cloned()
    };
    eventually("the worker is in such a group", async || {
        let explanation = scope.cluster.explain(&Caller::Local, &scope.name(name)).await.ok()?;
        own(&explanation).map(|group| (explanation, group))
    })
    .await
}

fn pod_rule(rule: &str, app: &str) -> Value {
    json!({ "affinity": { rule: { REQUIRED: [{ "labelSelector": { "matchLabels": { "app": app } }, "topologyKey": "kubernetes.io/hostname" }] } } })
}

#[test]
fn each_fix_gets_the_pod_onto_the_node() {
    with_nodes("fixes", async |scope| {
        let port = container(json!({ "ports": [{ "containerPort": 80, "hostPort": 80 }] }));
        let cpu = |cores: &str| container(json!({ "resources": { "limits": { "cpu": cores } } }));
        let mut tenant = workload("Pod", "tenant", cpu("7"));
        tenant["spec"]["containers"][0]["ports"] = port["containers"][0]["ports"].clone();
        tenant["spec"]["nodeName"] = "worker-1".into();
        scope.create(&[tenant], "pod/tenant").await;
        let terms = json!([{ "matchExpressions": [{ "key": "size", "operator": "Gt", "values": ["3"] }] }]);
        let cases = [
            (json!({ "nodeName": "worker-2" }), "other-node", "drop-node-name"),
            (json!({ "nodeSelector": { "rack": "7" } }), "selector", "drop-selector"),
            (json!({ "nodeSelector": { "rack": "7" } }), "selector", "label"),
            (
                json!({ "affinity": { "nodeAffinity": { REQUIRED: { "nodeSelectorTerms": terms } } } }),
                "affinity",
                "drop-affinity",
            ),
            (port, "port-taken", "drop-host-port"),
            (pod_rule("podAffinity", "nobody"), "no-neighbour", "drop-pod-affinity"),
            (pod_rule("podAntiAffinity", "tenant"), "shuns-neighbour", "drop-anti-affinity"),
            (cpu("1500m"), "no-room", "shrink"),
            (cpu("2"), "no-room", "preempt"),
            (json!({}), "taint", "tolerate"),
            (json!({}), "taint", "untaint"),
        ];
        for (spec, reason, wanted) in cases {
            if wanted == "tolerate" {
                scope.kubectl("taint node worker-1 team=db:NoSchedule", "").await;
                scope.until_cached().await;
            }
            scope.kubectl("create -f -", &workload("DaemonSet", wanted, spec).to_string()).await;
            let is_settled = |group: &Group| {
                group.account.standing != NodeVerdict::Missing
                    && json!(group.account.reasons)[0]["code"] == reason
            };
            let (explanation, group) = group_of_worker(&scope, wanted, is_settled).await;
            let fix = group.fixes.iter().find(|fix| json!(fix)["code"] == wanted).unwrap().clone();
            scope.plan_and_apply(&fix.change(explanation.daemon_set, group.targets().unwrap())).await;
            group_of_worker(&scope, wanted, |group| group.account.standing == NodeVerdict::Running).await;
        }
    });
}

#[test]
fn what_cannot_be_known_is_said_with_the_cluster_s_events() {
    with_nodes("unknown", async |scope| {
        let claim =
            json!({ "volumes": [{ "name": "data", "persistentVolumeClaim": { "claimName": "absent" } }] });
        scope.create(&[workload("DaemonSet", "claims", claim)], "").await;
        let says = |text: &'static str| {
            move |group: &Group| group.evidence.as_ref().is_some_and(|event| event.message.contains(text))
        };
        let (explanation, group) = group_of_worker(&scope, "claims", says("\"absent\" not found")).await;
        assert_eq!(
            json!([group.account, explanation.doubts]),
            json!([{ "standing": "pending", "reasons": [] }, ["volumes"]])
        );

        scope.forbid_pods().await;
        scope.create(&[workload("DaemonSet", "refused", json!({}))], "").await;
        assert_eq!(
            group_of_worker(&scope, "refused", says("quota")).await.1.account.standing,
            NodeVerdict::Missing
        );
    });
}

#[test]
fn coverage_and_a_node_s_page_put_gaps_first() {
    with_nodes("coverage", async |scope| {
        let mut everywhere =
            container(json!({ "resources": { "requests": { "cpu": "2", "memory": "1Gi" } } }));
        everywhere["tolerations"] = json!([{ "operator": "Exists" }]);
        let workers = json!({ "nodeSelector": { "node-role.kubernetes.io/worker": "" } });
        let all = [("a-all", everywhere), ("b-workers", workers), ("c-plain", json!({}))];
        scope
            .create(
                &all.map(|(name, spec)| workload("DaemonSet", name, spec)),
                "daemonset/a-all daemonset/b-workers daemonset/c-plain",
            )
            .await;

        let topic = Topic::Coverage { label: "node.kubernetes.io/instance-type".into(), page: 1 };
        let coverage = until::<Coverage>(scope.cluster, topic, |found| {
            found.as_ref().is_ok_and(|found| found.with_gaps == 1)
        })
        .await
        .unwrap();
        let cells = |row: &Row| {
            json!([row.name.name, Vec::from_iter(row.cells.iter().map(|cell| (cell.covered, cell.gaps)))])
        };
        assert_eq!(
            json!(coverage.groups),
            json!([[{ "Value": "gpu-xlarge" }, 1], [{ "Value": "large" }, 3], [{ "Value": "medium" }, 1]])
        );
        // The gap on the control plane is accepted by default.
        let wanted = json!([
            ["c-plain", [[0, 1], [3, 0], [0, 0]]],
            ["a-all", [[1, 0], [3, 0], [1, 0]]],
            ["b-workers", [[0, 0], [3, 0], [0, 0]]]
        ]);
        assert_eq!(coverage.page.rows.iter().map(cells).collect::<Value>(), wanted);

        let node =
            until::<nodes::Detail>(scope.cluster, Topic::Node("gpu-1".into()), Result::is_ok).await.unwrap();
        let verdicts =
            node.daemon_sets.iter().map(|(target, group)| (target.id.name.as_str(), group.account.standing));
        assert_eq!(
            Vec::from_iter(verdicts),
            [
                ("c-plain", NodeVerdict::Tainted),
                ("a-all", NodeVerdict::Running),
                ("b-workers", NodeVerdict::NotSelected)
            ]
        );
        let taint = "nvidia.com/gpu=true:NoSchedule".to_owned();
        assert_eq!(node.daemon_sets[0].1.account.reasons, [Reason::Taint { taint: taint.clone() }]);
        assert_eq!(node.daemon_sets[0].1.fixes[0], Fix::Tolerate { taint });
        let described =
            scope.kubectl("describe node gpu-1", "").await.split_whitespace().collect::<Vec<_>>().join(" ");
        for usage in &node.row.usage.unwrap()[..2] {
            let line = format!(
                "{} {} ({}%)",
                usage.resource,
                usage.requested.written(&usage.resource),
                usage.percent()
            );
            assert!(described.contains(&line), "{line} in {described}");
        }
    });
}

#[test]
fn no_fix_is_offered_that_cannot_work_or_would_overwrite_a_label() {
    with_nodes("no-fixes", async |scope| {
        let gpu = container(json!({ "resources": { "limits": { "nvidia.com/gpu": 1 } } }));
        let windows = json!({ "nodeSelector": { "kubernetes.io/os": "windows" } });
        scope
            .create(&[workload("DaemonSet", "gpu", gpu), workload("DaemonSet", "windows", windows)], "")
            .await;
        let fixes = async |name| group_of_worker(&scope, name, |_| true).await.1.fixes;
        assert_eq!(fixes("gpu").await, []);
        assert_eq!(fixes("windows").await, [Fix::DropSelector { key: "kubernetes.io/os".into() }]);
    });
}
