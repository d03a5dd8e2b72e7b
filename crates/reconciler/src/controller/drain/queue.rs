//! The drains that this process knows of.

use std::{collections::HashMap, slice, sync::Arc, time::Duration};

use futures::future::{AbortRegistration, Abortable};
use parking_lot::Mutex;
use rollcall_model::{
    api::{Kind, Problem, Target},
    controller::drain::Options,
    object::drain::State,
};
use tokio::time::{sleep, timeout};

use super::{
    job::{Job, read_node},
    reports::{self, is_cordoned},
    retries::retrying,
};
use crate::{cache::Cache, client::Api};

const CORDON_DEADLINE: Duration = Duration::from_secs(60);
const OUTCOME_LIFETIME: Duration = Duration::from_secs(600);
const UNCORDON_POLL_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Drains {
    pub(super) cache: Arc<Cache>,
    pub(super) jobs_by_node_uid: Arc<Mutex<HashMap<String, Job>>>,
}

impl Drains {
    pub fn new(cache: &Arc<Cache>) -> Self {
        Self { cache: Arc::clone(cache), jobs_by_node_uid: Arc::default() }
    }

    /// Fails if one of the nodes is being drained or waits to be, on any console.
    pub fn check_idle(&self, nodes: &[Target]) -> Result<(), Problem> {
        match self.cache.with_snapshot(|snapshot| nodes.iter().find(|node| snapshot.is_draining(node))) {
            Some(node) => Err(Problem::AlreadyDraining { node: node.id.name.clone() }),
            None => Ok(()),
        }
    }

    /// Drains the nodes one after another. They must be cordoned, or only the first if the options say so.
    pub fn start(&self, api: Api, nodes: &[Target], options: &Options) {
        self.cancel_own(nodes);
        let run = format!("{:016x}", fastrand::u64(..));
        let mut queue = Vec::new();
        for node in nodes {
            let (job, abort_registration) = Job::queued(&self.cache, node, &run, None);
            self.jobs_by_node_uid.lock().insert(node.uid.clone(), job.clone());
            queue.push((job, abort_registration));
        }
        if options.cordons_in_turn {
            tokio::spawn(self.clone().cordon_and_drain_in_turn(api, queue, options.clone()));
            return;
        }
        self.follow_cordoned(&api, queue.iter().map(|(job, _)| job.clone()).collect());
        let options = options.clone();
        tokio::spawn(async move {
            // The run goes on after a drain that fails, as kubectl's does.
            for (job, abort_registration) in queue {
                _ = Abortable::new(job.run(&api, &options), abort_registration).await;
            }
        });
    }

    /// A drain that does not finish ends the run, so that no further node is taken out of service.
    async fn cordon_and_drain_in_turn(
        self,
        api: Api,
        queue: Vec<(Job, AbortRegistration)>,
        options: Options,
    ) {
        let mut has_stopped = false;
        for (position, (job, abort_registration)) in queue.into_iter().enumerate() {
            if has_stopped {
                job.set_state(State::NotTried);
                tokio::spawn(self.clone().forget_later(job));
            } else if job.is_active() {
                let turn = self.cordon_and_drain(&api, &job, &options, position == 0);
                _ = Abortable::new(turn, abort_registration).await;
                // An autoscaler may well remove a node that waits or has been emptied, which is no reason to stop.
                let has_gone = async || read_node(&api, &job.node).await.is_ok_and(|node| node.is_null());
                has_stopped = job.state().0 != State::Done && !has_gone().await;
            }
        }
    }

    async fn cordon_and_drain(&self, api: &Api, job: &Job, options: &Options, is_cordoned: bool) {
        if !is_cordoned {
            let timed_out = Err(Problem::TimedOut { seconds: CORDON_DEADLINE.as_secs() });
            if let Err(cause) =
                timeout(CORDON_DEADLINE, retrying(|| job.cordon(api))).await.unwrap_or(timed_out)
            {
                tokio::spawn(self.clone().forget_later(job.clone()));
                return job.set_state(State::Failed { cause: Some(cause) });
            }
        }
        self.follow_cordoned(api, vec![job.clone()]);
        job.run(api, options).await;
    }

    /// No uncordon will clear away the outcome on a node that was never cordoned.
    async fn forget_later(self, job: Job) {
        sleep(OUTCOME_LIFETIME).await;
        let is_latest =
            self.jobs_by_node_uid.lock().get(&job.node.uid).is_some_and(|latest| latest.run == job.run);
        if is_latest {
            self.forget(slice::from_ref(&job.node));
        }
    }

    /// Reports on jobs whose nodes are cordoned, and ends each if its cordon goes.
    fn follow_cordoned(&self, api: &Api, jobs: Vec<Job>) {
        for job in &jobs {
            tokio::spawn(self.clone().forget_once_uncordoned(api.clone(), job.node.clone()));
        }
        tokio::spawn(reports::report_until_ended(api.clone(), jobs));
    }

    /// Cancels the node's drain, whichever console runs it.
    pub async fn cancel(&self, api: &Api, node: &Target) -> Result<(), Problem> {
        let own = self.jobs_by_node_uid.lock().get(&node.uid).cloned();
        match own.filter(Job::is_active) {
            Some(job) => {
                job.cancel();
                // A node that was still waiting for its cordon has nothing left to show.
                if self.is_uncordoned(api, node).await {
                    self.forget(slice::from_ref(node));
                }
            }
            None => reports::cancel(api, node).await?,
        }
        Ok(())
    }

    fn cancel_own(&self, nodes: &[Target]) {
        let mut jobs = self.jobs_by_node_uid.lock();
        for node in nodes {
            if let Some(job) = jobs.remove(&node.uid) {
                job.cancel();
            }
        }
    }

    /// Cancels the drains and removes them from the pages, for nodes that are uncordoned or gone.
    pub fn forget(&self, nodes: &[Target]) {
        self.cancel_own(nodes);
        self.cache.update_drains(|drains| {
            for node in nodes {
                drains.remove(&node.uid);
            }
        });
    }

    /// Anybody can uncordon or delete a node, and that must stop its drain.
    async fn forget_once_uncordoned(self, api: Api, node: Target) {
        while !self.is_uncordoned(&api, &node).await {
            sleep(UNCORDON_POLL_INTERVAL).await;
        }
        self.forget(slice::from_ref(&node));
        reports::remove(&api, &node).await;
    }

    /// The cache may not have seen the cordon yet, so the API server has to confirm what the cache says.
    async fn is_uncordoned(&self, api: &Api, node: &Target) -> bool {
        let is_uncordoned_in_cache = self.cache.with_snapshot(|snapshot| {
            let cached =
                snapshot.index.nodes.get("", &node.id.name).filter(|found| found.meta.uid == node.uid);
            snapshot.access.check(Kind::Nodes, None).is_ok() && cached.is_none_or(|found| !found.cordoned)
        });
        if !is_uncordoned_in_cache {
            return false;
        }
        match read_node(api, node).await {
            Ok(node) => !is_cordoned(&node),
            // The caller's token can expire long before the node is uncordoned. Then the cache is believed.
            Err(Problem::Unauthorized) => true,
            Err(_) => false,
        }
    }
}
