//! Where one change stands on its way from plan to results.

use leptos::{prelude::*, task::spawn_local};
use rollcall_model::{
    api::Refusal,
    change::{
        Applied, Change, Outcome, Plan,
        review::{self, ApplyBlocker, ReviewState},
        rollout::Note,
    },
    object::guard::Settings,
};

use super::api;
use crate::{address::use_cluster, live::use_is_stale};

#[derive(Clone, Default)]
enum Stage {
    #[default]
    Drafting,
    Refused(Refusal),
    Planned(Box<Planned>),
    Applied(Vec<Applied>),
}

/// A plan, with the change and the note that it was made for.
#[derive(Clone)]
struct Planned {
    change: Change,
    note: Note,
    plan: Plan,
}

/// The request that the submission is waiting for.
#[derive(Clone, Copy, Default, PartialEq)]
enum Request {
    #[default]
    None,
    /// This request asks for a plan. A later request may overtake it.
    Plan,
    /// This request makes a change that needs no review. A later request may overtake it.
    Perform,
    /// This request applies a reviewed plan. Its results must be shown, so no new plan may overtake it.
    Apply,
}

#[derive(Clone, Copy)]
pub struct Submission {
    cluster: StoredValue<String>,
    stage: RwSignal<Stage>,
    pub note: RwSignal<Note>,
    /// The note of the latest request for a plan.
    requested_note: StoredValue<Note>,
    request: RwSignal<Request>,
    /// Counts requests, so that the answer to one that has been overtaken is dropped.
    request_count: StoredValue<u32>,
    reconnected: Trigger,
}

impl Submission {
    pub fn new() -> Self {
        let cluster = StoredValue::new(use_cluster());
        let submission = Self {
            cluster,
            stage: RwSignal::default(),
            note: RwSignal::default(),
            requested_note: StoredValue::default(),
            request: RwSignal::default(),
            request_count: StoredValue::default(),
            reconnected: Trigger::new(),
        };
        let is_stale = use_is_stale();
        let on_connection = move |is_stale: &bool, _: Option<&bool>, _| {
            if !is_stale {
                submission.forget_lost_connection();
            }
        };
        Effect::watch(move || is_stale.get(), on_connection, false);
        submission
    }

    fn forget_lost_connection(self) {
        let refusal = untrack(|| self.refusal());
        if refusal.iter().any(|finding| finding.what.is_lost_connection()) {
            self.stage.set(Stage::Drafting);
            self.reconnected.notify();
        }
    }

    /// Runs `action` when an outage has ended, and the refusal that it caused has been dropped.
    pub fn on_reconnected(self, action: impl Fn() + 'static) {
        Effect::watch(move || self.reconnected.track(), move |(), _, _| untrack(&action), false);
    }

    /// Drops the errors of the input as it was, and a plan of it that is still on its way.
    pub fn input_changed(self) {
        let is_outdated = untrack(|| match self.request.get() {
            Request::None => !self.failures().is_empty(),
            Request::Plan => self.is_drafting(),
            Request::Perform | Request::Apply => false,
        });
        if is_outdated {
            self.reset();
        }
    }

    /// Whether a cause or a guard's setting has been typed, and not applied yet.
    pub(super) fn has_unsaved_note(self) -> bool {
        let note = self.note.read();
        let has_settings = note.guard.as_ref().is_some_and(|guard| *guard != Settings::usual(guard.once));
        (has_settings || !note.cause.trim().is_empty()) && self.results().is_none()
    }

    /// Asks for a plan. This does nothing while a change is being applied, because those results must not be lost.
    pub fn review(self, change: Change) {
        if self.request.get_untracked() == Request::Apply {
            return;
        }
        self.request.set(Request::Plan);
        self.plan_with_note(change);
    }

    /// Brings the plan up to date with the note. The old plan can be applied meanwhile, if only the cause differs.
    pub fn refresh(self) {
        if let Some(planned) = self.settled_plan()
            && *self.requested_note.read_value() != self.valid_note()
        {
            self.plan_with_note(planned.change);
        }
    }

    /// The plan that is shown, unless a request is under way that may replace it.
    fn settled_plan(self) -> Option<Planned> {
        match self.stage.get_untracked() {
            Stage::Planned(planned) if self.request.get_untracked() == Request::None => Some(*planned),
            _ => None,
        }
    }

    fn plan_with_note(self, change: Change) {
        let note = self.valid_note();
        self.requested_note.set_value(note.clone());
        let planning = api::plan(
            self.cluster.get_value(),
            Change::Noted { change: change.clone().into(), note: note.clone() },
        );
        self.send(async move {
            planning.await.map(|plan| Stage::Planned(Box::new(Planned { change, note, plan })))
        });
    }

    /// The note without invalid guard settings. They would fail the plan, and the fields that correct them are part
    /// of it.
    fn valid_note(self) -> Note {
        let note = self.note.get_untracked();
        Note { guard: note.guard.filter(|guard| guard.check().is_ok()), ..note }
    }

    /// Why the plan cannot be applied now. `typed` is the text in the confirmation field.
    pub fn apply_blocker(self, typed: &str) -> Option<ApplyBlocker> {
        let stage = self.stage.read();
        let state = match &*stage {
            _ if self.is_busy() => ReviewState::Waiting,
            Stage::Planned(planned) => {
                ReviewState::Planned { plan: &planned.plan, planned_for: &planned.note }
            }
            _ => ReviewState::NoPlan,
        };
        review::apply_blocker(state, &self.note.read(), typed)
    }

    /// Plans and applies in one go, for a change that can do no harm.
    pub fn perform(self, change: Change) {
        self.perform_unless(change, |_, _| false);
    }

    /// Does the same as [`Self::perform`], unless the plan `needs_review`. Then it stops at the plan.
    pub fn perform_unless(self, change: Change, needs_review: fn(&Change, &Plan) -> bool) {
        let cluster = self.cluster.get_value();
        self.request.set(Request::Perform);
        self.send(async move {
            let plan = api::plan(cluster.clone(), change.clone()).await?;
            if needs_review(&change, &plan) {
                return Ok(Stage::Planned(Box::new(Planned { change, note: Note::default(), plan })));
            }
            api::apply(cluster, change, plan.pin).await.map(Stage::Applied)
        });
    }

    /// Applies exactly the change that was planned.
    pub fn apply(self) {
        if let Some(planned) = self.settled_plan() {
            let Planned { change, note, plan } = planned;
            let note = Note { cause: self.note.read_untracked().cause.clone(), ..note };
            let applying =
                api::apply(self.cluster.get_value(), Change::Noted { change: change.into(), note }, plan.pin);
            self.request.set(Request::Apply);
            self.send(async move { applying.await.map(Stage::Applied) });
        }
    }

    pub fn reset(self) {
        self.note.update(|note| {
            note.restarts.clear();
            note.reveal = false;
        });
        self.request_count.update_value(|request_count| *request_count += 1);
        self.request.set(Request::None);
        self.stage.set(Stage::Drafting);
    }

    pub fn is_busy(self) -> bool {
        self.request.get() != Request::None
    }

    pub fn is_applying(self) -> bool {
        self.request.get() == Request::Apply
    }

    pub fn is_drafting(self) -> bool {
        matches!(*self.stage.read(), Stage::Drafting | Stage::Refused(_))
    }

    pub fn refusal(self) -> Refusal {
        if let Stage::Refused(refusal) = &*self.stage.read() { refusal.clone() } else { Vec::new() }
    }

    pub fn plan(self) -> Option<Plan> {
        if let Stage::Planned(planned) = &*self.stage.read() { Some(planned.plan.clone()) } else { None }
    }

    pub fn results(self) -> Option<Vec<Applied>> {
        if let Stage::Applied(results) = &*self.stage.read() { Some(results.clone()) } else { None }
    }

    pub fn is_done(self) -> bool {
        self.results().is_some_and(|results| Applied::all_done(&results))
    }

    /// Runs `action` whenever a change has been applied without a failure.
    pub fn on_done(self, action: impl Fn() + 'static) {
        Effect::new(move || {
            if self.is_done() {
                action();
            }
        });
    }

    /// Whether the change was refused because somebody else has changed the same field.
    pub fn has_conflict(self) -> bool {
        self.refusal().iter().any(|finding| finding.what.is_conflict())
    }

    /// Why the change was refused, or why its objects failed.
    pub fn failures(self) -> Refusal {
        let causes = self.results().into_iter().flatten().flat_map(|result| match result.outcome {
            Outcome::Failed(causes) | Outcome::Unknown(causes) => causes,
            Outcome::Done | Outcome::NotTried => Vec::new(),
        });
        self.refusal().into_iter().chain(causes).collect()
    }

    fn send(self, request: impl Future<Output = Result<Stage, Refusal>> + 'static) {
        self.request_count.update_value(|request_count| *request_count += 1);
        let number = self.request_count.get_value();
        spawn_local(async move {
            let stage = request.await.unwrap_or_else(Stage::Refused);
            if self.request_count.try_get_value() == Some(number) {
                // The restarts are ticked in the plan. Without a plan, the user could not untick one that was
                // refused.
                if matches!(stage, Stage::Refused(_)) {
                    self.note.write().restarts.clear();
                }
                self.stage.set(stage);
                self.request.set(Request::None);
            }
        });
    }
}
