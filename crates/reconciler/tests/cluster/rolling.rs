//! Set image, restart, history, undo, status and pause, against kubectl.

use rollcall_model::{
    api::{
        Problem, Warning,
        WorkloadKind::{self, DaemonSet, Deployment, StatefulSet},
        keys::CHANGE_CAUSE,
    },
    change::{
        Action, Change,
        rollout::{Note, Verb},
    },
    object::{RolloutStatus, guard::Settings},
    view::{Topic, diagnosis::Cause, history::History},
};
use rollcall_reconciler::Caller;
use serde_json::json;

use crate::support::{Scope, daemon_set, in_namespace, lines_and_problems, until_ok, workload};

const KINDS: [WorkloadKind; 3] = [DaemonSet, Deployment, StatefulSet];

pub fn image(container: &str, image: &str) -> Verb {
    Verb::SetImage(vec![(container.into(), image.into())])
}

pub fn noted(change: Change, cause: &str, guard: Option<Settings>) -> Change {
    Change::Noted { change: change.into(), note: Note { cause: cause.into(), guard, ..Note::default() } }
}

async fn their_history(scope: &Scope, object: &str) -> Vec<String> {
    let printed = scope.kubectl(&format!("rollout history {object}"), "").await;
    printed.trim().lines().skip(2).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

async fn until_history_agrees(scope: &Scope, kind: WorkloadKind, name: &str) -> Vec<String> {
    let theirs = their_history(scope, &format!("{}/{name}", kind.name())).await;
    until_ok(async || {
        let history: History = serde_json::from_value(
            scope.cluster.view(&Caller::Local, &Topic::History(kind, scope.name(name)))["Ok"].take(),
        )
        .map_err(|error| error.to_string())?;
        let ours: Vec<_> = history
            .revisions
            .iter()
            .rev()
            .map(|row| format!("{} {}", row.number, row.cause.as_deref().unwrap_or("<none>")))
            .collect();
        let runs_latest = history
            .revisions
            .iter()
            .enumerate()
            .all(|(at, row)| row.is_current == (at == 0) && (row.pods > 0) == (at == 0));
        if ours == theirs && runs_latest { Ok(ours) } else { Err(format!("{history:?} against {theirs:?}")) }
    })
    .await
}

#[test]
fn each_verb_leaves_what_kubectl_leaves() {
    in_namespace("verbs", async |scope| {
        let compare = async |kind: WorkloadKind| {
            let names = ["ours", "theirs"].map(|side| format!("{side}-{}", kind.name().to_lowercase()));
            let [ours, theirs] = names.each_ref().map(|name| format!("{}/{name}", kind.name()));
            for (name, object) in names.iter().zip([&ours, &theirs]) {
                let mut first = workload(
                    kind.name(),
                    name,
                    json!({ "initContainers": [{ "name": "setup", "image": "setup:1" }] }),
                );
                first["metadata"]["annotations"][CHANGE_CAUSE] = "first".into();
                scope.kubectl("apply -f -", &first.to_string()).await;
                scope.until_ready(object).await;
            }
            for (verb, line) in [
                (image("main", "agent:2"), "set image {} main=agent:2"),
                (image("setup", "setup:2"), "set image {} setup=setup:2"),
                (image("*", "all:3"), "set image {} *=all:3"),
                (Verb::Undo(0), "rollout undo {}"),
                (Verb::Undo(1), "rollout undo {} --to-revision=1"),
                (Verb::Undo(6), "rollout undo {} --to-revision=6"),
                (Verb::Restart(1_800_000_000), "rollout restart {}"),
            ] {
                scope.plan_and_apply(&scope.verb(&ours, verb).await).await;
                scope.kubectl(&line.replace("{}", &theirs), "").await;
                let result = async |object: &str| {
                    scope.until_ready(object).await;
                    let stored = scope.get(object).await;
                    let annotations = stored["spec"]["template"]["metadata"]["annotations"]
                        .as_object()
                        .map(|all| Vec::from_iter(all.keys().cloned()));
                    json!([
                        stored["spec"]["template"]["spec"],
                        annotations,
                        stored["metadata"]["annotations"][CHANGE_CAUSE]
                    ])
                };
                assert_eq!(result(&ours).await, result(&theirs).await, "{theirs}: {line}");
            }
            assert_eq!(
                until_history_agrees(&scope, kind, &names[0]).await,
                their_history(&scope, &theirs).await
            );

            let refusal = async |verb| {
                lines_and_problems(scope.plan(&scope.verb(&ours, verb).await).await.unwrap_err()).remove(0).1
            };
            assert_eq!(refusal(Verb::Undo(1)).await, Problem::NoSuchRevision { number: 1 });
            assert_eq!(
                refusal(image("absent", "a")).await,
                Problem::NoSuchContainer { name: "absent".into() }
            );
            let lines = scope
                .cluster
                .compare(&Caller::Local, &kind.id(&scope.name(&names[0])), [2, 5])
                .await
                .unwrap();
            let changed = lines
                .iter()
                .map(|line| line.to_string().replace("- image", "image").replace(' ', ""))
                .filter(|line| line.starts_with(['+', '-']) && line.contains("setup:"));
            assert_eq!(Vec::from_iter(changed), ["-image:setup:1", "+image:setup:2"]);
        };
        futures::future::join_all(KINDS.map(compare)).await;
    });
}

#[test]
fn a_revision_gets_the_cause_that_was_given_and_never_the_last_one() {
    in_namespace("causes", async |scope| {
        let change = async |verb, cause| noted(scope.verb("daemonset/agent", verb).await, cause, None);
        scope
            .plan_and_apply(&noted(scope.change(&daemon_set("agent", "agent:1", "")), "created", None))
            .await;
        scope.until_ready("daemonset/agent").await;
        // The cause can be typed after the plan was made.
        let plan = scope.plan(&change(image("main", "agent:2"), "").await).await.unwrap();
        assert!(plan.asks.cause && plan.asks.guard);
        scope.apply(&change(image("main", "agent:2"), "it's $(new)").await, &plan).await.unwrap();
        scope.until_ready("daemonset/agent").await;
        scope.plan_and_apply(&noted(scope.change(&daemon_set("agent", "agent:3", "")), "", None)).await;
        scope.until_ready("daemonset/agent").await;
        scope
            .run_commands(&scope.plan(&change(image("main", "agent:4"), "by 'hand'").await).await.unwrap())
            .await;
        scope.until_ready("daemonset/agent").await;
        assert_eq!(
            until_history_agrees(&scope, DaemonSet, "agent").await,
            ["1 created", "2 it's $(new)", "3 <none>", "4 by 'hand'"]
        );

        let same = scope.plan(&change(image("main", "agent:4"), "nothing").await).await.unwrap();
        assert_eq!((same.objects[0].action, same.asks.cause), (Action::Unchanged, false));
    });
}

#[test]
fn the_status_is_the_one_that_kubectl_prints() {
    in_namespace("status", async |scope| {
        let unpullable =
            json!({ "template": { "spec": { "containers": [{ "name": "main", "image": "unpullable" }] } } });
        let with = |more: serde_json::Value| {
            let mut spec = unpullable.clone();
            json_patch::merge(&mut spec, &more);
            spec
        };
        let cases = [
            (DaemonSet, json!({}), RolloutStatus::Done, "successfully rolled out"),
            (
                DaemonSet,
                json!({ "template": { "spec": { "nodeSelector": { "hardware": "none" } } } }),
                RolloutStatus::Done,
                "successfully rolled out",
            ),
            (
                DaemonSet,
                unpullable.clone(),
                RolloutStatus::Updating { updated: 1, desired: 3 },
                "1 out of 3 new pods have been updated",
            ),
            (
                DaemonSet,
                json!({ "minReadySeconds": 3600 }),
                RolloutStatus::Unavailable { available: 0, desired: 3 },
                "0 of 3 updated pods are available",
            ),
            (
                Deployment,
                with(json!({ "replicas": 2 })),
                RolloutStatus::Updating { updated: 1, desired: 2 },
                "1 out of 2 new replicas have been updated",
            ),
            (
                Deployment,
                unpullable.clone(),
                RolloutStatus::Terminating { count: 1 },
                "1 old replicas are pending termination",
            ),
            (
                Deployment,
                with(json!({ "progressDeadlineSeconds": 1 })),
                RolloutStatus::Late,
                "exceeded its progress deadline",
            ),
            (
                StatefulSet,
                unpullable.clone(),
                RolloutStatus::Unready { count: 1 },
                "Waiting for 1 pods to be ready",
            ),
            (
                StatefulSet,
                with(json!({ "updateStrategy": { "rollingUpdate": { "partition": 1 } } })),
                RolloutStatus::Done,
                "roll out complete",
            ),
        ];
        let check = async |(number, (kind, spec, status, words)): (usize, (WorkloadKind, _, _, &str))| {
            let (name, object) = (format!("case-{number}"), format!("{}/case-{number}", kind.name()));
            scope.put(&workload(kind.name(), &name, json!({}))).await;
            scope.until_ready(&object).await;
            scope.patch(&object, json!({ "spec": spec })).await;
            until_ok(async || {
                let output = scope
                    .sandbox
                    .kubectl(&["-n", scope.namespace, "rollout", "status", "--watch=false", &object], b"")
                    .await
                    .unwrap();
                let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
                if printed.contains(words) { Ok(()) } else { Err(printed) }
            })
            .await;
            scope.until_rollout(kind, &name, |rollout| rollout.status == status).await;
        };
        futures::future::join_all(cases.into_iter().enumerate().map(check)).await;
    });
}

#[test]
fn a_rolling_update_is_paused_and_goes_on_with_its_own_budget() {
    in_namespace("pause", async |scope| {
        let mut agent = workload("DaemonSet", "agent", json!({}));
        agent["spec"]["updateStrategy"] =
            json!({ "type": "RollingUpdate", "rollingUpdate": { "maxUnavailable": "50%", "maxSurge": 0 } });
        scope.kubectl("apply -f -", &agent.to_string()).await;
        scope.until_ready("daemonset/agent").await;
        let act = async |verb| scope.plan_and_apply(&scope.verb("daemonset/agent", verb).await).await;
        act(image("main", "agent:unpullable")).await;
        let stuck = scope
            .until_rollout(DaemonSet, "agent", |rollout| {
                rollout.counts.updated == 2 && !rollout.stalls.is_empty()
            })
            .await;
        assert_eq!(
            json!([stuck.budget, stuck.seconds_left]),
            json!([{ "used": 2, "limit": 2, "is_surge": false }, null])
        );
        act(Verb::Pause).await;
        act(image("main", "agent:2")).await;
        let is_held = |cause, count| (cause, count) == (Cause::Paused, 3);
        scope
            .until_rollout(DaemonSet, "agent", |rollout| {
                rollout.is_paused && rollout.stalls.iter().any(|stall| is_held(stall.cause, stall.count))
            })
            .await;
        act(Verb::Resume).await;
        scope.until_ready("daemonset/agent").await;
        assert_eq!(
            scope.get("daemonset/agent").await["spec"]["updateStrategy"],
            agent["spec"]["updateStrategy"]
        );

        act(Verb::Guard(Some(Settings::usual(false)))).await;
        let again = scope.plan(&scope.change(&agent.to_string())).await.unwrap();
        assert!(again.warnings.iter().any(|warning| warning.what == Warning::GuardReleased));
    });
}

#[test]
fn a_guard_for_one_change_leaves_another_daemon_set_s_own_alone() {
    in_namespace("two-guards", async |scope| {
        scope.forbid_pods().await;
        let file =
            |tag: &str| format!("{}---\n{}", daemon_set("plain", tag, ""), daemon_set("guarded", tag, ""));
        scope.kubectl("apply -f -", &file("agent:1")).await;
        scope
            .plan_and_apply(&scope.verb("daemonset/guarded", Verb::Guard(Some(Settings::usual(false)))).await)
            .await;
        let plan = scope
            .plan(&noted(scope.change(&file("agent:2")), "", Some(Settings::usual(true))))
            .await
            .unwrap();
        let restores = plan
            .objects
            .iter()
            .map(|object| &object.stored["metadata"]["annotations"]["rollcall.internal/restore"]);
        assert_eq!(json!(Vec::from_iter(restores)), json!(["RollingUpdate", null]));
    });
}
