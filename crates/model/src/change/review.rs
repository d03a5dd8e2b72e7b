//! The decisions of the page that reviews a plan: whether it may be applied, and how it is presented.

use super::{Action, Change, ObjectPlan, Plan, rollout::Note};
use crate::{
    api::{ObjectId, Warning},
    controller::drain::PodEviction,
};

/// A plan with more objects than this starts with most of its diffs folded.
const MAX_UNFOLDED_OBJECTS: usize = 2;

/// What the review has to show.
#[derive(Clone, Copy)]
pub enum ReviewState<'a> {
    /// A request is under way, so any plan on the screen may be about to be replaced.
    Waiting,
    NoPlan,
    /// `planned_for` is the note that was sent with the request for `plan`.
    Planned {
        plan: &'a Plan,
        planned_for: &'a Note,
    },
}

/// Why a plan cannot be applied yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ApplyBlocker {
    Waiting,
    NoPlan,
    /// The user has changed the guard or the restarts since the plan was made.
    PlanOutdated,
    /// A drain would evict a pod whose loss the user has not accepted.
    NeedsConsent,
    NothingToApply,
    /// The user has not typed what [`Plan::confirmation`] asks for.
    NotConfirmed,
}

/// What the button that applies a plan says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ApplyLabel<'a> {
    Create { kind: &'a str },
    Update { kind: &'a str },
    Delete { kind: &'a str },
    All,
}

/// Returns the first reason not to apply, or `None` if the plan may be applied. `note` is the note as the user has it
/// now, and `typed` is the text in the confirmation field.
pub fn apply_blocker(state: ReviewState<'_>, note: &Note, typed: &str) -> Option<ApplyBlocker> {
    let (plan, planned_for) = match state {
        ReviewState::Waiting => return Some(ApplyBlocker::Waiting),
        ReviewState::NoPlan => return Some(ApplyBlocker::NoPlan),
        ReviewState::Planned { plan, planned_for } => (plan, planned_for),
    };
    // The cause is not part of the pin, so a plan stays good while the cause is typed.
    let has_other_guard = plan.asks.guard && planned_for.guard != note.guard;
    if has_other_guard || planned_for.restarts != note.restarts {
        Some(ApplyBlocker::PlanOutdated)
    } else if plan.drain.as_ref().is_some_and(|drain| PodEviction::check_consent(&drain.pods).is_err()) {
        Some(ApplyBlocker::NeedsConsent)
    } else if !plan.changes_anything() {
        Some(ApplyBlocker::NothingToApply)
    } else if plan.confirmation().is_some_and(|expected| expected != typed.trim()) {
        Some(ApplyBlocker::NotConfirmed)
    } else {
        None
    }
}

/// Whether the change sends pods to a node whose agents are not ready, or cannot all be seen.
pub fn is_risky_uncordon(change: &Change, plan: &Plan) -> bool {
    let is_unsure = plan.forecast.as_ref().is_none_or(|forecast| forecast.is_partial);
    let has_warning =
        plan.warnings.iter().any(|warning| matches!(warning.what, Warning::AgentsNotReady { .. }));
    matches!(change, Change::Cordon { cordoned: false, .. })
        && plan.changes_anything()
        && (is_unsure || has_warning)
}

/// The existing object that the plan would update, although the user means to create `wanted`. Where `wanted` names no
/// namespace, the plan has put it in the default one.
pub fn taken_name(plan: &Plan, wanted: &ObjectId) -> Option<ObjectId> {
    let is_wanted = |id: &ObjectId| {
        (&id.kind, &id.name) == (&wanted.kind, &wanted.name)
            && (wanted.namespace.is_none() || id.namespace == wanted.namespace)
    };
    plan.objects
        .iter()
        .find(|object| object.action == Action::Update && is_wanted(&object.id))
        .map(|object| object.id.clone())
}

/// The button names the verb and the kind only if the plan changes a single object.
pub fn apply_label(plan: &Plan) -> ApplyLabel<'_> {
    let [object] = plan.objects.as_slice() else { return ApplyLabel::All };
    let kind = &object.id.kind;
    match object.action {
        Action::Create => ApplyLabel::Create { kind },
        Action::Update => ApplyLabel::Update { kind },
        Action::Delete => ApplyLabel::Delete { kind },
        Action::Unchanged => ApplyLabel::All,
    }
}

/// Whether the diff of `object` is open at first. A long plan opens only its updates, and not those of nodes, which
/// are all alike.
pub fn starts_unfolded(plan: &Plan, object: &ObjectPlan) -> bool {
    plan.objects.len() <= MAX_UNFOLDED_OBJECTS || (object.action == Action::Update && !object.id.is_node())
}
