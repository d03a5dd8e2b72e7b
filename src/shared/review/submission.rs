//! Where one change stands on its way from plan to results.

use leptos::{prelude::*, task::spawn_local};
use rollcall_model::{
    change::{Applied, Change, Outcome, Plan},
    problem::Refusal,
    rollout::Note,
};

use super::api;
use crate::routes::use_cluster;

#[derive(Clone, Default)]
enum Stage {
    #[default]
    Drafting,
    Refused(Refusal),
    Planned(Box<(Change, Note, Plan)>),
    Applied(Vec<Applied>),
}

#[derive(Clone, Copy)]
pub struct Submission {
    cluster: StoredValue<String>,
    stage: RwSignal<Stage>,
    pub note: RwSignal<Note>,
    /// The note of the latest request for a plan.
    asked: StoredValue<Note>,
    busy: RwSignal<bool>,
    applying: RwSignal<bool>,
    /// Counts requests, so that the answer to one that has been overtaken is dropped.
    latest: StoredValue<u32>,
}

impl Submission {
    pub fn new() -> Self {
        let cluster = StoredValue::new(use_cluster());
        Self {
            cluster,
            stage: RwSignal::default(),
            note: RwSignal::default(),
            asked: StoredValue::default(),
            busy: RwSignal::default(),
            applying: RwSignal::default(),
            latest: StoredValue::default(),
        }
    }

    /// Does nothing while a change is being applied: its results must not be lost.
    pub fn review(self, change: Change) {
        if self.applying.get_untracked() {
            return;
        }
        self.busy.set(true);
        self.plan_with_note(change);
    }

    /// Brings the plan up to date with the note. The old plan can be applied meanwhile, if only the cause differs.
    pub fn refresh(self) {
        if let (Stage::Planned(planned), false) = (self.stage.get_untracked(), self.busy.get_untracked())
            && *self.asked.read_value() != self.sound_note()
        {
            self.plan_with_note(planned.0);
        }
    }

    fn plan_with_note(self, change: Change) {
        let note = self.sound_note();
        self.asked.set_value(note.clone());
        let planning = api::plan(
            self.cluster.get_value(),
            Change::Noted { change: change.clone().into(), note: note.clone() },
        );
        self.advance(
            async move { planning.await.map(|plan| Stage::Planned(Box::new((change, note, plan)))) },
        );
    }

    /// A flawed guard is left out, so that there still is a plan to correct it in.
    fn sound_note(self) -> Note {
        let note = self.note.get_untracked();
        Note { guard: note.guard.filter(|guard| guard.check().is_ok()), ..note }
    }

    /// Whether the plan is for the guard and the restarts that the note asks for.
    pub fn is_current(self) -> bool {
        matches!(&*self.stage.read(), Stage::Planned(planned) if (!planned.2.asks.guard || planned.1.guard == self.note.read().guard) && planned.1.restarts == self.note.read().restarts)
    }

    /// Plans and applies in one go, for a change that can do no harm.
    pub fn perform(self, change: Change) {
        let cluster = self.cluster.get_value();
        self.busy.set(true);
        self.advance(async move {
            let plan = api::plan(cluster.clone(), change.clone()).await?;
            api::apply(cluster, change, plan.pin).await.map(Stage::Applied)
        });
    }

    /// Applies exactly the change that was planned.
    pub fn apply(self) {
        if let (Stage::Planned(planned), false) = (self.stage.get_untracked(), self.busy.get_untracked()) {
            let (change, note, plan) = *planned;
            let note = Note { cause: self.note.read_untracked().cause.clone(), ..note };
            let applying =
                api::apply(self.cluster.get_value(), Change::Noted { change: change.into(), note }, plan.pin);
            self.busy.set(true);
            self.applying.set(true);
            self.advance(async move { applying.await.map(Stage::Applied) });
        }
    }

    pub fn reset(self) {
        self.note.update(|note| (note.restarts, note.reveal) = Default::default());
        self.latest.update_value(|latest| *latest += 1);
        self.busy.set(false);
        self.stage.set(Stage::Drafting);
    }

    pub fn is_busy(self) -> bool {
        self.busy.get()
    }

    pub fn is_applying(self) -> bool {
        self.applying.get()
    }

    pub fn is_drafting(self) -> bool {
        matches!(*self.stage.read(), Stage::Drafting | Stage::Refused(_))
    }

    pub fn refusal(self) -> Refusal {
        if let Stage::Refused(refusal) = &*self.stage.read() { refusal.clone() } else { Vec::new() }
    }

    pub fn plan(self) -> Option<Plan> {
        if let Stage::Planned(planned) = &*self.stage.read() { Some(planned.2.clone()) } else { None }
    }

    pub fn results(self) -> Option<Vec<Applied>> {
        if let Stage::Applied(results) = &*self.stage.read() { Some(results.clone()) } else { None }
    }

    pub fn is_done(self) -> bool {
        self.results().is_some_and(|results| Applied::all_done(&results))
    }

    /// Why it was refused, or why its objects failed.
    pub fn failures(self) -> Refusal {
        let causes = self.results().into_iter().flatten().flat_map(|result| match result.outcome {
            Outcome::Failed(causes) | Outcome::Unknown(causes) => causes,
            Outcome::Done | Outcome::NotTried => Vec::new(),
        });
        self.refusal().into_iter().chain(causes).collect()
    }

    fn advance(self, request: impl Future<Output = Result<Stage, Refusal>> + 'static) {
        self.latest.update_value(|latest| *latest += 1);
        let this = self.latest.get_value();
        spawn_local(async move {
            let stage = request.await.unwrap_or_else(Stage::Refused);
            if self.latest.try_get_value() == Some(this) {
                // A restart that is refused could not be unticked, with no plan to show it in.
                if matches!(stage, Stage::Refused(_)) {
                    self.note.write().restarts.clear();
                }
                self.stage.set(stage);
                self.busy.set(false);
                self.applying.set(false);
            }
        });
    }
}
