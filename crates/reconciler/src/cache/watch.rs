//! Keeps one kind current: cluster-wide where that is allowed, and namespace by namespace where it is not.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    marker::PhantomData,
    sync::Arc,
    time::Duration,
};

use futures::{
    StreamExt, TryStreamExt,
    stream::{self, TryReadyChunksError},
};
use kube::{Api, Client, Resource, runtime::watcher};
use rollcall_model::{
    api::{Kind, Problem},
    cache::Visibility,
};
use tokio::{
    sync::{mpsc, watch},
    task::{AbortHandle, JoinSet},
    time::sleep,
};

use super::{
    feed::{Feed, Watched},
    parse,
    store::{Cache, OutageSource},
};
use crate::client::Failure;

const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(4);
/// A forbidden watch is tried again, because rights can be granted at any time.
const FORBIDDEN_RETRY: Duration = Duration::from_secs(15);
/// The API server ends each watch after this time, which bounds how long a dead one goes unnoticed.
const WATCH_SECONDS: u32 = 60;
/// Events are handed from the parser to the index this many at a time.
const BATCH_SIZE: usize = 64;
const MAX_QUEUED_BATCHES: usize = 16;

pub async fn run<F: Feed>(cache: &Arc<Cache>, client: &Client) {
    let (visibility_sender, visibility) = watch::channel(None);
    let cluster_wide = Watch::<F>::new(cache, None);
    tokio::join!(
        cluster_wide.run(client.clone(), |seen| _ = visibility_sender.send_replace(Some(seen))),
        watch_namespaces::<F>(cache, client, visibility),
    );
}

pub async fn run_once_requested<F: Feed>(cache: &Arc<Cache>, client: &Client) {
    _ = cache.requested_kinds.subscribe().wait_for(|kinds| kinds.contains(&F::KIND)).await;
    run::<F>(cache, client).await;
}

/// Runs a watch in each namespace that the cache asks for, as long as the cluster-wide watch is forbidden.
async fn watch_namespaces<F: Feed>(
    cache: &Arc<Cache>,
    client: &Client,
    mut cluster_wide: watch::Receiver<Option<Visibility>>,
) {
    let mut namespaces = cache.namespaces_to_watch.subscribe();
    let mut tasks = JoinSet::new();
    let mut running: HashMap<String, AbortHandle> = HashMap::new();
    loop {
        let requested = namespaces.borrow_and_update().clone();
        let is_forbidden = *cluster_wide.borrow() == Some(Visibility::Forbidden);
        let wanted = if is_forbidden { requested } else { BTreeSet::new() };
        for (_, task) in running.extract_if(|namespace, _| !wanted.contains(namespace)) {
            task.abort();
        }
        for namespace in wanted {
            running.entry(namespace.clone()).or_insert_with(|| {
                let watch = Watch::<F>::new(cache, Some(namespace));
                let client = client.clone();
                tasks.spawn(async move { watch.run(client, |_| {}).await })
            });
        }
        tokio::select! {
            _ = namespaces.changed() => {}
            _ = cluster_wide.changed() => {}
            Some(_) = tasks.join_next() => {}
        }
    }
}

/// One watch, of the whole cluster or of one namespace.
struct Watch<F: Feed> {
    cache: Arc<Cache>,
    namespace: Option<String>,
    feed: PhantomData<fn() -> F>,
}

enum WatchState {
    /// The watch lists its kind, and then follows the changes.
    Following,
    /// The console has no right to this list. That is no outage.
    Forbidden,
    /// An API server that is starting forbids everything until it has read its roles. So the first refusal after a
    /// failure is not believed.
    ForbiddenAfterFailure,
    /// The cached records are stale until the next list is complete.
    Failed(Problem),
}

impl<F: Feed> Watch<F> {
    fn new(cache: &Arc<Cache>, namespace: Option<String>) -> Self {
        Self { cache: Arc::clone(cache), namespace, feed: PhantomData }
    }

    async fn run(&self, client: Client, on_visibility: impl Fn(Visibility)) {
        let Some(api) = F::api(client, self.namespace.as_deref()) else { return };
        let mut retry_delay = FIRST_RETRY;
        let mut state = WatchState::Following;
        loop {
            state = match state {
                WatchState::Following => {
                    let on_listed = || {
                        retry_delay = FIRST_RETRY;
                        on_visibility(Visibility::Visible);
                    };
                    self.follow_until_interrupted(api.clone(), on_listed).await
                }
                WatchState::Forbidden => {
                    self.cache.update(|cached| {
                        cached.access.set(F::KIND, self.namespace.clone(), Visibility::Forbidden);
                    });
                    on_visibility(Visibility::Forbidden);
                    sleep(FORBIDDEN_RETRY).await;
                    WatchState::Following
                }
                WatchState::ForbiddenAfterFailure => {
                    sleep(LONGEST_RETRY).await;
                    self.set_failure(None);
                    WatchState::Following
                }
                WatchState::Failed(problem) => {
                    self.set_failure(Some(problem));
                    sleep(retry_delay).await;
                    retry_delay = LONGEST_RETRY.min(retry_delay * 2);
                    self.until_connection_is_not_silent().await;
                    WatchState::Following
                }
            };
        }
    }

    /// A list has no deadline. One that began on a silent connection would hang after the probe had recovered.
    async fn until_connection_is_not_silent(&self) {
        while matches!(self.cache.failure_of(&OutageSource::Probe), Some(Problem::TimedOut { .. })) {
            sleep(FIRST_RETRY).await;
        }
    }

    /// Returns the next state, once the watch or the probe has failed.
    async fn follow_until_interrupted(&self, api: Api<Watched<F>>, on_listed: impl FnMut()) -> WatchState {
        let mut probe_failed = self.cache.probe_failed.subscribe();
        let problem = tokio::select! {
            problem = self.follow(api, on_listed) => problem,
            _ = probe_failed.changed() => {
                let cause = self.cache.failure_of(&OutageSource::Probe);
                return WatchState::Failed(cause.unwrap_or(Problem::WatchEnded));
            }
        };
        let was_failing = self.cache.failure_of(&self.outage_source()).is_some();
        match problem {
            Problem::Forbidden { .. } if was_failing => WatchState::ForbiddenAfterFailure,
            Problem::Forbidden { .. } => WatchState::Forbidden,
            problem => WatchState::Failed(problem),
        }
    }

    /// Lists and watches until that fails. Old records stay in place until a new list is complete.
    async fn follow(&self, api: Api<Watched<F>>, mut on_listed: impl FnMut()) -> Problem {
        // The reader is a task of its own, so that parsing goes on while a view holds the index's lock.
        let (sender, mut batches) = mpsc::channel(MAX_QUEUED_BATCHES);
        let mut reader = JoinSet::new();
        reader.spawn(read_events(api, sender));
        let mut listed_uids = HashSet::new();
        let mut events = stream::poll_fn(|context| batches.poll_recv(context)).flat_map(stream::iter);
        while let Some(event) = events.next().await {
            match event {
                watcher::Event::Init => listed_uids.clear(),
                watcher::Event::InitApply(object) => {
                    listed_uids.extend(object.meta().uid.clone());
                    self.store(object);
                }
                watcher::Event::InitDone => {
                    self.finish_list(&std::mem::take(&mut listed_uids));
                    on_listed();
                }
                watcher::Event::Apply(object) => self.store(object),
                watcher::Event::Delete(object) => {
                    let meta = parse::meta(object.meta());
                    self.cache.update_if(|cached| F::table(&mut cached.index).remove(&meta));
                }
            }
        }
        reader.join_next().await.and_then(Result::ok).unwrap_or(Problem::WatchEnded)
    }

    fn store(&self, object: Watched<F>) {
        if let Some(record) = object.record {
            self.cache.update_if(|cached| F::table(&mut cached.index).insert(record));
        }
    }

    /// Drops the records that the list no longer has, and marks the rest as current.
    fn finish_list(&self, listed_uids: &HashSet<String>) {
        self.cache.update(|cached| {
            F::table(&mut cached.index)
                .retain(|meta| !self.covers(&meta.namespace) || listed_uids.contains(&meta.uid));
            cached.access.set(F::KIND, self.namespace.clone(), Visibility::Visible);
            cached.set_failure(self.outage_source(), None);
        });
    }

    fn set_failure(&self, problem: Option<Problem>) {
        self.cache.update(|cached| cached.set_failure(self.outage_source(), problem));
    }

    fn covers(&self, namespace: &str) -> bool {
        self.namespace.as_ref().is_none_or(|watched| watched == namespace)
    }

    fn outage_source(&self) -> OutageSource {
        OutageSource::Watch { kind: F::KIND, namespace: self.namespace.clone() }
    }
}

impl<F: Feed> Drop for Watch<F> {
    /// Removes this watch's records, which would go stale, unless the cluster-wide watch has taken them over.
    fn drop(&mut self) {
        self.cache.update(|cached| {
            cached.access.forget(F::KIND, self.namespace.clone());
            if cached.access.check(F::KIND, None).is_err() {
                F::table(&mut cached.index).retain(|meta| !self.covers(&meta.namespace));
            }
            cached.set_failure(self.outage_source(), None);
        });
    }
}

/// Sends batches of events until the watcher fails, and returns why it did.
async fn read_events<F: Feed>(
    api: Api<Watched<F>>,
    sender: mpsc::Sender<Vec<watcher::Event<Watched<F>>>>,
) -> Problem {
    // A whole page is in memory at once, and one config can hold a megabyte.
    let page_size = if matches!(F::KIND, Kind::ConfigMaps | Kind::Secrets) { 50 } else { 500 };
    let config = watcher::Config::default().timeout(WATCH_SECONDS).page_size(page_size);
    let failed =
        |verb: &str, error| Failure::new(&format!("{verb} {}", F::Object::plural(&())), error).into();
    let mut batches = watcher(api, config).try_ready_chunks(BATCH_SIZE).boxed();
    while let Some(batch) = batches.next().await {
        let (events, error) = match batch {
            Ok(events) => (events, None),
            Err(TryReadyChunksError(events, error)) => (events, Some(error)),
        };
        _ = sender.send(events).await;
        match error {
            None => {}
            // The watcher lists again after 410, and resumes a broken stream where it was.
            Some(watcher::Error::WatchError(status)) if status.code == 410 => {}
            Some(watcher::Error::WatchFailed(error)) if !matches!(error, kube::Error::Api(_)) => {
                sleep(FIRST_RETRY).await
            }
            Some(watcher::Error::WatchError(status)) => return failed("watch", kube::Error::Api(status)),
            Some(watcher::Error::InitialListFailed(error)) => return failed("list", error),
            Some(watcher::Error::WatchStartFailed(error) | watcher::Error::WatchFailed(error)) => {
                return failed("watch", error);
            }
            Some(error) => return Problem::Refused { detail: error.to_string() },
        }
    }
    Problem::WatchEnded
}
