//! Keeps one kind current: cluster-wide where that is allowed, and namespace by namespace where it is not.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use futures::{
    StreamExt, TryStreamExt,
    stream::{self, TryReadyChunksError},
};
use k8s_openapi::NamespaceResourceScope;
use kube::{Api, Client, Resource, runtime::watcher};
use rollcall_model::{
    access::{Kind, Sight},
    index::{Index, Table},
    problem::Problem,
    record::Record,
};
use tokio::{
    sync::mpsc,
    task::{AbortHandle, JoinSet},
    time::sleep,
};

use super::{
    Cache, Source,
    object::{Object, Watched},
    records::meta,
};
use crate::api::{Failure, segment};

const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(4);
/// Rights can be granted at any time.
const FORBIDDEN_RETRY: Duration = Duration::from_secs(15);
/// Bounds how long a watch that died in silence goes unnoticed.
const WATCH_SECONDS: u32 = 60;
/// Events are handed from the parser to the index this many at a time.
const BATCH: usize = 64;
const BATCHES_AHEAD: usize = 16;

/// A cached kind.
pub trait Feed: Sized + 'static {
    type Object: Resource<DynamicType = ()>;
    type Record: Record + Send + Sync;
    const KIND: Kind;

    /// `None` for a namespace, if the kind is in none.
    fn api(client: Client, namespace: Option<&str>) -> Option<Api<Watched<Self>>>;
    fn table(index: &mut Index) -> &mut Table<Self::Record>;
    /// `None` for an object that no view needs.
    fn record(object: Object<'_>) -> serde_json::Result<Option<Self::Record>>;
}

/// Declares the feed for one of the model's kinds, which it is named after.
macro_rules! feed {
    ($kind:ident: $scope:ident $object:ty => $table:ident: $record:ty, from JSON $read:path) => {
        feed!($kind: $scope $object => $table: $record, |object| Ok($read(&object.into_json::<$object>()?)));
    };
    ($kind:ident: $scope:ident $object:ty => $table:ident: $record:ty, $read:expr) => {
        pub struct $kind;

        impl $crate::cache::feed::Feed for $kind {
            type Object = $object;
            type Record = $record;
            const KIND: rollcall_model::access::Kind = rollcall_model::access::Kind::$kind;

            fn api(
                client: kube::Client,
                namespace: Option<&str>,
            ) -> Option<kube::Api<$crate::cache::object::Watched<Self>>> {
                $crate::cache::feed::$scope(client, namespace)
            }

            fn table(index: &mut rollcall_model::index::Index) -> &mut rollcall_model::index::Table<$record> {
                &mut index.$table
            }

            fn record(object: $crate::cache::object::Object<'_>) -> serde_json::Result<Option<$record>> {
                let read: fn($crate::cache::object::Object<'_>) -> serde_json::Result<_> = $read;
                read(object)
            }
        }
    };
}
pub(super) use feed;

pub fn namespaced<K>(client: Client, namespace: Option<&str>) -> Option<Api<K>>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
{
    Some(match namespace {
        Some(namespace) => Api::namespaced(client, &segment(namespace)),
        None => Api::all(client),
    })
}

pub fn cluster_wide<K: Resource<DynamicType = ()>>(
    client: Client,
    namespace: Option<&str>,
) -> Option<Api<K>> {
    namespace.is_none().then(|| Api::all(client))
}

pub async fn run<F: Feed>(cache: &Arc<Cache>, client: &Client) {
    let (forbidden, mut is_forbidden) = tokio::sync::watch::channel(false);
    let cluster_wide = Watch::<F>::new(cache, None);
    let by_namespace = async {
        let (mut namespaces, mut tasks) = (cache.namespaces.subscribe(), JoinSet::new());
        let mut running: HashMap<String, AbortHandle> = HashMap::new();
        loop {
            let mut wanted = namespaces.borrow_and_update().clone();
            wanted.retain(|_| *is_forbidden.borrow());
            running.extract_if(|namespace, _| !wanted.contains(namespace)).for_each(|(_, task)| task.abort());
            for namespace in wanted {
                running.entry(namespace.clone()).or_insert_with(|| {
                    let (watch, client) = (Watch::<F>::new(cache, Some(namespace)), client.clone());
                    tasks.spawn(async move { watch.run(client, |_| {}).await })
                });
            }
            tokio::select! {
                _ = namespaces.changed() => {}
                _ = is_forbidden.changed() => {}
                Some(_) = tasks.join_next() => {}
            }
        }
    };
    let on_sight = |sight| _ = forbidden.send_replace(sight == Sight::Forbidden);
    tokio::join!(cluster_wide.run(client.clone(), on_sight), by_namespace);
}

/// One watch, of the whole cluster or of one namespace.
struct Watch<F: Feed> {
    cache: Arc<Cache>,
    namespace: Option<String>,
    feed: std::marker::PhantomData<fn() -> F>,
}

impl<F: Feed> Watch<F> {
    fn new(cache: &Arc<Cache>, namespace: Option<String>) -> Self {
        Self { cache: Arc::clone(cache), namespace, feed: std::marker::PhantomData }
    }

    async fn run(&self, client: Client, on_sight: impl Fn(Sight)) {
        let Some(api) = F::api(client, self.namespace.as_deref()) else { return };
        let mut retry = FIRST_RETRY;
        loop {
            let mut lost = self.cache.lost.subscribe();
            let on_listed = || {
                retry = FIRST_RETRY;
                on_sight(Sight::Visible);
            };
            let problem = tokio::select! {
                problem = self.follow(api.clone(), on_listed) => Some(problem),
                _ = lost.changed() => None,
            };
            // An API server that is starting forbids everything until it has read its roles.
            let was_failing = self.cache.state.read().failing.contains_key(&self.source());
            if matches!(problem, Some(Problem::Forbidden { .. })) && !was_failing {
                self.cache.update(|state| {
                    state.access.set(F::KIND, self.namespace.clone(), Sight::Forbidden);
                    true
                });
                on_sight(Sight::Forbidden);
                sleep(FORBIDDEN_RETRY).await;
                continue;
            }
            if matches!(problem, Some(Problem::Forbidden { .. })) {
                sleep(LONGEST_RETRY).await;
                self.report(None);
                continue;
            }
            let of_probe = || self.cache.state.read().failing.get(&Source::Probe).cloned();
            self.report(Some(problem.or_else(of_probe).unwrap_or(Problem::Loading)));
            sleep(retry).await;
            retry = LONGEST_RETRY.min(retry * 2);
        }
    }

    /// Lists and watches until that fails. Old records stay in place until a new list is complete.
    async fn follow(&self, api: Api<Watched<F>>, mut on_listed: impl FnMut()) -> Problem {
        // Parsing goes on while a view holds up the index.
        let ((sender, mut batches), mut reader) = (mpsc::channel(BATCHES_AHEAD), JoinSet::new());
        reader.spawn(read(api, sender));
        let mut listed = HashSet::new();
        let mut events = stream::poll_fn(|context| batches.poll_recv(context)).flat_map(stream::iter);
        while let Some(event) = events.next().await {
            match event {
                watcher::Event::Init => listed.clear(),
                watcher::Event::InitApply(object) => {
                    listed.extend(object.meta().uid.clone());
                    self.store(object);
                }
                watcher::Event::InitDone => {
                    let listed = std::mem::take(&mut listed);
                    self.cache.update(|state| {
                        F::table(&mut state.index)
                            .retain(|meta| !self.covers(&meta.namespace) || listed.contains(&meta.uid));
                        state.access.set(F::KIND, self.namespace.clone(), Sight::Visible);
                        state.report(self.source(), None);
                        true
                    });
                    on_listed();
                }
                watcher::Event::Apply(object) => self.store(object),
                watcher::Event::Delete(object) => {
                    self.cache.update(|state| F::table(&mut state.index).remove(&meta(object.meta())));
                }
            }
        }
        reader.join_next().await.and_then(Result::ok).unwrap_or(Problem::Loading)
    }

    fn store(&self, object: Watched<F>) {
        if let Some(record) = object.record {
            self.cache.update(|state| F::table(&mut state.index).insert(record));
        }
    }

    fn report(&self, problem: Option<Problem>) {
        self.cache.update(|state| {
            state.report(self.source(), problem);
            true
        });
    }

    fn covers(&self, namespace: &str) -> bool {
        self.namespace.as_ref().is_none_or(|watched| watched == namespace)
    }

    fn source(&self) -> Source {
        Source::Feed(F::KIND, self.namespace.clone())
    }
}

/// Returns why it has stopped.
async fn read<F: Feed>(
    api: Api<Watched<F>>,
    sender: mpsc::Sender<Vec<watcher::Event<Watched<F>>>>,
) -> Problem {
    // A page is in memory whole, and a config can hold a megabyte.
    let page = if matches!(F::KIND, Kind::ConfigMaps | Kind::Secrets) { 50 } else { 500 };
    let config = watcher::Config::default().timeout(WATCH_SECONDS).page_size(page);
    let mut batches = watcher(api, config).try_ready_chunks(BATCH).boxed();
    while let Some(batch) = batches.next().await {
        let (events, error) = batch
            .map_or_else(|TryReadyChunksError(events, error)| (events, Some(error)), |events| (events, None));
        _ = sender.send(events).await;
        match error {
            None => {}
            // The watcher lists again after 410, and resumes a broken stream where it was.
            Some(watcher::Error::WatchError(status)) if status.code == 410 => {}
            Some(watcher::Error::WatchFailed(error)) if !matches!(error, kube::Error::Api(_)) => {
                sleep(FIRST_RETRY).await
            }
            Some(watcher::Error::WatchError(status)) => return Failure::Status(status).into(),
            Some(
                watcher::Error::InitialListFailed(error)
                | watcher::Error::WatchStartFailed(error)
                | watcher::Error::WatchFailed(error),
            ) => return Failure::from(error).into(),
            Some(error) => return Problem::Refused { detail: error.to_string() },
        }
    }
    Problem::Loading
}

impl<F: Feed> Drop for Watch<F> {
    /// Nothing keeps this part of the cache current any more, unless the cluster-wide watch has taken over.
    fn drop(&mut self) {
        self.cache.update(|state| {
            state.access.forget(F::KIND, self.namespace.clone());
            if state.access.check(F::KIND, None).is_err() {
                F::table(&mut state.index).retain(|meta| !self.covers(&meta.namespace));
            }
            state.report(self.source(), None);
            true
        });
    }
}
