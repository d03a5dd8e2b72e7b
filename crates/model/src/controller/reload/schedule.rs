//! Decides what the reload controller writes in one namespace, and when.
//!
//! - A workload waits for one window after its work is first seen, so changes that come together give one rollout.
//! - A workload has at most one write in flight, and waits again after it: one window, or longer after a failure.
//! - A console without the Lease counts the same windows and writes nothing, so it can take over at once.
//!
//! The schedule is kept in memory only. If it is lost, the windows start again and nothing else changes.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use jiff::Timestamp;

use super::{
    pause::should_resume,
    work::{DueReload, Work},
};
use crate::object::Workload;

const RETRY_DELAY: Duration = Duration::from_secs(5);
const OUTDATED_DELAY: Duration = Duration::from_secs(1);
const MAX_PARALLEL_WRITES: usize = 32;

/// When each write may be made. Its times are values of [`Now::elapsed`].
#[derive(Clone)]
pub struct Schedule {
    window: Duration,
    by_uid: BTreeMap<String, WriteState>,
    failed_uids: BTreeSet<String>,
    baselines_not_before: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum WriteState {
    WaitingUntil(Duration),
    InFlight,
}

#[derive(Clone, Copy)]
pub struct Now {
    /// This is the time since the schedule was made. Windows and retries use it, so setting the clock moves neither.
    pub elapsed: Duration,
    /// Pauses use this, because their start is stored in the cluster.
    pub wall_clock: Timestamp,
}

/// Whether this console holds the namespace's Lease.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Leader,
    Standby,
}

pub enum ReloadAction {
    /// Restart the workload, and report the result to [`Schedule::record_write`].
    Reload(DueReload),
    /// End the Deployment's pause, and report the result to [`Schedule::record_write`].
    Resume(Workload),
    /// Write the baselines that differ from the stored ones, if any do, and report a failure to
    /// [`Schedule::record_failed_store`].
    StoreBaselines,
    /// The workload has no more work, so the error of its last write no longer applies.
    ClearError { uid: String },
    /// The namespace has no more work. This is always the last action.
    Finish,
}

#[derive(Clone, Copy)]
pub enum WriteResult {
    Succeeded,
    Failed,
    /// The API server showed that the cache is behind, so nothing was written.
    Outdated,
}

/// Returns the next schedule, and the actions to take now.
pub fn decide(schedule: &Schedule, work: &Work, role: Role, now: Now) -> (Schedule, Vec<ReloadAction>) {
    let mut next = schedule.updated_for(work, now.elapsed);
    let mut actions = Vec::new();
    for uid in schedule.by_uid.keys() {
        if !next.by_uid.contains_key(uid) {
            actions.push(ReloadAction::ClearError { uid: uid.clone() });
        }
    }
    let mut in_flight = next.by_uid.values().filter(|state| **state == WriteState::InFlight).count();
    if work.is_done() && in_flight == 0 {
        actions.push(ReloadAction::Finish);
        return (next, actions);
    }
    if role == Role::Standby {
        return (next, actions);
    }

    // Reloads come first, so a paused Deployment gets its latest change before it is resumed.
    for due in &work.due {
        let uid = &due.workload.meta.uid;
        if in_flight < MAX_PARALLEL_WRITES && next.has_waited(uid, now.elapsed) {
            next.by_uid.insert(uid.clone(), WriteState::InFlight);
            in_flight += 1;
            actions.push(ReloadAction::Reload(due.clone()));
        }
    }
    for deployment in &work.paused {
        let uid = &deployment.meta.uid;
        if in_flight < MAX_PARALLEL_WRITES
            && next.has_waited(uid, now.elapsed)
            && should_resume(deployment, now.wall_clock)
        {
            next.by_uid.insert(uid.clone(), WriteState::InFlight);
            in_flight += 1;
            actions.push(ReloadAction::Resume(deployment.clone()));
        }
    }
    if now.elapsed >= next.baselines_not_before {
        actions.push(ReloadAction::StoreBaselines);
    }
    (next, actions)
}

impl Schedule {
    /// Starts the windows of the workloads in `work`, at an elapsed time of zero.
    pub fn new(window: Duration, work: &Work) -> Self {
        let empty = Self {
            window,
            by_uid: BTreeMap::new(),
            failed_uids: BTreeSet::new(),
            baselines_not_before: Duration::ZERO,
        };
        empty.updated_for(work, Duration::ZERO)
    }

    /// The wait after a write that succeeded also gives the cache time to see it.
    pub fn record_write(&mut self, uid: String, result: WriteResult, elapsed: Duration) {
        let wait = match result {
            WriteResult::Succeeded => self.window,
            WriteResult::Failed => RETRY_DELAY,
            WriteResult::Outdated => OUTDATED_DELAY,
        };
        match result {
            WriteResult::Succeeded => self.failed_uids.remove(&uid),
            WriteResult::Failed | WriteResult::Outdated => self.failed_uids.insert(uid.clone()),
        };
        self.by_uid.insert(uid, WriteState::WaitingUntil(elapsed + wait));
    }

    pub fn record_failed_store(&mut self, elapsed: Duration) {
        self.baselines_not_before = elapsed + RETRY_DELAY;
    }

    /// Whether the last write of a workload that still has work was a failure.
    pub fn is_failing(&self) -> bool {
        !self.failed_uids.is_empty()
    }

    /// Returns the time at which the next workload's wait ends.
    pub fn next_write_after(&self, elapsed: Duration) -> Option<Duration> {
        let ends = self.by_uid.values().filter_map(|state| match state {
            WriteState::WaitingUntil(end) if *end > elapsed => Some(*end),
            _ => None,
        });
        ends.min()
    }

    /// Starts a window for each workload that is new in `work`, and drops those with no work and no write in flight.
    fn updated_for(&self, work: &Work, elapsed: Duration) -> Self {
        let mut by_uid = self.by_uid.clone();
        by_uid.retain(|_, state| *state == WriteState::InFlight);
        for workload in work.due.iter().map(|due| &due.workload).chain(&work.paused) {
            let uid = &workload.meta.uid;
            let state =
                self.by_uid.get(uid).copied().unwrap_or(WriteState::WaitingUntil(elapsed + self.window));
            by_uid.insert(uid.clone(), state);
        }
        let failed_uids = self.failed_uids.iter().filter(|uid| by_uid.contains_key(*uid)).cloned().collect();
        Self { by_uid, failed_uids, ..*self }
    }

    fn has_waited(&self, uid: &str, elapsed: Duration) -> bool {
        matches!(self.by_uid.get(uid), Some(WriteState::WaitingUntil(end)) if *end <= elapsed)
    }
}
