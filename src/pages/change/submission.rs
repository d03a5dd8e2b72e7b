//! Where one change stands on its way from plan to results.

use leptos::{prelude::*, task::spawn_local};
use rollcall_model::{
    change::{Applied, Change, Outcome, Plan},
    problem::Refusal,
};

use super::api;
use crate::pages::route::use_cluster;

#[derive(Clone, Default)]
enum Stage {
    #[default]
    Drafting,
    Refused(Refusal),
    Planned(Box<Change>, Plan),
    Applied(Vec<Applied>),
}

#[derive(Clone, Copy)]
pub struct Submission {
    cluster: StoredValue<String>,
    stage: RwSignal<Stage>,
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
        let planning = api::plan(self.cluster.get_value(), change.clone());
        self.advance(async move { planning.await.map(|plan| Stage::Planned(Box::new(change), plan)) });
    }

    /// Plans and applies in one go, for a change that can do no harm.
    pub fn perform(self, change: Change) {
        let cluster = self.cluster.get_value();
        self.advance(async move {
            let plan = api::plan(cluster.clone(), change.clone()).await?;
            api::apply(cluster, change, plan.pin).await.map(Stage::Applied)
        });
    }

    /// Applies exactly the change that was planned.
    pub fn apply(self) {
        if let (Stage::Planned(change, plan), false) = (self.stage.get_untracked(), self.busy.get_untracked())
        {
            let applying = api::apply(self.cluster.get_value(), *change, plan.pin);
            self.applying.set(true);
            self.advance(async move { applying.await.map(Stage::Applied) });
        }
    }

    pub fn reset(self) {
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
        if let Stage::Planned(_, plan) = &*self.stage.read() { Some(plan.clone()) } else { None }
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
        self.busy.set(true);
        spawn_local(async move {
            let stage = request.await.unwrap_or_else(Stage::Refused);
            if self.latest.try_get_value() == Some(this) {
                self.stage.set(stage);
                self.busy.set(false);
                self.applying.set(false);
            }
        });
    }
}
