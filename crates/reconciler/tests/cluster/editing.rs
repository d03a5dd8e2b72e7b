//! An edit is pinned to the object and the fields that it was made from.

use rollcall_model::{
    api::{Problem, Target},
    change::{Action, Applied, Change, Edit, Impact, Namespace},
    document::authored,
};
use rollcall_reconciler::Caller;

use crate::support::{Scope, WORKERS, daemon_set, in_namespace, lines_and_problems};

const IMAGE: &str = "/spec/template/spec/containers/0/image";

async fn opened(scope: &Scope) -> Edit {
    scope.roll_out("agent").await;
    scope.cluster.open(&Caller::Local, &scope.id("agent")).await.unwrap()
}

fn edited(edit: &Edit, from: &str, to: &str) -> Change {
    assert!(edit.yaml.contains(from), "{}", edit.yaml);
    Change::Manifest {
        text: edit.yaml.replacen(from, to, 1),
        namespace: Namespace::OfContext,
        edit: Some(edit.clone()),
    }
}

#[test]
fn saving_untouched_text_writes_nothing() {
    in_namespace("untouched", async |scope| {
        let edit = opened(&scope).await;
        let before = scope.get("daemonset/agent").await;
        // The API server puts a removed default back.
        for change in [edited(&edit, "kind", "kind"), edited(&edit, "      dnsPolicy: ClusterFirst\n", "")] {
            let plan = scope.plan(&change).await.unwrap();
            assert_eq!((plan.objects[0].action, plan.commands.len()), (Action::Unchanged, 0));
            scope.plan_and_apply(&change).await;
        }
        assert_eq!(scope.get("daemonset/agent").await, before);
    });
}

#[test]
fn status_updates_and_other_fields_are_no_conflict() {
    in_namespace("no-conflict", async |scope| {
        let change = edited(&opened(&scope).await, "agent:1", "agent:2");
        scope.kubectl("label daemonset/agent before=plan", "").await;
        let plan = scope.plan(&change).await.unwrap();
        assert_eq!(plan.objects[0].impact, Some(Impact::RollsOut { pods: WORKERS as u64 }));
        // This also starts a rollout, whose status updates race with the apply.
        scope.kubectl("set env daemonset/agent AFTER=plan", "").await;
        assert!(Applied::all_done(&scope.apply(&change, &plan).await.unwrap()));

        let stored = scope.get("daemonset/agent").await;
        assert_eq!(stored.pointer(IMAGE).unwrap(), "agent:2");
        assert_eq!(stored["metadata"]["labels"]["before"], "plan");
        assert_eq!(stored["spec"]["template"]["spec"]["containers"][0]["env"][0]["name"], "AFTER");
    });
}

#[test]
fn an_edit_of_the_same_field_is_never_overwritten_unseen() {
    in_namespace("conflict", async |scope| {
        let edit = opened(&scope).await;
        let (change, file) =
            (edited(&edit, "agent:1", "agent:mine"), scope.change(&daemon_set("agent", "agent:mine", "")));
        let (plan, file_plan) = (scope.plan(&change).await.unwrap(), scope.plan(&file).await.unwrap());
        scope.kubectl("set image daemonset/agent main=agent:theirs", "").await;

        let line = edit.yaml.lines().position(|line| line.contains("image:")).unwrap() + 1;
        let conflict = Problem::Conflict {
            field: "spec.template.spec.containers[main].image".into(),
            theirs: "agent:theirs".into(),
        };
        assert_eq!(lines_and_problems(scope.apply(&change, &plan).await.unwrap_err()), [(line, conflict)]);
        assert_eq!(
            lines_and_problems(scope.apply(&file, &file_plan).await.unwrap_err()),
            [(0, Problem::PlanOutdated)]
        );
        assert_eq!(scope.get("daemonset/agent").await.pointer(IMAGE).unwrap(), "agent:theirs");

        scope.plan_and_apply(&edited(&Edit { overwrite: true, ..edit }, "agent:1", "agent:mine")).await;
        assert_eq!(scope.get("daemonset/agent").await.pointer(IMAGE).unwrap(), "agent:mine");
    });
}

#[test]
fn a_successor_of_the_same_name_is_left_alone() {
    in_namespace("successor", async |scope| {
        let change = edited(&opened(&scope).await, "agent:1", "agent:2");
        let plan = scope.plan(&change).await.unwrap();
        scope.kubectl("delete daemonset/agent --cascade=foreground", "").await;
        assert_eq!(scope.apply(&change, &plan).await.unwrap_err()[0].what, Problem::NotFound);
        scope.roll_out("agent").await;
        assert_eq!(scope.apply(&change, &plan).await.unwrap_err()[0].what, Problem::Replaced);
    });
}

#[test]
fn the_name_is_locked() {
    in_namespace("locked", async |scope| {
        let refusal =
            scope.plan(&edited(&opened(&scope).await, "name: agent", "name: other")).await.unwrap_err();
        assert_eq!(
            lines_and_problems(refusal),
            [(4, Problem::IdentityLocked { object: "DaemonSet locked/agent".into() })]
        );
    });
}

#[test]
fn the_kubectl_command_gives_the_planned_object() {
    in_namespace("edit-command", async |scope| {
        let change = edited(
            &opened(&scope).await,
            "image: agent:1",
            "image: agent:2\n          args: [\"it's $(false) \\\"\"]",
        );
        let plan = scope.plan(&change).await.unwrap();
        scope.run_commands(&plan).await;
        assert_eq!(authored(&scope.get("daemonset/agent").await), authored(&plan.objects[0].stored));
    });
}

#[test]
fn an_object_of_the_wrong_kind_is_not_said_to_be_missing() {
    in_namespace("wrong-kind", async |scope| {
        scope.roll_out("agent").await;
        let id = scope.id("agent");
        let wrong_kind = Problem::WrongKind { kind: "DaemonSet".into() };
        assert_eq!(scope.cluster.contents(&Caller::Local, &id, None).await.err(), Some(wrong_kind.clone()));

        let targets = vec![Target::of(&scope.get("daemonset/agent").await)];
        for change in [Change::DeletePods { targets: targets.clone() }, Change::DeleteNodes { targets }] {
            assert_eq!(lines_and_problems(scope.plan(&change).await.unwrap_err()), [(0, wrong_kind.clone())]);
        }
        assert_eq!(
            scope.cluster.open(&Caller::Local, &scope.id("missing")).await.err(),
            Some(Problem::NotFound)
        );
    });
}
