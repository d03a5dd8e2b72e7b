//! Makes room for a DaemonSet's pods, node after node.
//!
//! A node is cordoned in the same write that says so in its report. So if the console dies, the others show the run as
//! interrupted, and the next run knows whether the node was cordoned before.

use std::time::Duration;

use futures::future::Abortable;
use rollcall_model::{
    api::{Problem, Target},
    cache::Snapshot,
    change::make_room::{KINDS, NodeMoves, RoomPlan},
    object::drain::{Drain, Report, Room, State},
};
use serde::Deserialize;
use serde_json::Value;
use tokio::time::{sleep, timeout};

use super::{
    Drains,
    job::{Job, read_node},
    reports::{is_cordoned, report_of, report_until_ended, update_node, with_cordon},
    retries::retrying,
};
use crate::{cache::parse, client::Api, util::now};

const TIME_FOR_EACH_NODE: Duration = Duration::from_secs(600);
/// Between two nodes there is nothing to cancel, so the run must not wait long for a cluster that is away.
const TIME_BETWEEN_NODES: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

struct Run {
    drains: Drains,
    api: Api,
    id: String,
    daemon_set: Target,
    plan: RoomPlan,
    done: usize,
}

impl Drains {
    /// Goes on in the background. It fails if this console is making room for the DaemonSet already.
    pub fn make_room(&self, api: Api, daemon_set: &Target, plan: RoomPlan) -> Result<(), Problem> {
        let nodes = Vec::from_iter(plan.nodes.iter().map(|moves| moves.node.clone()));
        let Some(first) = nodes.first() else { return Ok(()) };
        self.check_idle(&nodes)?;
        let id = format!("{:016x}", fastrand::u64(..));
        let run = Run { drains: self.clone(), api, id, daemon_set: daemon_set.clone(), plan, done: 0 };
        let mut is_running = false;
        self.cache.update_drains(|drains| {
            is_running = drains.get(&daemon_set.uid).is_some_and(|last| last.state.is_active());
            if !is_running {
                drains.insert(daemon_set.uid.clone(), run.summary(State::Running));
            }
        });
        if is_running {
            return Err(Problem::AlreadyDraining { node: first.id.name.clone() });
        }
        tokio::spawn(run.until_ended());
        Ok(())
    }
}

impl Run {
    /// A node on which nothing can move any more is left out. Anything else that goes wrong ends the run.
    async fn until_ended(mut self) {
        let mut state = State::Done;
        for shown in self.plan.nodes.clone() {
            match self.make_room_on(&shown).await {
                Ok(None) => continue,
                Ok(Some(State::Done)) => self.done += 1,
                Ok(Some(other)) => state = other,
                Err(cause) => state = State::Failed { cause: Some(cause) },
            }
            if state != State::Done {
                break;
            }
            self.show(State::Running);
        }
        self.show(state);
    }

    async fn make_room_on(&self, shown: &NodeMoves) -> Result<Option<State>, Problem> {
        let node = &shown.node;
        let timed_out = Problem::TimedOut { seconds: TIME_BETWEEN_NODES.as_secs() };
        let looked = timeout(TIME_BETWEEN_NODES, self.look_at(shown)).await.unwrap_or(Err(timed_out));
        let Some(was_cordoned) = looked? else { return Ok(None) };
        let (job, abort_registration) =
            Job::queued(&self.drains.cache, node, &self.id, Some(self.room(was_cordoned)));
        self.drains.jobs_by_node_uid.lock().insert(node.uid.clone(), job.clone());
        job.set_state(State::Running);

        let work = async {
            let state = timeout(TIME_FOR_EACH_NODE, self.cordon_and_move(&job, shown))
                .await
                .unwrap_or(Ok(State::TimedOut));
            job.set_state(state.unwrap_or_else(|cause| State::Failed { cause: Some(cause) }));
        };
        _ = Abortable::new(work, abort_registration).await;

        // A report of another run means that the cordon is now that run's.
        let restore = |live: &Value| {
            let report = Report::of(live).filter(|report| report.run == self.id)?;
            Some((with_cordon(live, was_cordoned && is_cordoned(live), None), report.state))
        };
        let last_report = retrying(|| update_node(&self.api, node, restore)).await;
        self.drains.forget(std::slice::from_ref(node));
        // Another console can have cancelled the run just as this node was finished.
        Ok(Some(last_report?.filter(|state| *state == State::Cancelled).unwrap_or(job.state().0)))
    }

    /// Returns whether the node has a cordon of somebody else's, or `None` if it is to be left out.
    async fn look_at(&self, shown: &NodeMoves) -> Result<Option<bool>, Problem> {
        let live = retrying(|| read_node(&self.api, &shown.node)).await?;
        let Ok(node) = Deserialize::deserialize(&live).map(parse::node) else { return Ok(None) };
        if self.moves_on(shown).await?.is_none() {
            return Ok(None);
        }
        self.drains.check_idle(std::slice::from_ref(&shown.node))?;
        let interrupted = node.drain.and_then(|report| report.room);
        Ok(Some(node.cordoned && interrupted.is_none_or(|room| room.was_cordoned)))
    }

    async fn cordon_and_move(&self, job: &Job, shown: &NodeMoves) -> Result<State, Problem> {
        let cordon =
            |live: &Value| Some((with_cordon(live, true, Some(&report_of(job, &State::Running))), ()));
        retrying(|| update_node(&self.api, &job.node, cordon)).await?.ok_or(Problem::NotFound)?;
        tokio::select! {
            moved = self.move_pods(job, shown) => moved,
            () = report_until_ended(self.api.clone(), vec![job.clone()]) => Ok(State::Cancelled),
        }
    }

    async fn move_pods(&self, job: &Job, shown: &NodeMoves) -> Result<State, Problem> {
        // Once the node controller has tainted the node, the scheduler has surely seen the cordon too.
        let is_closed = |snapshot: &Snapshot<'_>| {
            let node = snapshot.index.nodes.get("", &job.node.id.name).ok_or(Problem::NotFound)?;
            Ok(node.cordoned
                && node.taints.iter().any(|taint| taint.key == "node.kubernetes.io/unschedulable"))
        };
        self.until(is_closed).await?;
        let moving = async {
            // Pods can have come or gone before the cordon.
            let moves = self.moves_on(shown).await?.ok_or(Problem::PlanOutdated)?;
            let state = job.evict(&self.api, &moves.evictions).await;
            if state == State::Done {
                self.until(|snapshot| moves.has_settled(snapshot, &self.daemon_set)).await?;
            }
            Ok(state)
        };
        // Anybody can uncordon the node, and that stops the run, as it stops a drain.
        tokio::select! {
            moved = moving => moved,
            reopened = self.until(|snapshot| Ok(!is_closed(snapshot)?)) => reopened.map(|()| State::Cancelled),
        }
    }

    async fn moves_on(&self, shown: &NodeMoves) -> Result<Option<NodeMoves>, Problem> {
        self.until(|snapshot| Ok(snapshot.connection.check_current(&KINDS, None).is_ok())).await?;
        self.drains
            .cache
            .with_detached_snapshot(|snapshot| self.plan.moves_now(snapshot, &self.daemon_set, shown))
    }

    async fn until(&self, holds: impl Fn(&Snapshot<'_>) -> Result<bool, Problem>) -> Result<(), Problem> {
        while !self.drains.cache.with_snapshot(&holds)? {
            sleep(POLL_INTERVAL).await;
        }
        Ok(())
    }

    fn show(&self, state: State) {
        self.drains
            .cache
            .update_drains(|drains| _ = drains.insert(self.daemon_set.uid.clone(), self.summary(state)));
    }

    fn summary(&self, state: State) -> Drain {
        Drain { state, since: now(), pods: Vec::new(), is_elsewhere: false, room: Some(self.room(false)) }
    }

    fn room(&self, was_cordoned: bool) -> Room {
        Room {
            daemon_set: self.daemon_set.uid.clone(),
            done: self.done,
            total: self.plan.nodes.len(),
            was_cordoned,
        }
    }
}
