//! Where one change stands on its way from plan to results.

use leptos::{prelude::*, task::spawn_local};
use rollcall_model::{
    change::{Applied, Change, Plan},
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
            latest: StoredValue::default(),
        }
    }

    pub fn review(self, change: Change) {
        let planning = api::plan(self.cluster.get_value(), change.clone());
        self.advance(async move { planning.await.map(|plan| Stage::Planned(Box::new(change), plan)) });
    }

    /// Applies exactly the change that was planned.
    pub fn apply(self) {
        if let (Stage::Planned(change, plan), false) = (self.stage.get_untracked(), self.busy.get_untracked())
        {
            let applying = api::apply(self.cluster.get_value(), *change, plan.pin);
            self.advance(async move { applying.await.map(Stage::Applied) });
        }
    }

    pub fn reset(self) {
        self.stage.set(Stage::Drafting);
    }

    pub fn is_busy(self) -> bool {
        self.busy.get()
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

    fn advance(self, request: impl Future<Output = Result<Stage, Refusal>> + 'static) {
        self.latest.update_value(|latest| *latest += 1);
        let this = self.latest.get_value();
        self.busy.set(true);
        spawn_local(async move {
            let stage = request.await.unwrap_or_else(Stage::Refused);
            if self.latest.try_get_value() == Some(this) {
                self.stage.set(stage);
                self.busy.set(false);
            }
        });
    }
}
