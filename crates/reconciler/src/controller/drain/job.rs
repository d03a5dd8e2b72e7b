//! The drain of one node.

use std::{sync::Arc, time::Duration};

use futures::future::{AbortHandle, AbortRegistration, join_all};
use parking_lot::Mutex;
use rollcall_model::{
    api::{Problem, Target},
    controller::drain::{Options, PodEviction},
    object::drain::{Drain, Progress, Report, Room, State},
};
use serde_json::Value;
use tokio::time::timeout;

use super::{
    evict::evict_and_wait,
    reports::{is_cordoned, update_node, with_cordon},
    retries::retrying,
};
use crate::{
    cache::Cache,
    client::{Api, paths::escape},
    controller::outcome::{self, Outcome},
    read::drain::plan_evictions,
    util::now,
};

#[derive(Clone)]
pub struct Job {
    cache: Arc<Cache>,
    pub node: Target,
    /// The jobs that run one after another share this id.
    pub run: String,
    pub room: Option<Room>,
    /// Holds the state and the time at which it was entered. The cache's copy may be another job's by now.
    state: Arc<Mutex<(State, i64)>>,
    /// This is aborted when the job ends, for whatever reason.
    abort: AbortHandle,
}

impl Job {
    /// Shows the node as queued. [`Self::run`] must be made abortable with the returned registration.
    pub fn queued(
        cache: &Arc<Cache>,
        node: &Target,
        run: &str,
        room: Option<Room>,
    ) -> (Self, AbortRegistration) {
        let drain = Drain {
            state: State::Queued,
            since: now(),
            pods: Vec::new(),
            is_elsewhere: false,
            room: room.clone(),
        };
        let state = Arc::new(Mutex::new((drain.state.clone(), drain.since)));
        cache.update_drains(|drains| _ = drains.insert(node.uid.clone(), drain));
        let (abort, registration) = AbortHandle::new_pair();
        (
            Self { cache: Arc::clone(cache), node: node.clone(), run: run.into(), room, state, abort },
            registration,
        )
    }

    pub fn is_active(&self) -> bool {
        !self.abort.is_aborted()
    }

    pub fn state(&self) -> (State, i64) {
        self.state.lock().clone()
    }

    pub fn cancel(&self) {
        self.set_state(State::Cancelled);
    }

    /// Whether the cached node shows that another console has cancelled this job.
    pub fn is_cancelled_in_cache(&self) -> bool {
        self.cache.with_snapshot(|snapshot| {
            let node = snapshot.index.nodes.get("", &self.node.id.name);
            node.and_then(|node| node.drain.as_deref()).is_some_and(|report| self.is_cancelled_by(report))
        })
    }

    fn is_cancelled_by(&self, report: &Report) -> bool {
        report.run == self.run && report.state == State::Cancelled
    }

    /// Fails if the node has gone, or if another console has begun to drain it.
    pub async fn cordon(&self, api: &Api) -> Result<(), Problem> {
        let is_alive =
            |report: Report| report.state.is_active() && now() - report.written <= report.valid_for.into();
        let cordon = |live: &Value| {
            Some(if is_cordoned(live) && Report::of(live).is_some_and(is_alive) {
                (live.clone(), Err(Problem::AlreadyDraining { node: self.node.id.name.clone() }))
            } else {
                (with_cordon(live, true, None), Ok(()))
            })
        };
        update_node(api, &self.node, cordon).await?.ok_or(Problem::NotFound)?
    }

    pub async fn run(&self, api: &Api, options: &Options) {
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
        // Somebody may have uncordoned the node or cancelled its drain while it waited in the queue.
        if let Ok(node) = retrying(|| read_node(api, &self.node)).await
            && (!is_cordoned(&node) || Report::of(&node).is_some_and(|report| self.is_cancelled_by(&report)))
        {
            return State::Cancelled;
        }
        let pods = match retrying(|| self.pods_to_evict(api, options)).await {
            Ok(pods) => pods,
            Err(cause) => return State::Failed { cause: Some(cause) },
        };
        self.evict(api, &pods).await
    }

    pub async fn evict(&self, api: &Api, pods: &[PodEviction]) -> State {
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
        outcome::count(&self.cache, "drain", "evict", &result.clone().map(|()| Outcome::Done));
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

    pub fn set_state(&self, state: State) {
        self.update(|drain| {
            tracing::info!(node = self.node.id.name, ?state, "drain");
            if !state.is_active() {
                self.abort.abort();
            }
            drain.state = state;
            drain.since = now();
            *self.state.lock() = (drain.state.clone(), drain.since);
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

/// Asks the API server. A node that has gone or been replaced is null.
pub async fn read_node(api: &Api, Target { id, uid }: &Target) -> Result<Value, Problem> {
    let node = api.fetch(&format!("/api/v1/nodes/{}", escape(&id.name))).await?;
    Ok(node.filter(|node| node["metadata"]["uid"] == *uid).unwrap_or_default())
}
