//! Follows one container's log, across its restarts and lost connections.

use std::{sync::Arc, time::Duration};

use futures::AsyncBufReadExt;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Pod;
use kube::api::LogParams;
use parking_lot::Mutex;
use rollcall_model::{
    api::{Kind, Name, Problem},
    view::logs::{MAX_LINES, Origin, Position, Query},
};
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, timeout},
};

use super::{
    lines::{Filter, Splitter},
    outbox::{Outbox, State},
};
use crate::{
    access::UserClient,
    client::{Failure, await_response, paths::escape},
    util::now,
};

/// A node's clock may be this far behind the console's.
pub const CLOCK_SKEW_SECONDS: i64 = 30;
const FIRST_DELAY: Duration = Duration::from_millis(500);
const LONGEST_DELAY_AFTER_FAILURE: Duration = Duration::from_secs(15);
const LONGEST_DELAY_AFTER_END: Duration = Duration::from_secs(600);
/// A log that stayed open this long resets the delay.
const STABLE_AFTER: Duration = Duration::from_secs(3);
/// A connection that a NAT has dropped looks like a quiet log, so such a log is opened anew.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);

/// This limit is for the whole process, since each open log takes a file descriptor.
static CONNECTIONS: Semaphore = Semaphore::const_new(3000);

#[derive(Clone, Copy)]
pub enum Start {
    /// Reading starts where the query's `tail` and `since` say.
    Tail,
    /// Reading starts at this Unix second.
    Since(i64),
    After(Position),
}

/// What the followers of one query have in common.
pub struct Shared {
    pub pods: kube::Api<Pod>,
    pub user: Arc<UserClient>,
    pub query: Query,
    pub filter: Filter,
    pub outbox: Mutex<Outbox>,
}

pub struct Follower {
    pub shared: Arc<Shared>,
    pub origin: Arc<Origin>,
    pub start: Start,
    /// Reading was interrupted, and no line has come since to show whether the log still reaches back that far.
    pub may_have_gap: bool,
}

/// A change to any of these fields suggests that the container has started, so its log is opened again at once.
#[derive(PartialEq)]
struct PodState {
    restarts: u32,
    started: Option<i64>,
    status: String,
    message: Option<String>,
    is_stale: bool,
}

/// One of the two runs of a container whose logs the kubelet keeps.
#[derive(Clone, Copy, PartialEq)]
enum Run {
    Current,
    Previous,
}

/// Why a log is no longer being read.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    /// The log was read to its end, or there is none to read.
    Ended,
    NotStarted,
    /// The container may have restarted since, so the end of its previous run may be unread.
    Interrupted,
}

impl Follower {
    /// A log ends with its container, so it is opened again and again to pick up the next run.
    pub async fn run(mut self) {
        let wants_previous_run = self.shared.query.previous;
        let mut delay = FIRST_DELAY;
        let mut stop = if matches!(self.start, Start::Tail) { Stop::NotStarted } else { Stop::Interrupted };
        loop {
            let pod = self.pod_state();
            let opened = Instant::now();
            let problem = match &pod {
                // The pod has gone. A successor of the same name has a follower of its own.
                None => None,
                Some(_) if self.origin.node.is_empty() => Some(self.not_started(String::new())),
                Some(pod) => self.attempt(pod, stop).await.err().and_then(|failure| self.explain(failure)),
            };
            stop = match problem {
                None | Some(Problem::NoPreviousRun) => Stop::Ended,
                Some(Problem::NotStarted { .. }) => Stop::NotStarted,
                Some(_) => Stop::Interrupted,
            };
            // A container that starts while somebody waits for it is read from its first line.
            if stop == Stop::NotStarted && matches!(self.start, Start::Tail) && !wants_previous_run {
                self.start = Start::Since(now() - CLOCK_SKEW_SECONDS);
            }
            self.set_state(problem.map_or(State::Ended, State::Failed));
            if wants_previous_run && stop == Stop::Ended && pod.is_some() {
                return;
            }
            delay = match stop {
                _ if opened.elapsed() > STABLE_AFTER => FIRST_DELAY,
                // A log that ends at once is a stopped container's, which will not run before its pod changes.
                Stop::Ended => (delay * 2).min(LONGEST_DELAY_AFTER_END),
                Stop::NotStarted | Stop::Interrupted => (delay * 2).min(LONGEST_DELAY_AFTER_FAILURE),
            };
            self.until_pod_changes(pod, Instant::now() + delay).await;
        }
    }

    async fn until_pod_changes(&self, before: Option<PodState>, deadline: Instant) {
        sleep(FIRST_DELAY).await;
        while Instant::now() < deadline && self.pod_state() == before {
            sleep(FIRST_DELAY).await;
        }
    }

    async fn attempt(&mut self, pod: &PodState, last_stop: Stop) -> Result<(), Failure> {
        let is_log_lost = |failure: &Failure| matches!(failure, Failure::Other(Problem::Refused { .. }));
        if self.shared.query.previous {
            return match self.read(Run::Previous).await {
                // The kubelet keeps one dead container. Right after a crash that is the current one.
                Err(failure) if is_log_lost(&failure) && pod.started.is_none() => {
                    self.read(Run::Current).await
                }
                other => other,
            };
        }
        self.may_have_gap |= last_stop == Stop::Interrupted && matches!(self.start, Start::After(_));
        // The cache may not know of a restart yet. Lines that were read before are skipped by their position.
        if last_stop == Stop::Interrupted && !matches!(self.start, Start::Tail) {
            match self.read(Run::Previous).await {
                // The API server answers 400 if there is no previous run.
                Err(failure) if is_log_lost(&failure) || failure.code() == Some(400) => {}
                other => other?,
            }
        }
        self.read(Run::Current).await
    }

    async fn read(&mut self, run: Run) -> Result<(), Failure> {
        let (shared, origin) = (Arc::clone(&self.shared), Arc::clone(&self.origin));
        let mut options = LogParams {
            container: Some(origin.container.clone()),
            follow: run == Run::Current,
            previous: run == Run::Previous,
            timestamps: true,
            ..LogParams::default()
        };
        let _connection = CONNECTIONS.try_acquire().map_err(|_| Failure::Other(Problem::TooManyStreams))?;
        let mut read_until = None;
        match self.start {
            Start::Tail => {
                options.tail_lines = Some(i64::from(shared.query.tail).min(MAX_LINES as i64));
                options.since_seconds = shared.query.since.map(|seconds| seconds.max(1).into());
            }
            Start::Since(second) => options.since_time = Timestamp::from_second(second).ok(),
            // The API counts whole seconds. One more keeps in the lines that are stamped a little out of order.
            Start::After(position) => {
                options.since_time = Timestamp::from_second(position.second() - 1).ok();
                read_until = Some(position);
            }
        }
        let mut log = Box::pin(
            await_response("get pods/log", shared.pods.log_stream(&escape(&origin.pod), &options)).await?,
        );
        let mut splitter = Splitter::default();
        if run == Run::Current {
            self.set_state(State::Following);
        }
        // From now on nothing is skipped, even if there is no line yet.
        if matches!(self.start, Start::Tail) && run == Run::Current {
            self.start = Start::Since(now());
        }
        loop {
            let broken =
                |error: std::io::Error| Failure::Other(Problem::Unreachable { detail: error.to_string() });
            let Ok(bytes) = timeout(IDLE_TIMEOUT, log.fill_buf()).await else { return Ok(()) };
            let bytes = bytes.map_err(broken)?;
            let length = bytes.len();
            let mut lines = if length == 0 { splitter.finish() } else { splitter.feed(bytes) };
            log.consume_unpin(length);
            // The kubelet serves only a log's newest file. If that starts after the last line read, it was rotated.
            if let Some(first) = lines.first()
                && std::mem::take(&mut self.may_have_gap)
                && Some(first.position) > read_until
            {
                shared.outbox.lock().gaps.insert(Arc::clone(&origin));
            }
            lines.retain(|line| Some(line.position) > read_until);
            if let Some(last) = lines.last().map(|line| line.position) {
                self.start = Start::After(last);
                lines.retain(|line| shared.filter.accepts(&line.text));
                shared.outbox.lock().add(&origin, lines, last);
            }
            if length == 0 {
                return splitter
                    .kubelet_error
                    .map_or(Ok(()), |detail| Err(Failure::Other(Problem::Refused { detail })));
            }
            tokio::task::consume_budget().await;
        }
    }

    /// Returns `None` for a pod that has gone.
    fn explain(&self, failure: Failure) -> Option<Problem> {
        match failure {
            Failure::Status { status, .. } if status.code == 404 => None,
            Failure::Status { status, .. } if status.code == 400 && self.shared.query.previous => {
                Some(Problem::NoPreviousRun)
            }
            Failure::Status { status, .. } if status.code == 400 => {
                let reason = status.message.rsplit("to start: ").next().unwrap_or_default();
                Some(self.not_started(reason.into()))
            }
            other => Some(other.into()),
        }
    }

    /// The kubelet gives a reason in a word or two. The pod's status may say more.
    fn not_started(&self, reason: String) -> Problem {
        let pod = self.pod_state();
        let details = pod.and_then(|pod| pod.message.or(reason.is_empty().then_some(pod.status)));
        let parts: Vec<_> = [reason].into_iter().chain(details).filter(|part| !part.is_empty()).collect();
        Problem::NotStarted { detail: parts.join(": ") }
    }

    fn pod_state(&self) -> Option<PodState> {
        let name = Name { namespace: self.shared.query.of.namespace.clone(), name: self.origin.pod.clone() };
        self.shared.user.with_snapshot(|snapshot| {
            let pod = snapshot.pod(&name).ok().filter(|pod| pod.meta.uid == self.origin.uid)?;
            Some(PodState {
                restarts: pod.restarts,
                started: pod.started,
                status: pod.status.clone(),
                message: pod.message.clone(),
                is_stale: snapshot.connection.check_current(&[Kind::Pods], Some(&name.namespace)).is_err(),
            })
        })
    }

    fn set_state(&self, state: State) {
        self.shared.outbox.lock().set_state(&self.origin, state);
    }
}
