//! Labels and annotations on several DaemonSets.

use rollcall_model::{
    api::Problem,
    change::{
        Change, Impact, Outcome,
        relabel::{CurrentMetadata, Level, Relabel},
    },
    document::authored,
};
use rollcall_reconciler::Caller;
use serde_json::{Value, json};

use crate::support::{Scope, WORKERS, daemon_set, in_namespace};

async fn survey(scope: &Scope, names: &[&str]) -> CurrentMetadata {
    let names: Vec<_> = names.iter().map(|name| scope.id(name)).collect();
    scope.cluster.survey(&Caller::Local, &names).await.unwrap()
}

#[test]
fn only_the_rows_that_were_touched_change_and_no_pod_does() {
    in_namespace("relabel", async |scope| {
        for (name, labels) in [("a", "team=x tier=1 old=y"), ("b", "team=x tier=2")] {
            scope.kubectl("apply -f -", &daemon_set(name, "agent:1", "")).await;
            scope.kubectl(&format!("label daemonset/{name} {labels}"), "").await;
        }
        let CurrentMetadata { targets, workload, .. } = survey(&scope, &["a", "b"]).await;
        assert_eq!(
            workload,
            json!({ "labels": { "old": null, "team": "x", "tier": null }, "annotations": {} })
        );
        let after = json!({ "labels": { "team": "y", "tier": null }, "annotations": { "note": "it's $(false)\n\"two\"" } });
        let change = Change::Relabel { targets, edit: Relabel::between(Level::Workload, &workload, &after) };

        let plan = scope.plan(&change).await.unwrap();
        scope.run_commands(&plan).await;
        for (planned, tier) in plan.objects.iter().zip(["1", "2"]) {
            let stored = scope.get(&format!("daemonset/{}", planned.id.name)).await;
            assert_eq!(authored(&stored), authored(&planned.stored));
            assert_eq!(stored["metadata"]["labels"], json!({ "team": "y", "tier": tier }));
            assert_eq!((planned.impact, &stored["metadata"]["generation"]), (None, &json!(1)));
        }
    });
}

#[test]
fn each_target_has_its_own_result() {
    in_namespace("relabel-results", async |scope| {
        scope.kubectl("create -f -", &daemon_set("gone", "agent:1", "")).await;
        scope
            .kubectl(
                "create -f -",
                &daemon_set("selected", "agent:1", "").replace("{app: selected}", "{tier: low}"),
            )
            .await;
        scope.roll_out("good").await;
        let CurrentMetadata { targets, .. } = survey(&scope, &["gone", "selected", "good"]).await;
        scope.kubectl("delete daemonset/gone", "").await;
        let edit = Relabel::between(Level::Pods, &Value::Null, &json!({ "labels": { "tier": "high" } }));
        let change = Change::Relabel { targets, edit };

        let plan = scope.plan(&change).await.unwrap();
        let foreseen: Vec<_> =
            plan.objects.iter().map(|object| (object.refusal.is_empty(), object.impact)).collect();
        assert_eq!(
            foreseen,
            [(false, None), (false, None), (true, Some(Impact::RollsOut { pods: WORKERS as u64 }))]
        );
        let outcomes: Vec<_> =
            scope.apply(&change, &plan).await.unwrap().into_iter().map(|result| result.outcome).collect();
        let [Outcome::Failed(gone), Outcome::Failed(selected), Outcome::Done] = &outcomes[..] else {
            panic!("{outcomes:?}")
        };
        assert_eq!(gone[0].what, Problem::NotFound);
        assert!(
            matches!(&selected[0].what, Problem::InvalidField { detail, .. } if detail.contains("selector"))
        );

        // The same patch by kubectl finds nothing left to do.
        scope.run_commands(&plan).await;
        let stored = scope.get("daemonset/good").await;
        assert_eq!(
            (authored(&stored), &stored["metadata"]["generation"]),
            (authored(&plan.objects[2].stored), &json!(2))
        );
    });
}
