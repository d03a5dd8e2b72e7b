//! Drains. Each runs in this process with its caller's credentials, and reports to the cache.

mod evict;
mod survey;

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures::future::{AbortHandle, Abortable};
use parking_lot::Mutex;
use rollcall_model::{
    access::Kind,
    change::Target,
    drain::{Drain, Options, State},
    problem::Problem,
    view::Scene,
};
use tokio::time::{sleep, timeout};

pub use self::survey::fates;
use crate::{
    api::{Api, segment},
    cache::Cache,
    now,
};

const LOOK_AGAIN: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Drains {
    cache: Arc<Cache>,
    /// By the node's UID.
    jobs: Arc<Mutex<HashMap<String, Job>>>,
}

/// One node's drain.
#[derive(Clone)]
struct Job {
    cache: Arc<Cache>,
    node: Target,
    stop: AbortHandle,
}

impl Drains {
    pub fn new(cache: &Arc<Cache>) -> Self {
        Self { cache: Arc::clone(cache), jobs: Arc::default() }
    }

    pub fn check_idle(&self, nodes: &[Target]) -> Result<(), Problem> {
        let jobs = self.jobs.lock();
        let busy = nodes.iter().find(|node| jobs.get(&node.uid).is_some_and(|job| !job.stop.is_aborted()));
        busy.map_or(Ok(()), |node| Err(Problem::AlreadyDraining { node: node.id.name.clone() }))
    }

    /// As kubectl does, it takes the nodes in turn, and goes on after one that fails.
    pub fn start(&self, api: Api, nodes: &[Target], options: &Options) {
        self.cancel(nodes);
        let queue = |node: &Target| {
            let (stop, stopped) = AbortHandle::new_pair();
            let job = Job { cache: Arc::clone(&self.cache), node: node.clone(), stop };
            let drain = Drain { state: State::Queued, since: now(), pods: Vec::new() };
            self.cache.update_drains(|drains| drains.insert(node.uid.clone(), drain));
            self.jobs.lock().insert(node.uid.clone(), job.clone());
            tokio::spawn(self.clone().forget_once_in_service(api.clone(), node.clone()));
            (job, stopped)
        };
        let (queue, options): (Vec<_>, _) = (nodes.iter().map(queue).collect(), options.clone());
        tokio::spawn(async move {
            for (job, stopped) in queue {
                _ = Abortable::new(job.run(&api, &options), stopped).await;
            }
        });
    }

    /// Another replica's drain cannot be reached from here.
    pub fn check_known(&self, nodes: &[Target]) -> Result<(), Problem> {
        let unknown =
            self.cache.look(|scene| nodes.iter().find(|node| !scene.drains.contains_key(&node.uid)));
        unknown.map_or(Ok(()), |node| Err(Problem::NoDrainHere { node: node.id.name.clone() }))
    }

    pub fn cancel(&self, nodes: &[Target]) {
        let mut jobs = self.jobs.lock();
        nodes.iter().filter_map(|node| jobs.remove(&node.uid)).for_each(|job| job.enter(State::Cancelled));
    }

    /// For nodes that are back in service, or gone.
    pub fn forget(&self, nodes: &[Target]) {
        self.cancel(nodes);
        self.cache.update_drains(|drains| nodes.iter().for_each(|node| _ = drains.remove(&node.uid)));
    }

    /// Anybody can uncordon a node. The cache may not have seen the cordon yet, so the API server has the last word.
    async fn forget_once_in_service(self, api: Api, node: Target) {
        let looks_in_service = |scene: &Scene<'_>| {
            let cached = scene.index.nodes.get("", &node.id.name).filter(|found| found.meta.uid == node.uid);
            scene.access.check(Kind::Nodes, None).is_ok() && cached.is_none_or(|found| !found.cordoned)
        };
        // The caller's token can expire long before that.
        let agrees = |answer| matches!(answer, Ok(false) | Err(Problem::Unauthorized));
        while !self.cache.look(looks_in_service) || !agrees(is_cordoned(&api, &node).await) {
            sleep(LOOK_AGAIN).await;
        }
        self.forget(&[node]);
    }
}

async fn is_cordoned(api: &Api, Target { id, uid }: &Target) -> Result<bool, Problem> {
    let node = api.fetch(&format!("/api/v1/nodes/{}", segment(&id.name))).await?.unwrap_or_default();
    Ok(node["metadata"]["uid"] == *uid && node["spec"]["unschedulable"] == true)
}

impl Job {
    async fn run(&self, api: &Api, options: &Options) {
        if is_cordoned(api, &self.node).await == Ok(false) {
            return self.enter(State::Cancelled);
        }
        self.enter(State::Running);
        let limit = match options.timeout_seconds {
            0 => Duration::MAX,
            seconds => Duration::from_secs(seconds.into()),
        };
        self.enter(timeout(limit, evict::all(self, api, options)).await.unwrap_or(State::TimedOut));
    }

    fn enter(&self, state: State) {
        self.update(|drain| {
            tracing::info!(node = self.node.id.name, ?state, "drain");
            if !state.is_active() {
                self.stop.abort();
            }
            (drain.state, drain.since) = (state, now());
        });
    }

    /// Does nothing once this job has ended: the node may have another by then.
    fn update(&self, change: impl FnOnce(&mut Drain)) {
        self.cache.update_drains(|drains| {
            drains.get_mut(&self.node.uid).filter(|_| !self.stop.is_aborted()).map(change)
        });
    }
}
