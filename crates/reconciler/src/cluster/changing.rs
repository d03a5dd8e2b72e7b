//! Plans, and what follows from applying one.

use std::{borrow::Cow, sync::Arc};

use futures::FutureExt;
use rollcall_model::{
    api::{
        Finding, Kind, Name, Problem, Refusal, Target,
        right::{Right, Verb},
    },
    change::{
        Applied, Change, Fix, Outcome, Plan,
        forecast::{BeforeAfter, ChangedObjects},
        pin::Harm,
        relabel::MAX_TARGETS,
        reload::unguarded_restarts,
    },
    controller::replacement::Progress,
    object::config::Config,
};

use super::connected::Cluster;
use crate::{
    access::UserClient,
    cache::live,
    client::Caller,
    write::{self, refusal},
};

impl Cluster {
    /// Works out what `change` would do, by dry run. Nothing is stored.
    pub async fn plan(&self, caller: &Caller, change: &Change) -> Result<Plan, Refusal> {
        let user = self.user_client(caller).map_err(refusal)?;
        if let Change::Fix { target, fix: Fix::MakeRoom } = change.without_note() {
            return Ok(self.plan_room(&user, target).await.map_err(refusal)?.to_plan(target));
        }
        let change = with_real_target(&user, change).await.map_err(refusal)?;
        let (mut plan, _) = self.plan_for(&user, &change).await?;
        if let Change::Fix { fix, .. } = change.without_note() {
            plan.warnings.extend(fix.caution().map(Finding::from));
        }
        Ok(plan)
    }

    async fn plan_for(&self, user: &UserClient, change: &Change) -> Result<(Plan, ChangedObjects), Refusal> {
        let mut api = user.api.for_operation();
        let (mut plan, mut changed) =
            write::plan(&mut api, self.name(), change, &restarts_seen_by(user)).await?;
        let reloads_configs = self.cache.with_snapshot(|snapshot| snapshot.connection.reload.is_some());
        // Even a new config can restart a workload, if one of that name was there before with other data.
        let may_restart_workloads =
            changed.configs.iter().any(|config| config.before.is_some() || reloads_configs);
        if changed.affects_pods() || may_restart_workloads || !plan.workloads_beside_deletes().is_empty() {
            self.add_forecast(user, &mut plan, &mut changed).boxed().await;
        }
        Ok((plan, changed))
    }

    /// Refuses a change that would now take away a pod that cannot come back, if its review did not show that.
    async fn check_harm(&self, user: &UserClient, change: &Change, reviewed: &Harm) -> Result<(), Refusal> {
        // These name the very pods that they delete.
        if matches!(change.without_note(), Change::DeletePods { .. } | Change::ReplacePods { .. }) {
            return Ok(());
        }
        let (plan, changed) = self.plan_for(user, change).await?;
        let is_within = Harm::of_plan(&plan).map_or(!changed.affects_pods(), |harm| harm.is_within(reviewed));
        if is_within && !has_uncached_bare_pod(user, &changed).await.map_err(refusal)? {
            Ok(())
        } else {
            Err(refusal(Problem::PlanOutdated))
        }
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
        if let Change::Fix { target, fix: Fix::MakeRoom } = change.without_note() {
            return self.start_making_room(user, target, pin).await.map(|()| Vec::new()).map_err(refusal);
        }
        let change = &*with_real_target(user, change).await.map_err(refusal)?;
        let (pin, reviewed_harm) = Harm::split_off(pin);
        if let Some(reviewed) = reviewed_harm {
            self.check_harm(user, change, &reviewed).boxed().await?;
        }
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
            Change::DebugNode { node, namespace, debugger } => {
                let pod = Name { namespace: namespace.clone(), name: debugger.pod_name(&node.id.name) };
                tokio::spawn(write::remove_node_shell_at_deadline(api.for_background_task(), pod));
            }
            _ => {}
        }
        Ok(results)
    }

    /// Call this when the shell on a node has ended, or has failed to open. It deletes the shell's pod, and no other.
    pub async fn end_node_shell(&self, caller: &Caller, pod: &Name) -> Result<(), Problem> {
        self.check_writable()?;
        write::remove_node_shell(&self.api(caller)?, pod).await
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
}

/// A fix is offered for a DaemonSet, and may edit its namespace or a quota.
async fn with_real_target<'a>(user: &UserClient, change: &'a Change) -> Result<Cow<'a, Change>, Problem> {
    let Change::Fix { target, fix } = change.without_note() else { return Ok(Cow::Borrowed(change)) };
    let Some(id) = fix.other_object(&target.id) else { return Ok(Cow::Borrowed(change)) };
    let mut api = user.api.for_operation();
    let resource = api.discover(&id).await?;
    let live = api.get(&resource, &id).await?.ok_or(Problem::NotFound)?;
    Ok(Cow::Owned(Change::Fix { target: Target::of(&live), fix: fix.clone() }))
}

/// The cache can be a moment behind, so the API server is asked which pods are on the nodes that lose theirs.
async fn has_uncached_bare_pod(user: &UserClient, changed: &ChangedObjects) -> Result<bool, Problem> {
    let pods = match live::pods_on(user.api.client(), changed.evicting_nodes().collect()).await {
        // This user has been told that the forecast is incomplete.
        Err(Problem::Forbidden { .. }) => return Ok(false),
        listed => listed?,
    };
    let mut bare = pods.iter().filter(|pod| pod.owner.is_none() && pod.is_alive());
    // Without watches, the forecast has just listed the pods itself, and this cache can tell nothing.
    Ok(user.with_snapshot(|snapshot| {
        bare.any(|pod| match snapshot.pod(&Name::of(&pod.meta)) {
            Ok(cached) => !cached.bound,
            Err(problem) => problem == Problem::NotFound,
        })
    }))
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
