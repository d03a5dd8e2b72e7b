//! Drains, against `kubectl drain`.

use rollcall_model::{
    api::Problem,
    change::Change,
    controller::drain::{EvictionVerdict, Loss, Options, PodEviction},
    object::drain::{Drain, Progress, State},
    view::Topic,
};
use rollcall_reconciler::Caller;
use serde_json::{Value, json};

use crate::support::{Scope, TIMEOUT, lines_and_problems, until, with_nodes, workload};

const NODE: &str = "worker-1";
const EVERYTHING: [Loss; 2] = [Loss::EmptyDir, Loss::Pod];

fn pod(name: &str, metadata: Value) -> Value {
    let mut pod = workload("Pod", name, json!({ "nodeName": NODE }));
    json_patch::merge(&mut pod["metadata"], &metadata);
    pod
}

/// A Deployment whose pod cannot come back once the node is cordoned.
fn pinned(name: &str, mut spec: Value) -> Value {
    spec["nodeSelector"]["kubernetes.io/hostname"] = NODE.into();
    workload("Deployment", name, spec)
}

pub fn budget(name: &str, app: &str, mut spec: Value) -> Value {
    spec["selector"]["matchLabels"]["app"] = app.into();
    json!({ "apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": { "name": name }, "spec": spec })
}

pub async fn until_counted(scope: &Scope, budget: &str, healthy: usize) {
    let is_counted = |found: &Value| {
        found["status"]["observedGeneration"] == 1 && found["status"]["currentHealthy"] == healthy
    };
    scope.until_object(&format!("poddisruptionbudget/{budget}"), is_counted).await;
}

async fn drain(scope: &Scope, consent: &[Loss], timeout_seconds: u32) -> Change {
    Change::Drain {
        targets: vec![scope.node(NODE).await],
        options: Options { consent: consent.into(), timeout_seconds, ..Options::default() },
    }
}

async fn planned_evictions(scope: &Scope, consent: &[Loss]) -> Vec<PodEviction> {
    scope.plan(&drain(scope, consent, 0).await).await.unwrap().drain.unwrap().pods
}

async fn progress(scope: &Scope, check: impl Fn(&Drain) -> bool) -> Drain {
    let is_there =
        |drains: &Result<Vec<(String, Drain)>, _>| drains.iter().flatten().any(|(_, drain)| check(drain));
    until(scope.cluster, Topic::Drains(vec![NODE.into()]), is_there).await.unwrap().remove(0).1
}

async fn kubectl_dry_run(scope: &Scope, flags: &str) -> String {
    let line = format!("drain {NODE} --dry-run=server --ignore-daemonsets --timeout=3s {flags}");
    let output = scope.sandbox.kubectl(&line.split_whitespace().collect::<Vec<_>>(), b"").await.unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn verdicts_equal_those_of_kubectl_s_dry_run() {
    with_nodes("verdicts", async |scope| {
        let scratch = json!({ "volumes": [{ "name": "scratch", "emptyDir": {} }] });
        let crashing = json!({ "containers": [{ "name": "main", "image": "agent:crash" }] });
        let mut finished = pod("finished", json!({}));
        finished["spec"]["volumes"] = scratch["volumes"].clone();
        let objects = [
            workload("DaemonSet", "daemon", scratch.clone()),
            pinned("web", json!({})),
            pinned("cache", scratch),
            pinned("guarded", json!({})),
            pinned("doubly", json!({})),
            pinned("sick", crashing.clone()),
            pinned("freed", crashing),
            pod("bare", json!({})),
            pod("static", json!({ "annotations": { "kubernetes.io/config.mirror": "x" } })),
            finished,
            budget("strict", "guarded", json!({ "minAvailable": 1 })),
            budget("first", "doubly", json!({ "minAvailable": 0 })),
            budget("second", "doubly", json!({ "minAvailable": 0 })),
            budget("sick", "sick", json!({ "minAvailable": 1 })),
            budget(
                "freed",
                "freed",
                json!({ "minAvailable": 1, "unhealthyPodEvictionPolicy": "AlwaysAllow" }),
            ),
        ];
        scope
            .create(
                &objects,
                "daemonset/daemon deployment/web deployment/cache deployment/doubly pod/finished",
            )
            .await;
        scope
            .kubectl(r#"patch pod finished --subresource=status -p {"status":{"phase":"Succeeded"}}"#, "")
            .await;
        scope.kubectl(&format!("wait pods -l app!=finished --for=jsonpath={{.status.phase}}=Running --timeout={TIMEOUT:?}"), "").await;
        until_counted(&scope, "strict", 1).await;
        // The garbage collector deletes it at once, so a finalizer holds it.
        let owner = json!({ "apiVersion": "apps/v1", "kind": "DaemonSet", "name": "gone", "uid": "1", "controller": true });
        let orphan = pod("orphan", json!({ "ownerReferences": [owner], "finalizers": ["example.com/hold"] }));
        scope.kubectl("create -f -", &orphan.to_string()).await;

        for (consent, flags) in
            [(&[][..], ""), (&[Loss::Pod], "--force"), (&[Loss::EmptyDir], "--delete-emptydir-data")]
        {
            let printed = kubectl_dry_run(&scope, flags).await;
            for PodEviction { pod, fate, .. } in planned_evictions(&scope, consent).await {
                let is_refused = printed
                    .lines()
                    .any(|line| line.starts_with("cannot delete") && line.contains(&pod.to_string()));
                assert_eq!(
                    fate == EvictionVerdict::NeedsConsent,
                    is_refused,
                    "{pod} with {flags:?}:\n{printed}"
                );
            }
        }
        let (ours, printed) = (
            planned_evictions(&scope, &EVERYTHING).await,
            kubectl_dry_run(&scope, "--force --delete-emptydir-data").await,
        );
        for PodEviction { pod, fate, .. } in &ours {
            let says =
                |text: &str| printed.lines().any(|line| line.contains(&pod.name) && line.contains(text));
            let theirs = match () {
                () if says("violate the pod's disruption budget") => "blocked",
                () if says("more than one PodDisruptionBudget") => "several-budgets",
                () if says("evicting pod") => "evict",
                () if says("ignoring DaemonSet-managed") => "skip-daemon",
                () => "skip-mirror",
            };
            assert_eq!(json!(fate)["code"], theirs, "{pod}:\n{printed}");
        }
        let mut found: Vec<_> =
            ours.iter().map(|pod| (pod.pod.name.split('-').next().unwrap(), pod.fate.clone())).collect();
        found.retain(|(_, fate)| *fate != EvictionVerdict::Evict);
        let blocked = |budget: &str| EvictionVerdict::Blocked { budget: budget.into() };
        let several = EvictionVerdict::SeveralBudgets { budgets: "first, second".into() };
        let wanted = [
            ("doubly", several),
            ("sick", blocked("sick")),
            ("guarded", blocked("strict")),
            ("daemon", EvictionVerdict::SkipDaemon),
            ("static", EvictionVerdict::SkipMirror),
        ];
        assert_eq!((found, ours.len()), (wanted.into(), 11));
        scope.kubectl(r#"patch pod orphan --type=merge -p {"metadata":{"finalizers":null}}"#, "").await;
    });
}

#[test]
fn a_drain_needs_consent_for_the_very_pods_that_it_loses() {
    with_nodes("consent", async |scope| {
        scope.create(&[pod("bare", json!({}))], "pod/bare").await;
        let unasked = drain(&scope, &[Loss::EmptyDir], 0).await;
        let refusal = scope.apply(&unasked, &scope.plan(&unasked).await.unwrap()).await.unwrap_err();
        assert_eq!(lines_and_problems(refusal), [(0, Problem::NeedsConsent { pod: "consent/bare".into() })]);

        let agreed = drain(&scope, &EVERYTHING, 0).await;
        let plan = scope.plan(&agreed).await.unwrap();
        scope.create(&[pod("late", json!({}))], "pod/late").await;
        assert_eq!(
            lines_and_problems(scope.apply(&agreed, &plan).await.unwrap_err()),
            [(0, Problem::PlanOutdated)]
        );
        assert_eq!(scope.get(&format!("node/{NODE}")).await["spec"]["unschedulable"], Value::Null);

        scope.run_commands(&scope.plan(&agreed).await.unwrap()).await;
        assert_eq!(scope.kubectl("get pods -o name", "").await, "");
    });
}

#[test]
fn a_drain_is_done_only_when_the_pods_are_gone() {
    with_nodes("slow", async |scope| {
        let slow = pod("slow", json!({ "finalizers": ["example.com/hold"] }));
        scope
            .create(
                &[slow, pinned("web", json!({})), workload("DaemonSet", "daemon", json!({}))],
                "pod/slow deployment/web daemonset/daemon",
            )
            .await;
        scope.plan_and_apply(&drain(&scope, &EVERYTHING, 3).await).await;
        let ended = progress(&scope, |drain| !drain.state.is_active()).await;
        assert_eq!((ended.state, &ended.pods[0].0), (State::TimedOut, &scope.name("slow")));
        assert_ne!(ended.pods[0].1, Progress::Gone);

        let change = drain(&scope, &EVERYTHING, 0).await;
        scope.plan_and_apply(&change).await;
        let is_waiting =
            |drain: &Drain| drain.pods.first().is_some_and(|(_, step)| *step == Progress::Terminating);
        assert_eq!(progress(&scope, is_waiting).await.state, State::Running);
        let refusal = scope.apply(&change, &scope.plan(&change).await.unwrap()).await.unwrap_err();
        assert_eq!(lines_and_problems(refusal), [(0, Problem::AlreadyDraining { node: NODE.into() })]);
        scope.kubectl(r#"patch pod slow --type=merge -p {"metadata":{"finalizers":null}}"#, "").await;
        progress(&scope, |drain| drain.state == State::Done).await;
        let left = format!(
            "get pods --field-selector=spec.nodeName={NODE} -o jsonpath={{.items[*].metadata.labels.app}}"
        );
        assert_eq!(scope.kubectl(&left, "").await, "daemon");
    });
}

#[test]
fn a_budget_holds_a_drain_until_it_is_cancelled_or_the_budget_allows() {
    with_nodes("budget", async |scope| {
        let mut guarded = pinned("guarded", json!({}));
        guarded["spec"]["replicas"] = 2.into();
        scope
            .create(&[guarded, budget("one", "guarded", json!({ "minAvailable": 1 }))], "deployment/guarded")
            .await;
        until_counted(&scope, "one", 2).await;
        let verdicts: Vec<_> = planned_evictions(&scope, &[]).await.into_iter().map(|pod| pod.fate).collect();
        assert_eq!(verdicts, [EvictionVerdict::Queued { budget: "one".into() }, EvictionVerdict::Evict]);

        let change = drain(&scope, &[], 0).await;
        let is_held = |drain: &Drain| {
            let names_it = |step: &Progress| matches!(step, Progress::Held(Problem::Refused { detail }) if detail.contains("budget one"));
            drain.state == State::Running && drain.pods.iter().any(|(_, step)| names_it(step))
        };
        scope.plan_and_apply(&change).await;
        progress(&scope, |drain| {
            is_held(drain) && drain.pods.iter().any(|(_, step)| *step == Progress::Gone)
        })
        .await;
        scope.cluster.cancel_drains(&Caller::Local, &[scope.node(NODE).await]).await.unwrap();
        progress(&scope, |drain| drain.state == State::Cancelled).await;
        assert_eq!(scope.get(&format!("node/{NODE}")).await["spec"]["unschedulable"], true);

        scope.plan_and_apply(&change).await;
        progress(&scope, is_held).await;
        scope.kubectl("delete pdb one", "").await;
        assert_eq!(progress(&scope, |drain| !drain.state.is_active()).await.state, State::Done);
    });
}

#[test]
fn a_drain_without_the_right_to_evict_fails_and_says_so() {
    with_nodes("no-eviction", async |scope| {
        scope.create(&[pinned("web", json!({}))], "deployment/web").await;
        let cluster =
            Box::leak(Box::new(scope.as_user("--verb=get,list,watch,update --resource=nodes,pods").await));
        tokio::spawn(cluster.watch());
        let scope = Scope { cluster, ..scope };
        scope.plan_and_apply(&drain(&scope, &[], 0).await).await;
        let ended = progress(&scope, |drain| !drain.state.is_active()).await;
        assert_eq!(ended.state, State::Failed { cause: None });
        assert!(
            matches!(&ended.pods[0].1, Progress::Failed(Problem::Forbidden { detail }) if detail.contains("pods/eviction"))
        );
    });
}

#[test]
fn a_node_that_somebody_uncordons_is_drained_no_further() {
    with_nodes("uncordoned", async |scope| {
        let queued = workload("Pod", "queued", json!({ "nodeName": "worker-2" }));
        let objects =
            [pinned("guarded", json!({})), budget("all", "guarded", json!({ "minAvailable": 1 })), queued];
        scope.create(&objects, "deployment/guarded pod/queued").await;
        until_counted(&scope, "all", 1).await;
        let targets = vec![scope.node(NODE).await, scope.node("worker-2").await];
        scope
            .plan_and_apply(&Change::Drain {
                targets,
                options: Options { consent: EVERYTHING.into(), ..Options::default() },
            })
            .await;
        progress(&scope, |drain| !drain.pods.is_empty()).await;
        scope.kubectl(&format!("uncordon worker-2 {NODE}"), "").await;
        let both = Topic::Drains(vec![NODE.into(), "worker-2".into()]);
        _ = until::<Vec<(String, Drain)>>(scope.cluster, both, |drains| *drains == Ok(Vec::new())).await;
        assert!(scope.get("pod/queued").await["metadata"]["deletionTimestamp"].is_null());
    });
}

#[test]
fn the_report_of_an_earlier_drain_does_not_come_back_with_a_later_cordon() {
    with_nodes("old-report", async |scope| {
        let now = jiff::Timestamp::now().as_second();
        for (node, written) in [("node/worker-1", now - 3600), ("node/worker-2", now)] {
            let report = json!({ "format": 1, "run": "a", "state": { "code": "done" }, "since": written, "written": written, "valid_for": 30 });
            let annotations = json!({ "rollcall.internal/drain": report.to_string() });
            scope
                .patch(
                    node,
                    json!({ "metadata": { "annotations": annotations }, "spec": { "unschedulable": true } }),
                )
                .await;
            scope
                .until_object(node, |node| node["spec"]["taints"].to_string().contains("unschedulable"))
                .await;
        }
        scope.until_cached().await;
        let drains =
            scope.cluster.view(&Caller::Local, &Topic::Drains(vec!["worker-1".into(), "worker-2".into()]));
        assert_eq!((drains["Ok"].as_array().unwrap().len(), &drains["Ok"][0][0]), (1, &json!("worker-2")));
        scope.kubectl("annotate nodes worker-1 worker-2 rollcall.internal/drain-", "").await;
    });
}
