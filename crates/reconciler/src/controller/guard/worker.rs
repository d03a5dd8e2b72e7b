//! Finds the DaemonSets whose guarded rollout is under way, and sees each through.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use futures::future::join_all;
use rollcall_model::{
    api::Problem,
    cache::Snapshot,
    controller::guard::{Decision, decide},
    object::Workload,
};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use super::{events, execute::execute};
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
    /// Holds the last problem that an Event was written for, by the DaemonSet's UID.
    reported: HashMap<String, Problem>,
}

impl GuardController {
    pub fn new(context: Context) -> Self {
        Self { context, reported: HashMap::new() }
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
    const LEASE_NAME: &str = "rollcall";

    fn find_work(&mut self, active: &BTreeSet<String>) -> Vec<NamespaceWorker> {
        let rollouts = self.context.cache.with_snapshot(|snapshot| pending_rollouts(snapshot, None));
        let mut namespaces = BTreeSet::new();
        for PendingRollout { daemon_set, decision } in rollouts.unwrap_or_default() {
            match decision {
                Ok(_) => _ = namespaces.insert(daemon_set.meta.namespace),
                Err(problem) => self.report_once(daemon_set, problem),
            }
        }
        let new_worker = |namespace: &String| NamespaceWorker {
            context: self.context.clone(),
            namespace: namespace.clone(),
            changes: self.context.cache.changes(),
            seen_uids: BTreeSet::new(),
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
    /// The errors of these DaemonSets are cleared when the worker finishes.
    seen_uids: BTreeSet<String>,
}

impl Worker for NamespaceWorker {
    fn namespace(&self) -> &str {
        &self.namespace
    }

    fn needs_lease(&self) -> bool {
        !self.context.cache.is_stale()
    }

    async fn reconcile(&mut self, lease: LeaseState) -> Progress {
        let cache = &self.context.cache;
        let Some(rollouts) =
            cache.with_snapshot(|snapshot| pending_rollouts(snapshot, Some(&self.namespace)))
        else {
            return Progress::Continuing;
        };
        let has_work = rollouts.iter().any(|rollout| rollout.decision.is_ok());
        if !has_work {
            for uid in &self.seen_uids {
                cache.set_controller_error(uid, None);
            }
            return Progress::Finished;
        }
        self.seen_uids.extend(rollouts.iter().map(|rollout| rollout.daemon_set.meta.uid.clone()));
        let results = join_all(rollouts.iter().map(|rollout| self.advance(rollout, &lease))).await;
        if results.iter().all(Result::is_ok) { Progress::Continuing } else { Progress::Failed }
    }

    async fn wait(&mut self) {
        sleep(DEBOUNCE).await;
        _ = timeout(POLL_INTERVAL, self.changes.changed()).await;
    }
}

impl NamespaceWorker {
    /// Carries out the decision if this console holds the Lease, and shows any failure on the DaemonSet's page.
    async fn advance(&self, rollout: &PendingRollout, lease: &LeaseState) -> Result<(), Problem> {
        let PendingRollout { daemon_set, decision } = rollout;
        let outcome = match (lease, decision) {
            (LeaseState::Held, Ok(Decision::Act(action))) => {
                execute(&self.context.api, daemon_set, action).await
            }
            (LeaseState::Held | LeaseState::NotHeld, _) => Ok(()),
            (LeaseState::Unknown(problem), _) => Err(problem.clone()),
        };
        let is_new = self.context.cache.set_controller_error(&daemon_set.meta.uid, outcome.clone().err());
        if is_new && outcome.is_err() {
            let (namespace, name) = (&self.namespace, &daemon_set.meta.name);
            tracing::warn!(namespace, name, ?outcome, "a guarded rollout cannot go on");
        }
        outcome
    }
}

struct PendingRollout {
    daemon_set: Workload,
    /// An error means that the guard cannot work, as when one of its settings is malformed.
    decision: Result<Decision, Problem>,
}

/// Decides for each guarded DaemonSet, in one namespace or in all, and leaves out those with nothing to do.
/// Returns `None` while the cache is stale, because no pod may be deleted on stale data.
fn pending_rollouts(snapshot: &Snapshot<'_>, namespace: Option<&str>) -> Option<Vec<PendingRollout>> {
    if snapshot.connection.outage.is_some() {
        return None;
    }
    let mut rollouts = Vec::new();
    for daemon_set in snapshot.index.daemon_sets.iter() {
        let is_in_scope = namespace.is_none_or(|namespace| namespace == daemon_set.meta.namespace);
        if !is_in_scope || daemon_set.marks.is_empty() {
            continue;
        }
        match decide(snapshot, daemon_set) {
            Ok(Decision::Rest) | Err(Problem::Loading) => {}
            decision => rollouts.push(PendingRollout { daemon_set: daemon_set.clone(), decision }),
        }
    }
    Some(rollouts)
}
