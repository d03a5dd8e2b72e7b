//! Merges the logs of a workload's containers into one stream.
//!
//! Each container has a task that reads into a bounded outbox, so a slow tab loses its oldest lines, is told how
//! many, and never falls far behind.

mod follower;
mod lines;
mod outbox;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures::{Stream, StreamExt, stream};
use rollcall_model::{
    logs::{Batch, Origin, Query, Resume, Roster, Status, roster},
    problem::Problem,
    right::Right,
    view::Name,
    workload::WorkloadKind,
};
use tokio::{
    task::{AbortHandle, JoinSet},
    time::{Instant, sleep},
};

use self::{
    follower::{Follower, Shared, Start},
    lines::Filter,
    outbox::State,
};
use crate::{api::segment, now, seat::Seat};

const TICK: Duration = Duration::from_millis(100);
const ROSTER_INTERVAL: Duration = Duration::from_millis(500);
const POSITIONS_INTERVAL: Duration = Duration::from_secs(5);
/// A container that has left the roster has this long for its last lines.
const LINGER: Duration = Duration::from_secs(5);
/// Allows for a node whose clock is behind, in seconds.
const SKEW: i64 = 30;
const NAMED_SILENT: usize = 5;

struct Merger {
    shared: Arc<Shared>,
    tasks: JoinSet<()>,
    /// Each with the last time that it was on the roster.
    followers: BTreeMap<Arc<Origin>, (AbortHandle, Instant)>,
    /// In Unix seconds. A pod that is made from then on is read from its first line.
    began: i64,
    /// The first roster goes on from where the tab was.
    is_resuming: bool,
    roster: Result<Roster, Problem>,
    next_roster: Instant,
    next_positions: Instant,
    sent_status: Option<Result<Status, Problem>>,
}

pub fn follow(
    seat: Arc<Seat>,
    query: Query,
    resume: Option<Resume>,
) -> impl Stream<Item = Batch> + Send + use<> {
    let filter = match Filter::of(&query) {
        Ok(filter) => filter,
        Err(problem) => return stream::iter([Batch::failed(problem)]).left_stream(),
    };
    let pods = kube::Api::namespaced(seat.api.client().clone(), &segment(&query.of.namespace));
    let shared = Arc::new(Shared { pods, seat, query, filter, outbox: Default::default() });
    let (began, is_resuming) = (resume.as_ref().map_or_else(now, |resume| resume.since), resume.is_some());
    let positions = resume.into_iter().flat_map(|resume| resume.positions);
    shared.outbox.lock().positions.extend(positions.map(|(origin, position)| (Arc::new(origin), position)));
    let merger = Merger {
        shared,
        tasks: JoinSet::new(),
        followers: BTreeMap::new(),
        began,
        is_resuming,
        roster: Err(Problem::Loading),
        next_roster: Instant::now(),
        next_positions: Instant::now(),
        sent_status: None,
    };
    stream::unfold(merger, async |mut merger| Some((merger.next().await, merger))).right_stream()
}

impl Merger {
    async fn next(&mut self) -> Batch {
        loop {
            if Instant::now() >= self.next_roster {
                self.next_roster = Instant::now() + ROSTER_INTERVAL;
                self.call_roll();
            }
            sleep(TICK).await;
            let status = Some(self.status()).filter(|status| self.sent_status.as_ref() != Some(status));
            let mut outbox = self.shared.outbox.lock();
            let (lines, dropped) = (outbox.batch(), std::mem::take(&mut outbox.dropped));
            let mut positions = Vec::new();
            if !self.shared.query.text.is_empty()
                && outbox.is_empty()
                && Instant::now() >= self.next_positions
            {
                positions.extend(
                    outbox.positions.iter().map(|(origin, position)| (Origin::clone(origin), *position)),
                );
                self.next_positions = Instant::now() + POSITIONS_INTERVAL;
            }
            if status.is_some() || !lines.is_empty() || !positions.is_empty() {
                self.sent_status = status.clone().or(self.sent_status.take());
                return Batch { sent: now(), lines, positions, dropped, status };
            }
        }
    }

    fn call_roll(&mut self) {
        let Shared { seat, query, outbox, .. } = &*self.shared;
        seat.note_viewed(&query.of.namespace);
        let kept = self
            .roster
            .iter()
            .flat_map(|roster| &roster.origins)
            .map(|(origin, _)| origin.uid.as_str())
            .collect();
        // The API server checks a log's reader only when it is opened.
        let right = Right {
            name: (query.kind == WorkloadKind::Pod).then(|| query.of.name.clone()),
            ..Right::logs(&query.of.namespace)
        };
        let roster =
            seat.check(&right).and_then(|()| seat.look(|scene| roster(scene, query, &kept, self.began)));
        let linger = if matches!(roster, Ok(_) | Err(Problem::NotFound)) { LINGER } else { Duration::ZERO };
        for (origin, created) in roster.iter().flat_map(|roster| &roster.origins) {
            if let Some((_, listed)) = self.followers.get_mut(origin) {
                *listed = Instant::now();
                continue;
            }
            let start = match outbox.lock().positions.get(origin) {
                Some(position) => Start::After(*position),
                None if query.previous => Start::Usual,
                None if self.is_resuming || *created > self.began => {
                    Start::Since(self.began.saturating_sub(SKEW))
                }
                None => Start::Usual,
            };
            let origin = Arc::new(origin.clone());
            let follower = Follower { shared: Arc::clone(&self.shared), origin: Arc::clone(&origin), start };
            self.followers.insert(origin, (self.tasks.spawn(follower.run()), Instant::now()));
        }
        let unlisted = self.followers.extract_if(.., |_, (_, listed)| listed.elapsed() >= linger);
        unlisted.for_each(|(_, (task, _))| task.abort());
        while self.tasks.try_join_next().is_some() {}
        if roster.is_ok() {
            self.is_resuming = false;
            seat.look(|scene| {
                outbox.lock().retain(|origin| {
                    let name = Name { namespace: query.of.namespace.clone(), name: origin.pod.clone() };
                    scene.pod(&name).is_ok_and(|pod| pod.meta.uid == origin.uid)
                });
            });
        }
        self.roster = roster;
    }

    fn status(&self) -> Result<Status, Problem> {
        let (roster, outbox) = (self.roster.as_ref().map_err(Clone::clone)?, self.shared.outbox.lock());
        let states = || roster.origins.iter().map(|(origin, _)| (origin, outbox.state(origin)));
        // Of a pod that has restarted, some containers may not have.
        let has_read = states().any(|(_, state)| state == Some(&State::Ended));
        let silent = || {
            states().filter_map(|(origin, state)| match state? {
                State::Silent(problem) if !(has_read && *problem == Problem::NoPreviousRun) => {
                    Some((origin.clone(), problem.clone()))
                }
                _ => None,
            })
        };
        let is_over = |state: Option<&State>| {
            matches!(state, Some(State::Ended | State::Silent(Problem::NoPreviousRun)))
        };
        Ok(Status {
            pods: roster.pods,
            followed: roster.followed,
            is_live: states().any(|(_, state)| state == Some(&State::Following)),
            has_ended: outbox.is_empty() && states().all(|(_, state)| is_over(state)),
            silent: silent().take(NAMED_SILENT).collect(),
            silent_count: silent().count(),
            containers: roster.containers.clone(),
            revisions: roster.revisions.clone(),
        })
    }
}
