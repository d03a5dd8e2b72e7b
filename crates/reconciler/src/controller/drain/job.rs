//! The drain of one node.

use std::{sync::Arc, time::Duration};

use futures::future::{AbortHandle, AbortRegistration, join_all};
use rollcall_model::{
    api::{Problem, Target},
    controller::drain::{Options, PodEviction},
    object::drain::{Drain, Progress, State},
};
use tokio::time::timeout;

use super::evict::evict_and_wait;
use crate::{
    cache::Cache,
    client::{Api, paths::escape},
    read::drain::plan_evictions,
    util::now,
};

#[derive(Clone)]
pub struct Job {
    cache: Arc<Cache>,
    node: Target,
    /// This is aborted when the job ends, for whatever reason.
    abort: AbortHandle,
}

impl Job {
    /// Shows the node as queued. [`Self::run`] must be made abortable with the returned registration.
    pub fn queued(cache: &Arc<Cache>, node: &Target) -> (Self, AbortRegistration) {
        let drain = Drain { state: State::Queued, since: now(), pods: Vec::new() };
        cache.update_drains(|drains| _ = drains.insert(node.uid.clone(), drain));
        let (abort, registration) = AbortHandle::new_pair();
        (Self { cache: Arc::clone(cache), node: node.clone(), abort }, registration)
    }

    pub fn is_active(&self) -> bool {
        !self.abort.is_aborted()
    }

    pub fn cancel(&self) {
        self.set_state(State::Cancelled);
    }

    pub async fn run(&self, api: &Api, options: &Options) {
        // Somebody may have uncordoned the node while it waited in the queue.
        if is_cordoned(api, &self.node).await == Ok(false) {
            return self.cancel();
        }
        self.set_state(State::Running);
        let time_limit = match options.timeout_seconds {
            0 => Duration::MAX,
            seconds => Duration::from_secs(seconds.into()),
        };
        let final_state = timeout(time_limit, self.evict_all(api, options)).await.unwrap_or(State::TimedOut);
        self.set_state(final_state);
    }

    /// Evicts the node's pods side by side, and returns the state in which the drain ends.
    async fn evict_all(&self, api: &Api, options: &Options) -> State {
        let pods = match self.pods_to_evict(api, options).await {
            Ok(pods) => pods,
            Err(cause) => return State::Failed { cause: Some(cause) },
        };
        self.update(|drain| {
            drain.pods = pods.iter().map(|pod| (pod.pod.clone(), Progress::Waiting)).collect()
        });
        let evictions = pods.iter().enumerate().map(|(row, pod)| self.evict_one(api, row, pod));
        let results = join_all(evictions).await;
        if results.iter().all(Result::is_ok) { State::Done } else { State::Failed { cause: None } }
    }

    /// Lists the pods again, because more can have arrived between the plan and the cordon. If one of them needs a
    /// consent that the options do not give, no pod is evicted.
    async fn pods_to_evict(&self, api: &Api, options: &Options) -> Result<Vec<PodEviction>, Problem> {
        let mut ignored_warnings = Vec::new();
        let mut pods = plan_evictions(api, vec![&self.node.id.name], options, &mut ignored_warnings).await?;
        PodEviction::check_consent(&pods)?;
        pods.retain(|pod| !pod.is_skipped());
        Ok(pods)
    }

    /// `row` is the pod's position in the drain's list of pods.
    async fn evict_one(&self, api: &Api, row: usize, pod: &PodEviction) -> Result<(), Problem> {
        let result =
            evict_and_wait(api, &pod.pod, &pod.uid, |progress| self.set_progress(row, progress)).await;
        match &result {
            Ok(()) => self.set_progress(row, Progress::Gone),
            Err(problem) => self.set_progress(row, Progress::Failed(problem.clone())),
        }
        result
    }

    fn set_progress(&self, row: usize, progress: Progress) {
        self.update(|drain| {
            if let Some((_, shown)) = drain.pods.get_mut(row) {
                *shown = progress;
            }
        });
    }

    fn set_state(&self, state: State) {
        self.update(|drain| {
            tracing::info!(node = self.node.id.name, ?state, "drain");
            if !state.is_active() {
                self.abort.abort();
            }
            drain.state = state;
            drain.since = now();
        });
    }

    /// Does nothing once this job has ended, because the node may have another by then.
    fn update(&self, change: impl FnOnce(&mut Drain)) {
        self.cache.update_drains(|drains| {
            if self.is_active()
                && let Some(drain) = drains.get_mut(&self.node.uid)
            {
                change(drain);
            }
        });
    }
}

/// Asks the API server. A node that has gone or been replaced is not cordoned.
pub async fn is_cordoned(api: &Api, Target { id, uid }: &Target) -> Result<bool, Problem> {
    let node = api.fetch(&format!("/api/v1/nodes/{}", escape(&id.name))).await?.unwrap_or_default();
    Ok(node["metadata"]["uid"] == *uid && node["spec"]["unschedulable"] == true)
}
