//! Keeps one kind current, across the cluster or in one namespace.
//!
//! A watch lists once, and from then on resumes from the last resourceVersion that it saw. It lists again only when
//! the API server no longer has the changes since then. kube's `watcher` is not used, because it does not tell when
//! a watch has resumed, and has no deadline for a list.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    pin::pin,
    sync::Arc,
    time::Duration,
};

use kube::{Api, Client, Resource, api::WatchEvent};
use rollcall_model::{
    api::Problem,
    cache::Observation,
    cache::Record,
    cache::{Outage, WatchState},
    object::Meta,
};
use tokio::{
    sync::watch,
    time::{Instant, sleep, sleep_until},
};

use super::{
    feed::{Feed, Watched},
    list, parse,
    state::{State, WatchId},
    statistics::Counter,
    store::{Cache, Interruption},
    stream::{Batch, EventStream},
};
use crate::{
    client::{Failure, LONGEST_RETRY_AFTER},
    util::{Backoff, now},
};

/// A list costs the API server far more than a watch.
const LONGEST_LIST_BACKOFF: Duration = Duration::from_secs(30);
const LONGEST_WATCH_BACKOFF: Duration = Duration::from_secs(5);
/// A forbidden watch is tried again, because rights can be granted at any time.
const FORBIDDEN_RETRY: Duration = Duration::from_secs(15);
/// An API server that is starting forbids everything until it has read its roles. So a watch that has worked or failed
/// counts as stale, and not as forbidden, until it has been refused for this long.
const FORBIDDEN_DOUBT: Duration = Duration::from_secs(5);
/// A request has worked once it has lasted this long. By then any refusal has arrived, and so have missed changes.
const SETTLING_TIME: Duration = Duration::from_secs(1);

pub struct Watch<F: Feed> {
    cache: Arc<Cache>,
    api: Api<Watched<F>>,
    id: WatchId,
    position: Position,
    state: WatchState,
    is_forbidden: watch::Sender<bool>,
    /// No list has ended since the watch began, or was last forbidden.
    is_first_list: bool,
    /// A refusal is believed from this time on. It is `None` from any other answer until the next refusal.
    believes_refusal_from: Option<Instant>,
    /// This many requests in a row have brought nothing, not even their end.
    silent_requests: u32,
    list_backoff: Backoff,
    watch_backoff: Backoff,
}

enum Position {
    /// A list that fails goes on with the page that it had reached.
    Listing { next_page: Option<String>, uids: UidSet },
    /// The cache has every change up to this resourceVersion.
    At(String),
}

impl Position {
    fn start() -> Self {
        Self::Listing { next_page: None, uids: UidSet::default() }
    }
}

/// It keeps a keyed hash of each UID, which takes a tenth of the memory.
#[derive(Default)]
struct UidSet {
    hasher: RandomState,
    hashes: HashSet<u64>,
}

impl UidSet {
    fn insert(&mut self, uid: &str) {
        self.hashes.insert(self.hasher.hash_one(uid));
    }

    fn contains(&self, uid: &str) -> bool {
        self.hashes.contains(&self.hasher.hash_one(uid))
    }
}

impl<F: Feed> Watch<F> {
    /// Returns `None` if a namespace is given for a cluster-scoped kind.
    pub fn new(cache: &Arc<Cache>, client: &Client, namespace: Option<String>) -> Option<Self> {
        let api = F::api(client.clone(), namespace.as_deref())?;
        let id = WatchId { kind: F::KIND, namespace };
        cache.update(|cached| cached.set_watch_state(&id, WatchState::Listing));
        Some(Self {
            cache: Arc::clone(cache),
            api,
            id,
            position: Position::start(),
            state: WatchState::Listing,
            is_forbidden: watch::Sender::new(false),
            is_first_list: true,
            believes_refusal_from: Some(Instant::now()),
            silent_requests: 0,
            list_backoff: Backoff::up_to(LONGEST_LIST_BACKOFF),
            watch_backoff: Backoff::up_to(LONGEST_WATCH_BACKOFF),
        })
    }

    pub fn is_forbidden(&self) -> watch::Receiver<bool> {
        self.is_forbidden.subscribe()
    }

    pub async fn run(mut self) {
        loop {
            let outcome = match &self.position {
                Position::Listing { next_page, .. } => self.list_page(next_page.clone()).await,
                Position::At(resource_version) => self.follow(resource_version.clone()).await,
            };
            let Err(failure) = outcome else { continue };
            let retry_after = retry_after(&failure);
            let backoff = self.handle_failure(failure);
            sleep(retry_after).await;
            tokio::select! {
                () = sleep(backoff) => {}
                () = self.cache.until_connection_returns() => {}
            }
        }
    }

    /// Old records stay in place until the list is complete.
    async fn list_page(&mut self, token: Option<String>) -> Result<(), Failure> {
        let selectors = self.cache.selection.selectors(F::KIND);
        let page = tokio::select! {
            page = list::page(&self.api, &selectors, token) => page,
            // The request may hang on a connection that was lost.
            interruption = self.cache.next_interruption(None) => return interrupted(interruption),
        };
        let page =
            page.inspect_err(|_| self.cache.count(Counter::List { kind: F::KIND, outcome: "failed" }))?;
        let Position::Listing { next_page, uids } = &mut self.position else { return Ok(()) };
        for uid in page.objects.iter().filter_map(|object| object.meta().uid.as_ref()) {
            uids.insert(uid);
        }
        *next_page = page.next;
        self.cache.update(|cached| {
            for object in page.objects {
                store(cached, object, self.is_first_list);
            }
            cached.note_heard_from(&self.id);
            if next_page.is_none() {
                let has_gone = |meta: &&Meta| self.id.covers(&meta.namespace) && !uids.contains(&meta.uid);
                let gone = Vec::from_iter(
                    F::table(&mut cached.index).iter().map(Record::meta).filter(has_gone).cloned(),
                );
                for meta in &gone {
                    remove::<F>(cached, meta);
                }
            }
        });
        if next_page.is_none() {
            self.cache.count(Counter::List { kind: F::KIND, outcome: "done" });
            self.position = Position::At(page.resource_version);
            self.is_first_list = false;
            // The right to list may have come without the right to watch.
            if self.state != WatchState::Forbidden {
                self.set_state(WatchState::Current);
            }
        }
        Ok(())
    }

    /// Stores the changes that one request brings. It returns `Ok` if the next request can follow at once.
    async fn follow(&mut self, resource_version: String) -> Result<(), Failure> {
        let mut interruption = pin!(self.cache.next_interruption(Some(F::KIND)));
        let settles = Instant::now() + SETTLING_TIME;
        let mut stream = tokio::select! {
            opened = EventStream::open(&self.api, self.cache.selection.selectors(F::KIND), &resource_version) => opened?,
            interruption = &mut interruption => return interrupted(interruption),
        };
        let mut has_settled = false;
        loop {
            let outcome = tokio::select! {
                biased;
                () = sleep_until(settles), if !has_settled => {
                    has_settled = true;
                    // One silence can be a lost connection. After two, something may be holding every response back.
                    if self.silent_requests < 2 {
                        self.note_working();
                    }
                    continue;
                }
                interruption = &mut interruption => return interrupted(interruption),
                batch = stream.next_batch() => match batch.inspect_err(|_| self.silent_requests += 1)? {
                    Some(batch) => self.store_events(batch),
                    None => Err(Failure::Other(Problem::WatchEnded)),
                },
            };
            if std::mem::take(&mut self.silent_requests) >= 2 && has_settled {
                self.note_working();
            }
            match outcome {
                Ok(()) => {}
                // A response that ends or breaks off is routine. If the API server has gone, the next request says so.
                Err(Failure::Other(_)) if has_settled => return Ok(()),
                Err(failure) => return Err(failure),
            }
        }
    }

    fn store_events(&mut self, batch: Batch<F>) -> Result<(), Failure> {
        let failed = |error| Failure::new(&EventStream::<F>::request_name(), error);
        for event in batch {
            let (object, is_deleted) = match event.map_err(failed)? {
                WatchEvent::Added(object) | WatchEvent::Modified(object) => (object, false),
                WatchEvent::Deleted(object) => (object, true),
                WatchEvent::Bookmark(bookmark) => {
                    self.position = Position::At(bookmark.metadata.resource_version);
                    continue;
                }
                WatchEvent::Error(status) => return Err(failed(kube::Error::Api(status))),
            };
            if let Some(resource_version) = &object.meta().resource_version {
                self.position = Position::At(resource_version.clone());
            }
            self.cache.update_if(|cached| {
                if is_deleted {
                    remove::<F>(cached, &parse::meta(object.meta()))
                } else {
                    store(cached, object, false)
                }
            });
        }
        self.cache.note_heard_from(&self.id);
        Ok(())
    }

    fn note_working(&mut self) {
        self.believes_refusal_from = None;
        self.list_backoff.reset();
        self.watch_backoff.reset();
        self.cache.note_heard_from(&self.id);
        self.set_state(WatchState::Current);
    }

    /// Returns how long to wait before the next attempt.
    fn handle_failure(&mut self, failure: Failure) -> Duration {
        if failure.code() == Some(403) {
            let believed_from = *self.believes_refusal_from.get_or_insert(Instant::now() + FORBIDDEN_DOUBT);
            if believed_from <= Instant::now() {
                self.position = Position::start();
                self.is_first_list = true;
                self.set_state(WatchState::Forbidden);
                self.drop_unwatched_records();
                return FORBIDDEN_RETRY;
            }
        } else if self.state != WatchState::Forbidden {
            self.believes_refusal_from = None;
        }
        if has_expired(&failure) {
            self.position = Position::start();
            if self.state == WatchState::Current {
                self.set_state(WatchState::Listing);
            }
        } else if self.state != WatchState::Forbidden {
            let since = self.state.outage().map_or_else(now, |outage| outage.since);
            self.set_state(WatchState::Stale(Outage { since, cause: failure.into() }));
        }
        match self.position {
            Position::Listing { .. } => self.list_backoff.next_wait(),
            Position::At(_) => self.watch_backoff.next_wait(),
        }
    }

    fn set_state(&mut self, state: WatchState) {
        if state != self.state {
            self.cache.update(|cached| cached.set_watch_state(&self.id, state.clone()));
            self.is_forbidden.send_replace(state == WatchState::Forbidden);
            self.state = state;
        }
    }

    /// Records that no watch follows would go out of date unnoticed.
    fn drop_unwatched_records(&self) {
        self.cache.update(|cached| {
            let watches = cached.allowed_watches(F::KIND);
            F::table(&mut cached.index)
                .retain(|meta| watches.iter().any(|watch| watch.covers(&meta.namespace)));
        });
    }
}

impl<F: Feed> Drop for Watch<F> {
    fn drop(&mut self) {
        self.cache.update(|cached| cached.remove_watch(&self.id));
        self.drop_unwatched_records();
    }
}

fn interrupted(interruption: Interruption) -> Result<(), Failure> {
    match interruption {
        Interruption::ConnectionLost(cause) => Err(Failure::Other(cause)),
        Interruption::ConnectionReturned | Interruption::Behind(_) => Ok(()),
    }
}

/// Returns whether anything changed.
fn store<F: Feed>(cached: &mut State, object: Watched<F>, is_first_list: bool) -> bool {
    let resource_version = object.meta().resource_version.clone().unwrap_or_default();
    let Some(mut record) = object.record else { return false };
    F::note_changes(&mut record, F::table(&mut cached.index));
    if let Some(add_to_timeline) = F::ADD_TO_TIMELINE {
        let observation = Observation {
            resource_version: &resource_version,
            managed_fields: &object.managed_fields,
            now: now(),
            is_first_list,
        };
        add_to_timeline(&mut cached.index, &record, &observation);
    }
    F::table(&mut cached.index).insert(record)
}

/// Returns whether the object was cached.
fn remove<F: Feed>(cached: &mut State, meta: &Meta) -> bool {
    cached.index.note_deletion(F::KIND, meta, now());
    F::table(&mut cached.index).remove(meta)
}

/// Whether the API server cannot go on from the resourceVersion or the page that it was asked for.
fn has_expired(failure: &Failure) -> bool {
    failure.code() == Some(410)
        || failure.causes().iter().any(|cause| cause.reason == "ResourceVersionTooLarge")
}

/// A refusal that arrives as a watch event has no header, and says in its details how long to wait.
fn retry_after(failure: &Failure) -> Duration {
    let details = failure.status().and_then(|status| status.details.as_ref());
    Duration::from_secs(details.map_or(0, |details| details.retry_after_seconds).into())
        .min(LONGEST_RETRY_AFTER)
}
