//! Follows one container's log, across its restarts and lost connections.

use std::{sync::Arc, time::Duration};

use futures::AsyncBufReadExt;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Pod;
use kube::api::LogParams;
use parking_lot::Mutex;
use rollcall_model::{
    logs::{MAX_LINES, Origin, Position, Query},
    problem::Problem,
    view::Name,
};
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, timeout},
};

use super::{
    SKEW,
    lines::{Filter, Splitter},
    outbox::{Outbox, State},
};
use crate::{
    api::{DEADLINE, Failure, segment, within},
    now,
    seat::Seat,
};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
const LONGEST_REST: Duration = Duration::from_secs(600);
const LASTING: Duration = Duration::from_secs(3);
/// A connection that a NAT has dropped looks like a quiet log, so such a log is opened anew.
const SILENCE: Duration = Duration::from_secs(120);

/// Of the whole process, since each takes a file descriptor.
static CONNECTIONS: Semaphore = Semaphore::const_new(3000);

#[derive(Clone, Copy)]
pub enum Start {
    /// With the query's tail.
    Usual,
    /// In Unix seconds.
    Since(i64),
    After(Position),
}

/// What the followers of one query have in common.
pub struct Shared {
    pub pods: kube::Api<Pod>,
    pub seat: Arc<Seat>,
    pub query: Query,
    pub filter: Filter,
    pub outbox: Mutex<Outbox>,
}

pub struct Follower {
    pub shared: Arc<Shared>,
    pub origin: Arc<Origin>,
    pub start: Start,
}

/// What tells that a container may have started since it was last asked for.
#[derive(PartialEq)]
struct Sighting {
    restarts: u32,
    started: Option<i64>,
    status: String,
    message: Option<String>,
    is_stale: bool,
}

impl Follower {
    /// A log ends with its container, so it is opened again and again to pick up the next run.
    pub async fn run(mut self) {
        let (previous, mut pause) = (self.shared.query.previous, FIRST_PAUSE);
        let mut was_cut_off = !matches!(self.start, Start::Usual);
        loop {
            let (before, opened) = (self.sighting(), Instant::now());
            let problem = match &before {
                // A successor of the same name has a follower of its own.
                None => None,
                Some(_) if self.origin.node.is_empty() => Some(self.not_started(String::new())),
                Some(before) => {
                    self.attempt(before, was_cut_off).await.err().and_then(|failure| self.blame(failure))
                }
            };
            if matches!(self.start, Start::Usual)
                && !previous
                && matches!(problem, Some(Problem::NotStarted { .. }))
            {
                self.start = Start::Since(now() - SKEW);
            }
            let is_over = matches!(problem, None | Some(Problem::NoPreviousRun));
            was_cut_off = !is_over && !matches!(problem, Some(Problem::NotStarted { .. }));
            self.announce(problem.map_or(State::Ended, State::Silent));
            if previous && is_over && before.is_some() {
                return;
            }
            // A log that ends at once is a stopped container's. It is asked for again when its pod changes.
            let has_lasted = opened.elapsed() > LASTING;
            pause = if has_lasted {
                FIRST_PAUSE
            } else {
                (pause * 2).min(if is_over { LONGEST_REST } else { LONGEST_PAUSE })
            };
            let due = Instant::now() + pause;
            sleep(FIRST_PAUSE).await;
            while Instant::now() < due && self.sighting() == before {
                sleep(FIRST_PAUSE).await;
            }
        }
    }

    async fn attempt(&mut self, before: &Sighting, was_cut_off: bool) -> Result<(), Failure> {
        let is_lost = |failure: &Failure| matches!(failure, Failure::Other(Problem::Refused { .. }));
        if self.shared.query.previous {
            return match self.read(true).await {
                // The kubelet keeps one dead container. Right after a crash that is the current one.
                Err(failure) if is_lost(&failure) && before.started.is_none() => self.read(false).await,
                other => other,
            };
        }
        // It may have restarted meanwhile, unknown to the cache. Lines that were read before are known by their position.
        if was_cut_off && !matches!(self.start, Start::Usual) {
            self.read(true).await.or_else(|failure| {
                if is_lost(&failure) || failure.code() == Some(400) { Ok(()) } else { Err(failure) }
            })?;
        }
        self.read(false).await
    }

    async fn read(&mut self, previous: bool) -> Result<(), Failure> {
        let (shared, origin) = (Arc::clone(&self.shared), Arc::clone(&self.origin));
        let mut options = LogParams {
            container: Some(origin.container.clone()),
            follow: !previous,
            previous,
            timestamps: true,
            ..LogParams::default()
        };
        let _connection = CONNECTIONS.try_acquire().map_err(|_| Failure::Other(Problem::TooManyStreams))?;
        let mut read_until = None;
        match self.start {
            Start::Usual => {
                options.tail_lines = Some(i64::from(shared.query.tail).min(MAX_LINES as i64));
                options.since_seconds = shared.query.since.map(|seconds| seconds.max(1).into());
            }
            Start::Since(second) => options.since_time = Timestamp::from_second(second).ok(),
            // The API counts whole seconds. One more keeps in the lines that are stamped a little out of order.
            Start::After(position) => {
                (options.since_time, read_until) =
                    (Timestamp::from_second(position.second() - 1).ok(), Some(position));
            }
        }
        let mut log =
            Box::pin(within(DEADLINE, shared.pods.log_stream(&segment(&origin.pod), &options)).await?);
        let mut splitter = Splitter::default();
        if !previous {
            self.announce(State::Following);
        }
        // From now on nothing is skipped, even if there is no line yet.
        if matches!(self.start, Start::Usual) && !previous {
            self.start = Start::Since(now());
        }
        loop {
            let broken =
                |error: std::io::Error| Failure::Other(Problem::Unreachable { detail: error.to_string() });
            let Ok(bytes) = timeout(SILENCE, log.fill_buf()).await else { return Ok(()) };
            let bytes = bytes.map_err(broken)?;
            let length = bytes.len();
            let mut lines = if length == 0 { splitter.finish() } else { splitter.feed(bytes) };
            log.consume_unpin(length);
            lines.retain(|line| Some(line.position) > read_until);
            if let Some(last) = lines.last().map(|line| line.position) {
                self.start = Start::After(last);
                lines.retain(|line| shared.filter.accepts(&line.text));
                shared.outbox.lock().add(&origin, lines, last);
            }
            if length == 0 {
                return splitter
                    .remark
                    .map_or(Ok(()), |detail| Err(Failure::Other(Problem::Refused { detail })));
            }
            tokio::task::consume_budget().await;
        }
    }

    /// `None` for a pod that has gone.
    fn blame(&self, failure: Failure) -> Option<Problem> {
        match failure {
            Failure::Status(status) if status.code == 404 => None,
            Failure::Status(status) if status.code == 400 => Some(match self.shared.query.previous {
                true => Problem::NoPreviousRun,
                false => {
                    self.not_started(status.message.rsplit("to start: ").next().unwrap_or_default().into())
                }
            }),
            other => Some(other.into()),
        }
    }

    /// The kubelet gives a reason in a word or two. The pod's status may have the whole story.
    fn not_started(&self, reason: String) -> Problem {
        let pod = self.sighting();
        let story = pod.and_then(|pod| pod.message.or(reason.is_empty().then_some(pod.status)));
        let parts: Vec<_> = [reason].into_iter().chain(story).filter(|part| !part.is_empty()).collect();
        Problem::NotStarted { detail: parts.join(": ") }
    }

    fn sighting(&self) -> Option<Sighting> {
        let name = Name { namespace: self.shared.query.of.namespace.clone(), name: self.origin.pod.clone() };
        self.shared.seat.look(|scene| {
            let pod = scene.pod(&name).ok().filter(|pod| pod.meta.uid == self.origin.uid)?;
            Some(Sighting {
                restarts: pod.restarts,
                started: pod.started,
                status: pod.status.clone(),
                message: pod.message.clone(),
                is_stale: scene.connection.outage.is_some(),
            })
        })
    }

    fn announce(&self, state: State) {
        self.shared.outbox.lock().set_state(&self.origin, state);
    }
}
