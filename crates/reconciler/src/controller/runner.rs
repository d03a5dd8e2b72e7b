//! Runs a controller: one worker for each namespace that has work, acting only while it holds that namespace's Lease.
//!
//! A namespace that hangs or fails therefore holds up no other. The Lease keeps consoles from doing the same work
//! twice. It is no fence, so every write of a worker needs a precondition of its own.
//!
//! A worker lets go of the Lease while it cannot see, and for a moment whenever it has kept failing. Another console
//! may have the connection or the rights that this one lacks.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use futures::{StreamExt, stream::FuturesUnordered};
use tokio::time::Instant;

use super::lease::{self, Lease, LeaseState};
use crate::{
    cache::{Cache, LeaseRole},
    client::Api,
};

/// This is long enough for every other console to ask for the Lease.
const STEPPING_ASIDE: Duration = lease::RETRY_INTERVAL.saturating_mul(3);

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
    const NAME: &str;
    /// Each controller has its own Lease, so that a console which runs only one does not block the other.
    const LEASE_NAME: &str;

    /// Returns a worker for each namespace that has work and is not in `active`.
    fn find_work(&mut self, active: &BTreeSet<String>) -> Vec<Self::Worker>;

    /// Waits until it is worth calling [`Self::find_work`] again.
    fn wait(&self) -> impl Future<Output = ()> + Send;
}

pub trait Worker {
    fn namespace(&self) -> &str;

    /// Whether the kinds that the worker decides from are current.
    fn can_see(&self) -> bool;

    /// Decides from the cache as it is now. It may write only if `lease` is [`LeaseState::Held`].
    fn reconcile(&mut self, lease: LeaseState) -> impl Future<Output = Progress> + Send;

    /// Waits until it is worth calling [`Self::reconcile`] again.
    fn wait(&mut self) -> impl Future<Output = ()> + Send;
}

pub enum Progress {
    Continuing,
    /// Some of the work has failed, and has not succeeded since. The worker times its own retries.
    Failing,
    /// The namespace has no more work, so the worker ends and its Lease is released.
    Finished,
}

/// Runs until the future is dropped, which also stops every worker.
pub async fn run<C: Controller>(context: Context, mut controller: C) {
    let mut workers = FuturesUnordered::new();
    let mut active = BTreeSet::new();
    loop {
        for worker in controller.find_work(&active) {
            active.insert(worker.namespace().to_owned());
            workers.push(run_worker::<C>(&context, worker));
        }
        tokio::select! {
            Some(namespace) = workers.next() => { active.remove(&namespace); }
            () = controller.wait() => {}
        }
    }
}

/// Returns the worker's namespace once it has finished.
async fn run_worker<C: Controller>(context: &Context, mut worker: C::Worker) -> String {
    let mut lease = Lease::new(&context.api, worker.namespace(), C::LEASE_NAME, &context.identity);
    let mut failing_since: Option<Instant> = None;
    let mut steps_aside_until = Instant::now();
    let mut _role;
    loop {
        // The Lease comes first, because its request can take seconds and a decision must be fresh.
        let is_able = worker.can_see() && steps_aside_until <= Instant::now();
        let state = if is_able {
            lease.acquire_or_renew().await
        } else {
            lease.release().await;
            LeaseState::NotHeld
        };
        let role = match state {
            LeaseState::Held => LeaseRole::Leader,
            LeaseState::NotHeld if is_able => LeaseRole::Standby,
            LeaseState::NotHeld | LeaseState::Unknown(_) => LeaseRole::Unable,
        };
        _role = CountedRole::new(&context.cache, C::NAME, role);
        match worker.reconcile(state).await {
            Progress::Finished => break,
            Progress::Failing if role == LeaseRole::Leader => {
                if failing_since.get_or_insert_with(Instant::now).elapsed() >= lease::DURATION.get() {
                    tracing::warn!(
                        controller = C::NAME,
                        namespace = worker.namespace(),
                        "letting go of the Lease"
                    );
                    lease.release().await;
                    steps_aside_until = Instant::now() + STEPPING_ASIDE;
                }
            }
            Progress::Failing | Progress::Continuing => failing_since = None,
        }
        worker.wait().await;
    }
    lease.release().await;
    worker.namespace().to_owned()
}

/// Counts a worker in the metrics until it is dropped.
struct CountedRole<'a> {
    cache: &'a Cache,
    controller: &'static str,
    role: LeaseRole,
}

impl<'a> CountedRole<'a> {
    fn new(cache: &'a Cache, controller: &'static str, role: LeaseRole) -> Self {
        cache.count_lease(controller, role, 1);
        Self { cache, controller, role }
    }
}

impl Drop for CountedRole<'_> {
    fn drop(&mut self) {
        self.cache.count_lease(self.controller, self.role, -1);
    }
}
