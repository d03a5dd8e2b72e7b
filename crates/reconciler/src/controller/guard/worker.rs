//! Finds the DaemonSets whose guarded rollout is under way, and sees each through.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use futures::future::join_all;
use rollcall_model::{
    api::Problem,
    cache::Snapshot,
    controller::guard::{self, Decision, checks::Readings, decide_with_checks},
    object::{Meta, Workload},
};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use super::{CheckSource, FailedLogs, LEASE_NAME, NAME, attempts::Attempts, checks::CheckReaders, events};
use crate::controller::{
    lease::LeaseState,
    runner::{Context, Controller, Progress, Worker},
};

/// Changes to the cache within this time lead to one decision.
const DEBOUNCE: Duration = Duration::from_millis(50);
/// Soaks and deadlines end without any change to the cluster, so decisions are also made at this interval.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub struct GuardController {
    context: Context,
    checks: CheckSource,
    failed_logs: FailedLogs,
    /// Holds the last problem that an Event was written for, by the DaemonSet's UID.
    reported: HashMap<String, Problem>,
}

impl GuardController {
    pub fn new(context: Context, checks: CheckSource, failed_logs: FailedLogs) -> Self {
        Self { context, checks, failed_logs, reported: HashMap::new() }
    }

    fn report_once(&mut self, daemon_set: Workload, problem: Problem) {
        let last_reported = self.reported.insert(daemon_set.meta.uid.clone(), problem.clone());
        if last_reported.as_ref() != Some(&problem) {
            tokio::spawn(events::record_invalid_guard(self.context.api.clone(), daemon_set, problem));
        }
    }
}

impl Controller for GuardController {
    type Worker = NamespaceWorker;
    const NAME: &str = NAME;
    const LEASE_NAME: &str = LEASE_NAME;

    fn find_work(&mut self, active: &BTreeSet<String>) -> Vec<NamespaceWorker> {
        let rollouts = self
            .context
            .cache
            .with_snapshot(|snapshot| pending_rollouts(snapshot, None, &CheckReaders::default()));
        let mut namespaces = BTreeSet::new();
        for PendingRollout { daemon_set, decision, .. } in rollouts {
            match decision {
                Ok(_) => _ = namespaces.insert(daemon_set.meta.namespace),
                Err(problem) => self.report_once(daemon_set, problem),
            }
        }
        let new_worker = |namespace: &String| NamespaceWorker {
            context: self.context.clone(),
            namespace: namespace.clone(),
            changes: self.context.cache.changes(),
            attempts_by_uid: HashMap::new(),
            checks: self.checks.clone(),
            readers: CheckReaders::default(),
            failed_logs: self.failed_logs.clone(),
        };
        namespaces.difference(active).map(new_worker).collect()
    }

    async fn wait(&self) {
        sleep(POLL_INTERVAL).await;
    }
}

pub struct NamespaceWorker {
    context: Context,
    namespace: String,
    changes: watch::Receiver<()>,
    attempts_by_uid: HashMap<String, Attempts>,
    checks: CheckSource,
    readers: CheckReaders,
    failed_logs: FailedLogs,
}

impl Worker for NamespaceWorker {
    fn namespace(&self) -> &str {
        &self.namespace
    }

    fn can_see(&self) -> bool {
        self.context.cache.check_current(&guard::KINDS, &self.namespace).is_ok()
    }

    async fn reconcile(&mut self, lease: LeaseState) -> Progress {
        let Context { cache, .. } = &self.context;
        let rollouts =
            cache.with_snapshot(|snapshot| pending_rollouts(snapshot, Some(&self.namespace), &self.readers));
        if !self.can_see() {
            self.attempts_by_uid.values_mut().for_each(Attempts::note_lease_not_held);
            return Progress::Continuing;
        }
        let leading = rollouts.iter().filter(|_| lease == LeaseState::Held);
        self.readers.follow(&self.context, &self.checks, leading.map(|rollout| &rollout.daemon_set));
        let mut earlier = std::mem::take(&mut self.attempts_by_uid);
        let mut steps = Vec::new();
        for PendingRollout { daemon_set, readings, decision } in &rollouts {
            let Ok(decision) = decision else { continue };
            let attempts = earlier.remove(&daemon_set.meta.uid).unwrap_or_default();
            steps.push(advance(
                &self.context,
                &self.failed_logs,
                daemon_set,
                readings.as_ref(),
                decision,
                &lease,
                attempts,
            ));
        }
        for uid in earlier.keys() {
            cache.set_controller_error(uid, None);
        }
        self.attempts_by_uid = join_all(steps).await.into_iter().collect();
        if self.attempts_by_uid.is_empty() {
            Progress::Finished
        } else if self.attempts_by_uid.values().any(Attempts::is_failing) {
            Progress::Failing
        } else {
            Progress::Continuing
        }
    }

    async fn wait(&mut self) {
        sleep(DEBOUNCE).await;
        _ = timeout(POLL_INTERVAL, self.changes.changed()).await;
    }
}

/// Carries out the decision if this console holds the Lease, and shows any failure on the DaemonSet's page.
async fn advance(
    context: &Context,
    failed_logs: &FailedLogs,
    daemon_set: &Workload,
    readings: Option<&Readings>,
    decision: &Decision,
    lease: &LeaseState,
    mut attempts: Attempts,
) -> (String, Attempts) {
    if *lease != LeaseState::Held {
        attempts.note_lease_not_held();
    }
    // Every console keeps the log, since a user may come to any.
    failed_logs.keep(context, daemon_set).await;
    match decision {
        Decision::Act(action) if *lease == LeaseState::Held => {
            attempts.act(context, daemon_set, readings, action).await
        }
        Decision::Act(_) => {}
        Decision::Watch | Decision::Rest => attempts.note_nothing_to_do(),
    }
    let problem = if let LeaseState::Unknown(problem) = lease { Some(problem) } else { attempts.problem() };
    let Meta { namespace, name, uid, .. } = &daemon_set.meta;
    if context.cache.set_controller_error(uid, problem.cloned()) && problem.is_some() {
        tracing::warn!(namespace, name, ?problem, "a guarded rollout cannot go on");
    }
    (uid.clone(), attempts)
}

struct PendingRollout {
    daemon_set: Workload,
    readings: Option<Readings>,
    /// An error means that the guard cannot work, as when one of its settings is malformed.
    decision: Result<Decision, Problem>,
}

/// Decides for each guarded DaemonSet, in one namespace or in all, and leaves out those with nothing to do
/// and those that cannot be seen at the moment.
fn pending_rollouts(
    snapshot: &Snapshot<'_>,
    namespace: Option<&str>,
    readers: &CheckReaders,
) -> Vec<PendingRollout> {
    let mut rollouts = Vec::new();
    for daemon_set in snapshot.index.daemon_sets.iter() {
        let is_in_scope = namespace.is_none_or(|namespace| namespace == daemon_set.meta.namespace);
        if !is_in_scope || daemon_set.marks.is_empty() {
            continue;
        }
        let readings = readers.latest(daemon_set);
        match decide_with_checks(snapshot, daemon_set, readings.as_ref()) {
            Ok(Decision::Rest) | Err(Problem::Loading | Problem::NotCurrent { .. }) => {}
            decision => rollouts.push(PendingRollout { daemon_set: daemon_set.clone(), readings, decision }),
        }
    }
    rollouts
}
