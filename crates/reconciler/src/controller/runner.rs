//! Runs a controller: one worker for each namespace that has work, acting only while it holds that namespace's Lease.
//!
//! A namespace that hangs or fails therefore holds up no other. The Lease keeps consoles from doing the same work
//! twice. It is no fence, so every write of a worker needs a precondition of its own.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use futures::{StreamExt, stream::FuturesUnordered};
use tokio::time::sleep;

use super::lease::{Lease, LeaseState};
use crate::{cache::Cache, client::Api};

const RETRY_DELAY: Duration = Duration::from_secs(1);

/// What a controller works with.
#[derive(Clone)]
pub struct Context {
    pub cache: Arc<Cache>,
    /// This has the console's own credentials.
    pub api: Api,
    /// Names this process in the Leases that it takes.
    pub identity: String,
}

pub trait Controller {
    type Worker: Worker;
    /// Each controller has its own Lease, so that a console which runs only one does not block the other.
    const LEASE_NAME: &str;

    /// Returns a worker for each namespace that has work and is not in `active`.
    fn find_work(&mut self, active: &BTreeSet<String>) -> Vec<Self::Worker>;

    /// Waits until it is worth calling [`Self::find_work`] again.
    fn wait(&self) -> impl Future<Output = ()> + Send;
}

pub trait Worker {
    fn namespace(&self) -> &str;

    /// A worker that cannot decide, as on a stale cache, lets the Lease run out for a console that can.
    fn needs_lease(&self) -> bool;

    /// Decides from the cache as it is now. It may write only if `lease` is [`LeaseState::Held`].
    fn reconcile(&mut self, lease: LeaseState) -> impl Future<Output = Progress> + Send;

    /// Waits until it is worth calling [`Self::reconcile`] again.
    fn wait(&mut self) -> impl Future<Output = ()> + Send;
}

pub enum Progress {
    Continuing,
    /// The runner waits a little longer before it tries again.
    Failed,
    /// The namespace has no more work, so the worker ends and its Lease is released.
    Finished,
}

/// Runs until the future is dropped, which also stops every worker.
pub async fn run<C: Controller>(context: Context, mut controller: C) {
    let mut workers = FuturesUnordered::new();
    let mut active = BTreeSet::new();
    loop {
        for worker in controller.find_work(&active) {
            let lease = Lease::new(&context.api, worker.namespace(), C::LEASE_NAME, &context.identity);
            active.insert(worker.namespace().to_owned());
            workers.push(run_worker(lease, worker));
        }
        tokio::select! {
            Some(namespace) = workers.next() => { active.remove(&namespace); }
            () = controller.wait() => {}
        }
    }
}

/// Returns the worker's namespace once it has finished.
async fn run_worker(mut lease: Lease, mut worker: impl Worker) -> String {
    loop {
        // The Lease comes first, because its request can take seconds and a decision must be fresh.
        let lease_state =
            if worker.needs_lease() { lease.acquire_or_renew().await } else { LeaseState::NotHeld };
        match worker.reconcile(lease_state).await {
            Progress::Continuing => {}
            Progress::Failed => sleep(RETRY_DELAY).await,
            Progress::Finished => break,
        }
        worker.wait().await;
    }
    lease.release().await;
    worker.namespace().to_owned()
}
