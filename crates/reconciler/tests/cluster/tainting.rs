//! Taints, cordons and deletion of nodes, against kubectl.

use rollcall_model::{
    api::{Problem, Target},
    change::{Applied, Change, TaintEdit},
    object::taint::Taint,
};
use serde_json::json;

use crate::support::{Scope, lines_and_problems, with_nodes};

pub fn taint(targets: Vec<Target>, words: &str) -> Change {
    Change::Taint { targets, edit: TaintEdit::default().with_words(words, "NoSchedule").unwrap() }
}

async fn taints(scope: &Scope, node: &str) -> Vec<String> {
    Taint::of_node(&scope.get(&format!("node/{node}")).await).map(|taint| taint.to_string()).collect()
}

#[test]
fn taints_end_up_as_kubectl_and_the_shown_commands_leave_them() {
    with_nodes("taint-words", async |scope| {
        let (ours, shown) = (scope.node("worker-1").await, scope.node("worker-3").await);
        for words in [
            "team=db:NoSchedule",
            "team=db:NoExecute example.com/spot:PreferNoSchedule",
            "team=other:NoExecute-",
            "team:PreferNoSchedule",
            "team- gpu=1:NoSchedule",
            "gpu- example.com/spot:PreferNoSchedule-",
        ] {
            scope.plan_and_apply(&taint(vec![ours.clone()], words)).await;
            scope.kubectl(&format!("taint node worker-2 {words}"), "").await;
            scope.run_commands(&scope.plan(&taint(vec![shown.clone()], words)).await.unwrap()).await;
            let wanted = taints(&scope, "worker-2").await;
            assert_eq!(
                [taints(&scope, "worker-1").await, taints(&scope, "worker-3").await],
                [wanted.clone(), wanted],
                "{words}"
            );
        }
    });
}

#[test]
fn words_that_kubectl_refuses_are_refused() {
    with_nodes("taint-bad", async |scope| {
        scope.kubectl("taint node worker-1 a:NoSchedule", "").await;
        for words in [
            "a=b:Never",
            "a=b=c:NoExecute",
            "a_/b:NoExecute",
            "=b:NoExecute",
            "b:NoExecute b=c:NoExecute",
            "a- a:NoExecute",
            "a:No-",
            "a=b:",
        ] {
            let line: Vec<_> = ["taint", "node", "worker-1", "--dry-run=server"]
                .into_iter()
                .chain(words.split(' '))
                .collect();
            assert!(!scope.sandbox.kubectl(&line, b"").await.unwrap().status.success(), "{words}");
            assert!(TaintEdit::default().with_words(words, "NoSchedule").is_err(), "{words}");
        }
    });
}

#[test]
fn a_taint_is_replaced_only_on_request_and_one_node_holds_up_no_other() {
    with_nodes("taint-twice", async |scope| {
        scope.kubectl("taint node worker-1 team=db:NoSchedule", "").await;
        let targets = vec![scope.node("worker-1").await, scope.node("worker-2").await];
        let mut change = taint(targets, "team=web:NoSchedule");
        let plan = scope.plan(&change).await.unwrap();
        let exists = Problem::TaintExists { taint: "team=db:NoSchedule".into() };
        assert_eq!(lines_and_problems(plan.objects[0].refusal.clone()), [(0, exists)]);
        assert!(!Applied::all_done(&scope.apply(&change, &plan).await.unwrap()));
        assert_eq!(taints(&scope, "worker-1").await, ["team=db:NoSchedule"]);
        assert_eq!(taints(&scope, "worker-2").await, ["team=web:NoSchedule"]);

        if let Change::Taint { edit, .. } = &mut change {
            edit.overwrite = true;
        }
        scope.plan_and_apply(&change).await;
        assert_eq!(taints(&scope, "worker-1").await, ["team=web:NoSchedule"]);
    });
}

#[test]
fn concurrent_taints_are_all_kept_and_an_unseen_one_is_not_removed() {
    with_nodes("taint-race", async |scope| {
        let node = scope.node("worker-1").await;
        let changes: Vec<_> =
            (0..6).map(|number| taint(vec![node.clone()], &format!("own-{number}"))).collect();
        let removal = taint(vec![node], "theirs-");
        let plans =
            futures::future::join_all(changes.iter().chain([&removal]).map(|change| scope.plan(change)))
                .await;
        scope.kubectl("taint node worker-1 theirs:NoSchedule", "").await;
        let applies =
            changes.iter().zip(&plans).map(|(change, plan)| scope.apply(change, plan.as_ref().unwrap()));
        for results in futures::future::join_all(applies).await {
            assert!(Applied::all_done(&results.unwrap()));
        }
        let refusal = scope.apply(&removal, plans[6].as_ref().unwrap()).await.unwrap_err();
        assert_eq!(lines_and_problems(refusal), [(0, Problem::PlanOutdated)]);
        assert_eq!(taints(&scope, "worker-1").await.len(), 7);
    });
}

#[test]
fn nodes_are_cordoned_uncordoned_and_deleted_after_a_typed_confirmation() {
    with_nodes("cordon", async |scope| {
        let spare = ["spare-1", "spare-2"]
            .map(|name| json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": name } }));
        scope.create(&spare, "").await;
        let targets = vec![scope.node("spare-1").await, scope.node("spare-2").await];
        let cordons = "get nodes spare-1 spare-2 -o jsonpath={.items[*].spec.unschedulable}";
        let cordon = |cordoned| Change::Cordon { targets: targets.clone(), cordoned };
        scope.plan_and_apply(&cordon(true)).await;
        assert_eq!(scope.kubectl(cordons, "").await, "true true");
        assert!(!scope.plan(&cordon(true)).await.unwrap().changes_anything());
        scope.run_commands(&scope.plan(&cordon(false)).await.unwrap()).await;
        assert_eq!(scope.kubectl(cordons, "").await, "");

        let one = scope.plan(&Change::DeleteNodes { targets: targets[..1].into() }).await.unwrap();
        let both = Change::DeleteNodes { targets };
        assert_eq!(
            [one.confirmation(), scope.plan(&both).await.unwrap().confirmation()],
            [Some("spare-1".into()), Some("2".into())]
        );
        scope.plan_and_apply(&both).await;
        assert!(!scope.kubectl("get nodes -o name", "").await.contains("spare"));
    });
}
