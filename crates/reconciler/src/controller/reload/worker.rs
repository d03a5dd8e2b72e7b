//! Carries out the model's reload decisions in one namespace.

use std::{sync::Arc, time::Duration};

use rollcall_model::{
    api::Problem,
    controller::reload::{DueReload, Now, ReloadAction, Role, Schedule, Work, WriteResult, decide},
    object::Workload,
};
use tokio::{task::JoinSet, time::Instant};

use super::{
    NAME,
    context::{InputFingerprints, ReloadContext},
    writes,
};
use crate::{
    controller::{
        events::{self, EventType},
        lease::LeaseState,
        outcome::{self, Outcome},
        runner::{Progress, Worker},
    },
    util::timestamp,
};

/// Pauses end and Leases change hands without any change to the inputs, so decisions are also made at this interval.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub struct NamespaceWorker {
    context: Arc<ReloadContext>,
    namespace: String,
    work: Work,
    /// `work` is at least as new as these.
    seen_fingerprints: InputFingerprints,
    schedule: Schedule,
    /// The schedule's times count from here.
    started: Instant,
    /// Why the last attempt to store the baselines failed.
    store_problem: Option<Problem>,
    /// These run side by side, so that a write which hangs holds up no other.
    writes: JoinSet<FinishedWrite>,
}

struct FinishedWrite {
    uid: String,
    result: WriteResult,
}

impl Worker for NamespaceWorker {
    fn namespace(&self) -> &str {
        &self.namespace
    }

    fn can_see(&self) -> bool {
        self.context.can_see(&self.namespace)
    }

    async fn reconcile(&mut self, lease: LeaseState) -> Progress {
        let Some(work) = self.context.work_in(&self.namespace, &self.work) else {
            return Progress::Continuing;
        };
        self.work = work;
        let role = if lease == LeaseState::Held { Role::Leader } else { Role::Standby };
        let now = Now { elapsed: self.started.elapsed(), wall_clock: timestamp() };
        let (schedule, actions) = decide(&self.schedule, &self.work, role, now);
        self.schedule = schedule;
        for action in actions {
            match action {
                ReloadAction::Reload(due) => _ = self.writes.spawn(reload(Arc::clone(&self.context), due)),
                ReloadAction::Resume(deployment) => {
                    self.writes.spawn(resume(Arc::clone(&self.context), deployment));
                }
                ReloadAction::ClearError { uid } => _ = self.context.set_error(&uid, None),
                ReloadAction::StoreBaselines => self.store_baselines(now).await,
                ReloadAction::Finish => return Progress::Finished,
            }
        }
        if self.work.books.iter().all(|baselines| baselines.is_stored) {
            self.store_problem = None;
        }
        let lease_problem = if let LeaseState::Unknown(problem) = lease { Some(problem) } else { None };
        let problem = lease_problem.or(self.store_problem.clone()).or(self.work.problem.clone());
        self.context.set_error(&self.namespace, problem);
        // Another console may see the kind of config that this one cannot.
        let is_partly_blind = matches!(self.work.problem, Some(Problem::NotCurrent { .. }));
        let is_failing = self.schedule.is_failing() || self.store_problem.is_some() || is_partly_blind;
        if is_failing { Progress::Failing } else { Progress::Continuing }
    }

    async fn wait(&mut self) {
        let mut deadline = Instant::now() + POLL_INTERVAL;
        if let Some(next_write) = self.schedule.next_write_after(self.started.elapsed()) {
            deadline = deadline.min(self.started + next_write);
        }
        let mut finished = tokio::select! {
            Some(Ok(write)) = self.writes.join_next() => Some(write),
            () = self.context.until_inputs_change(self.seen_fingerprints, deadline) => None,
        };
        // All the writes that have ended are taken in together, so that they cost one decision.
        while let Some(FinishedWrite { uid, result }) = finished {
            self.schedule.record_write(uid, result, self.started.elapsed());
            finished = self.writes.try_join_next().and_then(Result::ok);
        }
        self.seen_fingerprints = self.context.input_fingerprints();
    }
}

impl NamespaceWorker {
    pub fn new(context: Arc<ReloadContext>, namespace: String, work: Work) -> Self {
        Self {
            seen_fingerprints: context.input_fingerprints(),
            schedule: Schedule::new(Duration::from_millis(context.options.window_ms), &work),
            started: Instant::now(),
            store_problem: None,
            writes: JoinSet::new(),
            context,
            namespace,
            work,
        }
    }

    async fn store_baselines(&mut self, now: Now) {
        self.store_problem = None;
        for baselines in self.work.books.iter().filter(|baselines| !baselines.is_stored) {
            let result = writes::store_baselines(&self.context, &self.namespace, baselines).await;
            outcome::count(&self.context.cache, NAME, "store-baseline", &result);
            if let Err(problem) = result {
                self.store_problem = Some(problem);
                self.schedule.record_failed_store(now.elapsed);
            }
        }
    }
}

async fn reload(context: Arc<ReloadContext>, due: DueReload) -> FinishedWrite {
    let result = writes::reload(&context, &due).await;
    outcome::count(&context.cache, NAME, "reload", &result);
    report(&context, &due.workload, result).await
}

async fn resume(context: Arc<ReloadContext>, deployment: Workload) -> FinishedWrite {
    let result = writes::resume(&context.api, &deployment).await;
    outcome::count(&context.cache, NAME, "resume", &result);
    report(&context, &deployment, result).await
}

/// Shows a failure on the workload's page, and records an Event the first time that it occurs.
async fn report(
    context: &ReloadContext,
    workload: &Workload,
    result: Result<Outcome, Problem>,
) -> FinishedWrite {
    let uid = workload.meta.uid.clone();
    let is_new_error = context.set_error(&uid, result.clone().err());
    let problem = match result {
        Ok(Outcome::Done) => return FinishedWrite { uid, result: WriteResult::Succeeded },
        Ok(Outcome::CacheBehind) => return FinishedWrite { uid, result: WriteResult::Outdated },
        Err(problem) => problem,
    };
    if is_new_error {
        let detail = match problem {
            Problem::Forbidden { detail } | Problem::Refused { detail } | Problem::Unreachable { detail } => {
                detail
            }
            Problem::RequestFailed { request, status, detail } => format!("{request}: {status}: {detail}"),
            Problem::Unauthorized => "the credentials were rejected".into(),
            _ => "no answer".into(),
        };
        let message = format!("The update failed, and is tried again: {detail}");
        events::record(&context.api, workload, EventType::Warning, "ReloadFailed", message).await;
    }
    FinishedWrite { uid, result: WriteResult::Failed }
}
