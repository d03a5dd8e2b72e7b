//! When a plan may be applied, and how its review presents it.
#![cfg(test)]

use rollcall_model::{
    api::{Name, ObjectId, Problem, Target},
    change::{
        Action, Impact, NoteOptions, ObjectPlan, Plan,
        review::{ApplyBlocker, ApplyLabel, ReviewState, apply_blocker, apply_label, starts_unfolded},
        rollout::Note,
    },
    controller::drain::{EvictionVerdict, PodEviction, Preview},
    object::guard::Settings,
};
use serde_json::{Value, json};

fn object(kind: &str, action: Action) -> ObjectPlan {
    let api_version = if kind == "Node" { "v1" } else { "apps/v1" };
    let id =
        ObjectId::of(&json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": "agent" } }));
    ObjectPlan { id, action, diff: Vec::new(), impact: None, refusal: Vec::new(), stored: Value::Null }
}

fn plan(objects: impl Into<Vec<ObjectPlan>>) -> Plan {
    Plan { objects: objects.into(), ..Plan::default() }
}

/// The drain of a node that is cordoned already, and has one pod.
fn drain(verdict: EvictionVerdict) -> Plan {
    let pod = PodEviction {
        pod: Name::default(),
        uid: "uid".into(),
        node: "agent".into(),
        fate: verdict,
        losses: Vec::new(),
    };
    Plan { drain: Some(Preview::of(vec![pod])), ..plan([object("Node", Action::Unchanged)]) }
}

#[test]
fn nothing_is_applied_without_a_settled_plan() {
    assert_eq!(apply_blocker(ReviewState::Waiting, &Note::default(), ""), Some(ApplyBlocker::Waiting));
    assert_eq!(apply_blocker(ReviewState::NoPlan, &Note::default(), ""), Some(ApplyBlocker::NoPlan));
}

#[test]
fn a_plan_is_blocked_until_it_changes_something_and_its_harm_is_accepted() {
    let deletion =
        ObjectPlan { impact: Some(Impact::DeletesPods { pods: 3 }), ..object("DaemonSet", Action::Delete) };
    let refused = ObjectPlan { refusal: vec![Problem::ReadOnly.into()], ..object("Node", Action::Update) };
    let two_nodes = plan([object("Node", Action::Delete), object("Node", Action::Delete)]);
    for (case, plan, typed, expected) in [
        ("an update", plan([object("DaemonSet", Action::Update)]), "", None),
        ("no change", plan([object("DaemonSet", Action::Unchanged)]), "", Some(ApplyBlocker::NothingToApply)),
        ("only a refused object", plan([refused]), "", Some(ApplyBlocker::NothingToApply)),
        ("an eviction", drain(EvictionVerdict::Evict), "", None),
        (
            "an eviction that loses data",
            drain(EvictionVerdict::NeedsConsent),
            "",
            Some(ApplyBlocker::NeedsConsent),
        ),
        ("a deletion", plan([deletion.clone()]), "", Some(ApplyBlocker::NotConfirmed)),
        ("a deletion, mistyped", plan([deletion.clone()]), "agen", Some(ApplyBlocker::NotConfirmed)),
        ("a deletion, confirmed", plan([deletion]), " agent ", None),
        ("two nodes, by name", two_nodes.clone(), "agent", Some(ApplyBlocker::NotConfirmed)),
        ("two nodes, by number", two_nodes, "2", None),
    ] {
        let note = Note::default();
        let state = ReviewState::Planned { plan: &plan, planned_for: &note };
        assert_eq!(apply_blocker(state, &note, typed), expected, "{case}");
    }
}

#[test]
fn a_plan_is_outdated_by_another_guard_or_other_restarts_and_not_by_its_cause() {
    let unguardable = plan([object("Deployment", Action::Update)]);
    let asks = NoteOptions { guard: true, ..NoteOptions::default() };
    let guardable = Plan { asks, ..plan([object("DaemonSet", Action::Update)]) };
    let with_cause = Note { cause: "new image".into(), ..Note::default() };
    let with_guard = Note { guard: Some(Settings::usual(true)), ..Note::default() };
    let with_restart = Note { restarts: vec![(Target::node("agent", "uid"), 0)], ..Note::default() };
    for (case, plan, note, expected) in [
        ("a cause", &guardable, &with_cause, None),
        ("a guard", &guardable, &with_guard, Some(ApplyBlocker::PlanOutdated)),
        ("a guard that the plan cannot take", &unguardable, &with_guard, None),
        ("a restart", &unguardable, &with_restart, Some(ApplyBlocker::PlanOutdated)),
    ] {
        let earlier = ReviewState::Planned { plan, planned_for: &Note::default() };
        assert_eq!(apply_blocker(earlier, note, ""), expected, "{case}");
        assert_eq!(apply_blocker(ReviewState::Planned { plan, planned_for: note }, note, ""), None, "{case}");
    }
}

#[test]
fn the_button_names_the_verb_and_the_kind_of_a_single_change() {
    for (actions, expected) in [
        (&[Action::Create][..], ApplyLabel::Create { kind: "DaemonSet" }),
        (&[Action::Update], ApplyLabel::Update { kind: "DaemonSet" }),
        (&[Action::Delete], ApplyLabel::Delete { kind: "DaemonSet" }),
        (&[Action::Unchanged], ApplyLabel::All),
        (&[Action::Create, Action::Create], ApplyLabel::All),
        (&[], ApplyLabel::All),
    ] {
        let plan = plan(Vec::from_iter(actions.iter().map(|&action| object("DaemonSet", action))));
        assert_eq!(apply_label(&plan), expected, "{actions:?}");
    }
}

#[test]
fn a_long_plan_unfolds_only_its_updates_of_other_objects_than_nodes() {
    for (count, kind, action, expected) in [
        (2, "Node", Action::Update, true),
        (2, "DaemonSet", Action::Create, true),
        (3, "Node", Action::Update, false),
        (3, "DaemonSet", Action::Create, false),
        (3, "DaemonSet", Action::Update, true),
    ] {
        let plan = plan(vec![object(kind, action); count]);
        assert_eq!(starts_unfolded(&plan, &plan.objects[0]), expected, "{count} of {kind}, {action:?}");
    }
}
