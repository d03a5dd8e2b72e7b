//! Tells the other consoles how this one's drains stand, in an annotation on each node. Through the same annotation
//! another console cancels a drain.
//!
//! A drain does not depend on its reports. If they cannot be written, the others show it as interrupted or not at all.

use std::time::Duration;

use rollcall_model::{
    api::{Problem, Target},
    document::pointer,
    object::drain::{Report, State},
};
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::job::Job;
use crate::{
    client::{Api, read_change_write},
    util::{Backoff, Delay, now},
};

const HEARTBEAT: Delay = Delay::seconds("drain-heartbeat", 10);
const HEARTBEATS_UNTIL_INTERRUPTED: u32 = 3;
const POLL_INTERVAL: Duration = Duration::from_millis(200);
const MAX_ATTEMPTS: usize = 5;
const UNSCHEDULABLE: &str = "/spec/unschedulable";

/// Reports on one job.
struct Reporter {
    job: Job,
    /// The last state that was stored, and when.
    reported: Option<(State, Instant)>,
}

/// Reports on the jobs of one run, until each has ended and that has been stored or refused.
pub async fn report_until_ended(api: Api, jobs: Vec<Job>) {
    let mut reporters: Vec<_> = jobs.into_iter().map(|job| Reporter { job, reported: None }).collect();
    let mut backoff = Backoff::up_to(HEARTBEAT.get());
    while !reporters.is_empty() {
        for Reporter { job, .. } in reporters.iter().filter(|reporter| reporter.job.is_cancelled_in_cache()) {
            job.cancel();
        }
        let Some(position) = reporters.iter().position(Reporter::is_due) else {
            sleep(POLL_INTERVAL).await;
            continue;
        };
        match reporters[position].report(&api).await {
            Ok(Reporting::GoesOn) => backoff.reset(),
            Ok(Reporting::Ended) => _ = reporters.remove(position),
            Err(problem) if problem.is_transient() || reporters[position].job.is_active() => {
                sleep(backoff.next_wait()).await;
            }
            Err(problem) => {
                let node = reporters.remove(position).job.node.id.name;
                tracing::warn!(node, ?problem, "cannot tell the other consoles how a drain has ended");
            }
        }
    }
}

enum Reporting {
    GoesOn,
    Ended,
}

impl Reporter {
    fn is_due(&self) -> bool {
        let Some((reported, at)) = &self.reported else { return true };
        let (state, _) = self.job.state();
        state != *reported || state == State::Running && at.elapsed() >= HEARTBEAT.get()
    }

    async fn report(&mut self, api: &Api) -> Result<Reporting, Problem> {
        let Self { job, reported } = &*self;
        let stored = update_node(api, &job.node, |node| {
            let (state, _) = job.state();
            let may_write = match Report::of(node) {
                Some(live) if live.run == job.run => live.state != State::Cancelled,
                // Only the first report may replace that of another drain.
                Some(_) => reported.is_none() && state != State::Cancelled,
                None => true,
            };
            let report = report_of(job, &state);
            (may_write && is_cordoned(node)).then(|| (Report::put_on(Some(&report), node), state))
        });
        let Some(state) = stored.await? else {
            // Somebody has cancelled the drain, started another, or uncordoned the node.
            job.cancel();
            return Ok(Reporting::Ended);
        };
        let reporting = if state.is_active() { Reporting::GoesOn } else { Reporting::Ended };
        self.reported = Some((state, Instant::now()));
        Ok(reporting)
    }
}

pub fn report_of(job: &Job, state: &State) -> Report {
    // A failure's cause can name a pod.
    let state = if let State::Failed { .. } = state { State::Failed { cause: None } } else { state.clone() };
    let valid_for = (HEARTBEAT.get() * HEARTBEATS_UNTIL_INTERRUPTED).as_secs().try_into().unwrap_or(u32::MAX);
    let (_, since) = job.state();
    Report { run: job.run.clone(), state, since, written: now(), valid_for, seen: 0, room: job.room.clone() }
}

/// Cancels a drain that another console runs.
pub async fn cancel(api: &Api, node: &Target) -> Result<(), Problem> {
    let cancelled = update_node(api, node, |live| {
        let report = Report::of(live).filter(|report| report.state.is_active())?;
        Some((Report::put_on(Some(&Report { state: State::Cancelled, since: now(), ..report }), live), ()))
    });
    cancelled.await?.ok_or_else(|| Problem::NoDrainHere { node: node.id.name.clone() })
}

/// Takes the report off a node that has been uncordoned with another tool.
pub async fn remove(api: &Api, node: &Target) {
    _ = update_node(api, node, |live| (!is_cordoned(live)).then(|| (Report::put_on(None, live), ()))).await;
}

pub fn is_cordoned(node: &Value) -> bool {
    node["spec"]["unschedulable"] == true
}

pub fn with_cordon(node: &Value, is_cordoned: bool, report: Option<&Report>) -> Value {
    let mut node = Report::put_on(report, node);
    if is_cordoned {
        pointer::set(&mut node, UNSCHEDULABLE, true.into());
    } else {
        pointer::remove(&mut node, UNSCHEDULABLE);
    }
    node
}

/// Returns `None` if the node has gone or been replaced, or if `change` finds nothing to do.
pub async fn update_node<T>(
    api: &Api,
    Target { id, uid }: &Target,
    change: impl Fn(&Value) -> Option<(Value, T)>,
) -> Result<Option<T>, Problem> {
    let outcome = read_change_write(api, "/api/v1/nodes", &id.name, MAX_ATTEMPTS, |live| {
        Ok(live.filter(|live| live["metadata"]["uid"] == *uid).and_then(&change))
    });
    outcome.await?.stored()
}
