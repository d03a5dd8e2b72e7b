//! Plans, and what follows from applying one.

use std::sync::Arc;

use rollcall_model::{
    access::Kind,
    change::{Applied, Change, Outcome, Plan, Target},
    forecast::{Shifts, forecast},
    problem::{Problem, Refusal, Warning},
    relabel::MAX_TARGETS,
    reload::foresee,
    right::{Right, Verb},
    view::Scene,
};

use super::Cluster;
use crate::{
    Caller,
    api::Api,
    seat::Seat,
    write::{self, refusal},
};

impl Cluster {
    /// Works out what `change` would do, by dry run. Nothing is stored.
    pub async fn plan(&self, caller: &Caller, change: &Change) -> Result<Plan, Refusal> {
        let seat = self.seat(caller).map_err(refusal)?;
        let (mut plan, mut shifts) = write::plan(&mut seat.api.clone(), &self.name, change).await?;
        let reloads = self.cache.look(|scene| scene.connection.reload.is_some());
        if shifts.bear_on_pods() || shifts.configs.iter().any(|shift| shift.before.is_some() || reloads) {
            self.add_forecast(&seat, &mut plan, &mut shifts).await;
        }
        Ok(plan)
    }

    /// Makes `change`, if it still is what the plan with this `pin` showed. After a refusal nothing was written.
    pub async fn apply(&self, caller: &Caller, change: &Change, pin: &str) -> Result<Vec<Applied>, Refusal> {
        let mut api = self.api(caller).map_err(refusal)?;
        self.try_apply(&mut api, change, pin).await.inspect_err(|_| api.audit("apply", "", "refused"))
    }

    async fn try_apply(&self, api: &mut Api, change: &Change, pin: &str) -> Result<Vec<Applied>, Refusal> {
        self.check_writable().map_err(refusal)?;
        if let Change::Drain { targets, .. } = change.bare() {
            self.drains.check_idle(targets).map_err(refusal)?;
        }
        let results = write::apply(api, change, pin).await?;
        let done = |targets: &[Target]| {
            let outcomes = targets.iter().zip(&results).filter(|(_, result)| result.outcome == Outcome::Done);
            outcomes.map(|(target, _)| target.clone()).collect::<Vec<_>>()
        };
        match change.bare() {
            Change::Drain { targets, options } if Applied::all_done(&results) => {
                self.drains.start(api.clone(), targets, options);
            }
            Change::Cordon { targets, cordoned: false } | Change::DeleteNodes { targets } => {
                self.drains.forget(&done(targets))
            }
            _ => {}
        }
        Ok(results)
    }

    /// Stops evicting from these nodes. They stay cordoned, and pods that are terminating still go.
    pub async fn cancel_drains(&self, caller: &Caller, nodes: &[Target]) -> Result<(), Problem> {
        let seat = self.seat(caller)?;
        let allowed = self.require(&seat, &Right::new(Verb::Update, Kind::Nodes, None)).await;
        let allowed = allowed.and_then(|()| self.drains.check_known(nodes));
        for node in nodes.iter().take(MAX_TARGETS) {
            seat.api.audit(
                "cancel-drain",
                &node.id.to_string(),
                if allowed.is_ok() { "done" } else { "refused" },
            );
        }
        allowed.map(|()| self.drains.cancel(nodes))
    }

    /// A plan without a forecast can still be applied, so it only says why it has none.
    async fn add_forecast(&self, seat: &Arc<Seat>, plan: &mut Plan, shifts: &mut Shifts) {
        let namespaces: Vec<_> = shifts.namespaces().map(String::from).collect();
        let look = |scene: &Scene<'_>| {
            foresee(scene, shifts, plan)?;
            shifts.bear_on_pods().then(|| forecast(scene, shifts)).transpose()
        };
        match self.consult(seat, &Vec::from_iter(namespaces.iter().map(String::as_str)), look).await {
            Ok(Some((forecast, warnings))) => plan.add_forecast(forecast, warnings),
            Ok(None) => {}
            Err(Problem::CannotList { kind } | Problem::NotWatched { kind }) => {
                plan.warnings.push(Warning::NoForecast { kind }.into())
            }
            Err(_) => plan.warnings.push(Warning::StaleCache.into()),
        }
    }
}
