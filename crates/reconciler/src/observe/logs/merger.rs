//! Starts and stops a follower for each container that a query selects, and sends their lines in batches.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures::{Stream, StreamExt, stream};
use rollcall_model::{
    api::{Name, Problem, WorkloadKind, right::Right},
    view::logs::{Batch, LogSources, Origin, Query, Resume, Status, log_sources},
};
use tokio::{
    task::{AbortHandle, JoinSet},
    time::{Instant, sleep},
};

use super::{
    follower::{CLOCK_SKEW_SECONDS, Follower, Shared, Start},
    lines::Filter,
    outbox::State,
};
use crate::{access::UserClient, client::paths::escape, util::now};

const BATCH_INTERVAL: Duration = Duration::from_millis(100);
const SELECTION_INTERVAL: Duration = Duration::from_millis(500);
const POSITIONS_INTERVAL: Duration = Duration::from_secs(5);
/// A container that is no longer selected has this long for its last lines.
const GRACE_PERIOD: Duration = Duration::from_secs(5);
/// The status names this many of the containers whose logs cannot be read.
const MAX_NAMED_FAILURES: usize = 5;

struct Merger {
    shared: Arc<Shared>,
    tasks: JoinSet<()>,
    followers: BTreeMap<Arc<Origin>, RunningFollower>,
    /// A pod that is created after this Unix second is read from its first line.
    began: i64,
    /// The first containers to be selected go on from where the tab was before it reconnected.
    is_resuming: bool,
    selection: Result<LogSources, Problem>,
    next_selection: Instant,
    next_positions: Instant,
    sent_status: Option<Result<Status, Problem>>,
}

struct RunningFollower {
    task: AbortHandle,
    last_selected: Instant,
}

pub fn follow(
    user: Arc<UserClient>,
    query: Query,
    resume: Option<Resume>,
) -> impl Stream<Item = Batch> + Send + use<> {
    let filter = match Filter::of(&query) {
        Ok(filter) => filter,
        Err(problem) => return stream::iter([Batch::failed(problem)]).left_stream(),
    };
    let pods = kube::Api::namespaced(user.api.client().clone(), &escape(&query.of.namespace));
    let shared = Arc::new(Shared { pods, user, query, filter, outbox: Default::default() });
    let began = resume.as_ref().map_or_else(now, |resume| resume.since);
    let is_resuming = resume.is_some();
    let positions = resume.into_iter().flat_map(|resume| resume.positions);
    shared.outbox.lock().positions.extend(positions.map(|(origin, position)| (Arc::new(origin), position)));
    let merger = Merger {
        shared,
        tasks: JoinSet::new(),
        followers: BTreeMap::new(),
        began,
        is_resuming,
        selection: Err(Problem::Loading),
        next_selection: Instant::now(),
        next_positions: Instant::now(),
        sent_status: None,
    };
    stream::unfold(merger, async |mut merger| Some((merger.next_batch().await, merger))).right_stream()
}

impl Merger {
    async fn next_batch(&mut self) -> Batch {
        loop {
            if Instant::now() >= self.next_selection {
                self.next_selection = Instant::now() + SELECTION_INTERVAL;
                self.update_followers();
            }
            sleep(BATCH_INTERVAL).await;
            let new_status = Some(self.status()).filter(|status| self.sent_status.as_ref() != Some(status));
            let mut outbox = self.shared.outbox.lock();
            let lines = outbox.take_batch();
            let dropped = std::mem::take(&mut outbox.dropped);
            // A filter can hide every line, so the tab is told separately how far each log has been read.
            let mut positions = Vec::new();
            let is_filtered = !self.shared.query.text.is_empty();
            if is_filtered && outbox.is_empty() && Instant::now() >= self.next_positions {
                positions.extend(
                    outbox.positions.iter().map(|(origin, position)| (Origin::clone(origin), *position)),
                );
                self.next_positions = Instant::now() + POSITIONS_INTERVAL;
            }
            if new_status.is_some() {
                self.sent_status.clone_from(&new_status);
            }
            if new_status.is_some() || !lines.is_empty() || !positions.is_empty() {
                return Batch { sent: now(), lines, positions, dropped, status: new_status };
            }
        }
    }

    fn update_followers(&mut self) {
        let selection = self.select_containers();
        for (origin, pod_created) in selection.iter().flat_map(|selection| &selection.origins) {
            match self.followers.get_mut(origin) {
                Some(follower) => follower.last_selected = Instant::now(),
                None => self.start_follower(origin, *pod_created),
            }
        }
        // A caller who has lost the right gets no last lines.
        let grace_period = match selection {
            Ok(_) | Err(Problem::NotFound) => GRACE_PERIOD,
            Err(_) => Duration::ZERO,
        };
        let has_expired = |follower: &RunningFollower| follower.last_selected.elapsed() >= grace_period;
        for (_, follower) in self.followers.extract_if(.., |_, follower| has_expired(follower)) {
            follower.task.abort();
        }
        while self.tasks.try_join_next().is_some() {}
        if selection.is_ok() {
            self.is_resuming = false;
            self.forget_deleted_pods();
        }
        self.selection = selection;
    }

    fn select_containers(&self) -> Result<LogSources, Problem> {
        let Shared { user, query, .. } = &*self.shared;
        user.mark_namespace_viewed(&query.of.namespace);
        // The API server checks the right only when a log is opened, so it is checked here at each selection.
        user.check(&Right {
            name: (query.kind == WorkloadKind::Pod).then(|| query.of.name.clone()),
            ..Right::logs(&query.of.namespace)
        })?;
        let selected_before = self.selection.iter().flat_map(|selection| &selection.origins);
        let followed_pods = selected_before.map(|(origin, _)| origin.uid.as_str()).collect();
        user.with_snapshot(|snapshot| log_sources(snapshot, query, &followed_pods, self.began))
    }

    fn start_follower(&mut self, origin: &Origin, pod_created: i64) {
        let start = match self.shared.outbox.lock().positions.get(origin) {
            Some(position) => Start::After(*position),
            None if self.shared.query.previous => Start::Tail,
            None if self.is_resuming || pod_created > self.began => {
                Start::Since(self.began.saturating_sub(CLOCK_SKEW_SECONDS))
            }
            None => Start::Tail,
        };
        let origin = Arc::new(origin.clone());
        let follower = Follower {
            shared: Arc::clone(&self.shared),
            origin: Arc::clone(&origin),
            start,
            may_have_gap: false,
        };
        let task = self.tasks.spawn(follower.run());
        self.followers.insert(origin, RunningFollower { task, last_selected: Instant::now() });
    }

    fn forget_deleted_pods(&self) {
        let Shared { user, query, outbox, .. } = &*self.shared;
        user.with_snapshot(|snapshot| {
            outbox.lock().retain(|origin| {
                let name = Name { namespace: query.of.namespace.clone(), name: origin.pod.clone() };
                snapshot.pod(&name).is_ok_and(|pod| pod.meta.uid == origin.uid)
            });
        });
    }

    fn status(&self) -> Result<Status, Problem> {
        let selection = self.selection.as_ref().map_err(Clone::clone)?;
        let outbox = self.shared.outbox.lock();
        let states = || selection.origins.iter().map(|(origin, _)| (origin, outbox.state(origin)));
        // If one container of a pod has a previous run, it is no failure that another has none.
        let has_read_a_log = states().any(|(_, state)| state == Some(&State::Ended));
        let failures = || {
            states().filter_map(|(origin, state)| match state? {
                State::Failed(Problem::NoPreviousRun) if has_read_a_log => None,
                State::Failed(problem) => Some((origin.clone(), problem.clone())),
                State::Following | State::Ended => {
                    outbox.gaps.contains(origin).then(|| (origin.clone(), Problem::LogGap))
                }
            })
        };
        let is_over = |state: Option<&State>| {
            matches!(state, Some(State::Ended | State::Failed(Problem::NoPreviousRun)))
        };
        Ok(Status {
            pods: selection.pods,
            followed: selection.followed,
            is_live: states().any(|(_, state)| state == Some(&State::Following)),
            has_ended: outbox.is_empty() && states().all(|(_, state)| is_over(state)),
            silent: failures().take(MAX_NAMED_FAILURES).collect(),
            silent_count: failures().count(),
            containers: selection.containers.clone(),
            revisions: selection.revisions.clone(),
        })
    }
}
