//! Plans, and what follows from applying one.

use std::sync::Arc;

use rollcall_model::{
    api::{
        Kind, Problem, Refusal, Target, Warning,
        right::{Right, Verb},
    },
    cache::Snapshot,
    change::{
        Applied, Change, Outcome, Plan,
        forecast::{BeforeAfter, ChangedObjects, forecast},
        relabel::MAX_TARGETS,
        reload::{add_reloads, unguarded_restarts},
    },
    controller::replacement::Progress,
    object::config::Config,
};

use super::connected::Cluster;
use crate::{
    access::UserClient,
    client::Caller,
    write::{self, refusal},
};

impl Cluster {
    /// Works out what `change` would do, by dry run. Nothing is stored.
    pub async fn plan(&self, caller: &Caller, change: &Change) -> Result<Plan, Refusal> {
        let user = self.user_client(caller).map_err(refusal)?;
        let mut api = user.api.for_operation();
        let (mut plan, mut changed) =
            write::plan(&mut api, self.name(), change, &restarts_seen_by(&user)).await?;
        let reloads_configs = self.cache.with_snapshot(|snapshot| snapshot.connection.reload.is_some());
        // Even a new config can restart a workload, if one of that name was there before with other data.
        let may_restart_workloads =
            changed.configs.iter().any(|config| config.before.is_some() || reloads_configs);
        if changed.affects_pods() || may_restart_workloads {
            self.add_forecast(&user, &mut plan, &mut changed).await;
        }
        Ok(plan)
    }

    /// Makes `change`, if it still is what the plan with this `pin` showed. After a refusal nothing was written.
    pub async fn apply(&self, caller: &Caller, change: &Change, pin: &str) -> Result<Vec<Applied>, Refusal> {
        let user = self.user_client(caller).map_err(refusal)?;
        self.try_apply(&user, change, pin).await.inspect_err(|_| user.api.audit("apply", "", "refused"))
    }

    async fn try_apply(
        &self,
        user: &UserClient,
        change: &Change,
        pin: &str,
    ) -> Result<Vec<Applied>, Refusal> {
        self.check_writable().map_err(refusal)?;
        let mut replacement = None;
        match change.without_note() {
            Change::Drain { targets, .. } => self.drains.check_idle(targets).map_err(refusal)?,
            Change::ReplacePods { workload, started_before, first } => {
                replacement =
                    Some(start_replacement(user, workload, *started_before, first).await.map_err(refusal)?);
            }
            _ => {}
        }
        let mut api = user.api.for_operation();
        let results = write::apply(&mut api, change, pin, &restarts_seen_by(user)).await?;
        if let Some(progress) = replacement.filter(|_| Applied::all_done(&results)) {
            self.replacements.start(Arc::clone(&self.cache), api.for_background_task(), progress);
        }
        let succeeded = |targets: &[Target]| {
            let outcomes = targets.iter().zip(&results).filter(|(_, result)| result.outcome == Outcome::Done);
            outcomes.map(|(target, _)| target.clone()).collect::<Vec<_>>()
        };
        match change.without_note() {
            Change::Drain { targets, options } if Applied::all_done(&results) => {
                self.drains.start(api.for_background_task(), targets, options);
            }
            Change::Cordon { targets, cordoned: false } | Change::DeleteNodes { targets } => {
                self.drains.forget(&succeeded(targets))
            }
            _ => {}
        }
        Ok(results)
    }

    /// Stops evicting from these nodes, on whichever console. They stay cordoned, and pods that are terminating still go.
    pub async fn cancel_drains(&self, caller: &Caller, nodes: &[Target]) -> Result<(), Problem> {
        let user = self.user_client(caller)?;
        let allowed = self.authorize_write(&user, &Right::new(Verb::Update, Kind::Nodes, None)).await;
        if nodes.len() > MAX_TARGETS {
            return Err(Problem::TooManyTargets { limit: MAX_TARGETS });
        }
        let mut outcome = allowed.clone();
        for node in nodes {
            let cancelled = match &allowed {
                Ok(()) => self.drains.cancel(&user.api, node).await,
                Err(problem) => Err(problem.clone()),
            };
            user.api.audit(
                "cancel-drain",
                &node.id.to_string(),
                if cancelled.is_ok() { "done" } else { "refused" },
            );
            outcome = outcome.and(cancelled);
        }
        outcome
    }

    /// Stops this console's replacement of the workload's stale pods. Those that are terminating still go.
    pub async fn stop_replacing(&self, caller: &Caller, workload: &Target) -> Result<(), Problem> {
        let user = self.user_client(caller)?;
        let namespace = workload.id.namespace.as_deref().unwrap_or_default();
        let stopped = async {
            self.authorize_write(&user, &Right::new(Verb::Delete, Kind::Pods, Some(namespace))).await?;
            self.replacements.stop(&self.cache, workload)
        };
        let stopped = stopped.await;
        user.api.audit(
            "stop-replacing",
            &workload.id.to_string(),
            if stopped.is_ok() { "done" } else { "refused" },
        );
        stopped
    }

    /// A plan without a forecast can still be applied, so a failure here becomes a warning.
    async fn add_forecast(&self, user: &UserClient, plan: &mut Plan, changed: &mut ChangedObjects) {
        let namespaces: Vec<_> = changed.namespaces().map(String::from).collect();
        let kinds = changed.kinds();
        let make_forecast = |snapshot: &Snapshot<'_>| {
            add_reloads(snapshot, changed, plan)?;
            changed.affects_pods().then(|| forecast(snapshot, changed)).transpose()
        };
        match self
            .with_current_snapshot(
                user,
                &kinds,
                &Vec::from_iter(namespaces.iter().map(String::as_str)),
                make_forecast,
            )
            .await
        {
            Ok(Some((forecast, warnings))) => plan.add_forecast(forecast, warnings),
            Ok(None) => {}
            Err(Problem::CannotList { kind } | Problem::NotWatched { kind }) => {
                plan.warnings.push(Warning::NoForecast { kind }.into())
            }
            Err(_) => plan.warnings.push(Warning::StaleCache.into()),
        }
    }
}

fn restarts_seen_by(user: &UserClient) -> impl Fn(&BeforeAfter<Config>) -> Vec<Target> + Sync {
    |config| user.with_snapshot(|snapshot| unguarded_restarts(snapshot, config))
}

/// Returns the replacement as it will stand once `first` have been deleted.
async fn start_replacement(
    user: &UserClient,
    workload: &Target,
    started_before: i64,
    first: &[Target],
) -> Result<Progress, Problem> {
    user.until_reviewed(workload.id.namespace.as_deref().as_slice()).await?;
    user.with_snapshot(|snapshot| {
        let mut progress = Progress::start(snapshot, workload, started_before)?;
        progress.check_first(snapshot, first)?;
        progress.note_deleted(first);
        Ok(progress)
    })
}
