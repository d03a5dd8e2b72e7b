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
use tokio::time::{Instant, sleep};

use super::{
    lines::{Filter, Splitter},
    outbox::{Outbox, State},
};
use crate::{
    api::{DEADLINE, Failure, segment, within},
    cache::Cache,
};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);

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
    pub cache: Arc<Cache>,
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
}

impl Follower {
    /// A log ends with its container, so it is opened again and again to pick up the next run.
    pub async fn run(mut self) {
        let (previous, mut pause, mut was_cut_off) = (self.shared.query.previous, FIRST_PAUSE, true);
        // A successor of the same name has a follower of its own.
        while let Some(before) = self.sighting() {
            // The container may have restarted meanwhile. Lines that were read before are known by their position.
            if was_cut_off && !previous && before.restarts > 0 && matches!(self.start, Start::After(_)) {
                _ = self.read(true).await;
            }
            let opened = Instant::now();
            let mut outcome = if self.origin.node.is_empty() { Ok(()) } else { self.read(previous).await };
            // The kubelet keeps one dead container. Right after a crash that is the current one.
            if previous
                && before.started.is_none()
                && matches!(outcome, Err(Failure::Other(Problem::Refused { .. })))
            {
                outcome = self.read(false).await;
            }
            let problem = match outcome {
                Ok(()) if self.origin.node.is_empty() => Some(self.not_started(String::new())),
                Ok(()) => None,
                Err(failure) => self.blame(failure),
            };
            was_cut_off = matches!(
                problem,
                Some(Problem::Unreachable { .. } | Problem::TimedOut { .. } | Problem::Refused { .. })
            );
            let is_final = previous && matches!(problem, None | Some(Problem::NoPreviousRun));
            self.announce(problem.map_or(State::Ended, State::Silent));
            if is_final {
                return;
            }
            pause = match opened.elapsed() > pause {
                _ if was_cut_off => PAUSE_AFTER_FAILURE,
                true => FIRST_PAUSE,
                false => LONGEST_PAUSE.min(pause * 2),
            };
            let due = Instant::now() + pause;
            loop {
                sleep(FIRST_PAUSE).await;
                if Instant::now() >= due || self.sighting().as_ref() != Some(&before) {
                    break;
                }
            }
        }
        self.announce(State::Ended);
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
        // One that has ended is not announced as live again until it has a new line.
        if !previous && shared.outbox.lock().state(&origin) != Some(&State::Ended) {
            self.announce(State::Following);
        }
        loop {
            let broken =
                |error: std::io::Error| Failure::Other(Problem::Unreachable { detail: error.to_string() });
            let bytes = log.fill_buf().await.map_err(broken)?;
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
        self.shared.cache.look(|scene| {
            let pod = scene.pod(&name).ok().filter(|pod| pod.meta.uid == self.origin.uid)?;
            Some(Sighting {
                restarts: pod.restarts,
                started: pod.started,
                status: pod.status.clone(),
                message: pod.message.clone(),
            })
        })
    }

    fn announce(&self, state: State) {
        self.shared.outbox.lock().set_state(&self.origin, state);
    }
}
