//! The cache's lock, and the signals that pass between its watches and its readers.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    num::NonZeroUsize,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use lru::LruCache;
use parking_lot::{Mutex, RwLock};
use rollcall_model::{
    api::{ConfigKind, Kind, Problem},
    cache::{
        Snapshot, Watch, WatchState,
        timeline::{TimelineBuffer, WriteId},
    },
    object::{drain::Drain, reload},
};
use tokio::sync::{broadcast, watch};

use super::{
    selection::Selection,
    state::{State, WatchId},
    statistics::{Counter, LeaseRole, Statistics},
};
use crate::util::now;

/// Where cluster-wide watches are forbidden, this many of the namespaces that people open are watched.
const MAX_VIEWED_NAMESPACES: NonZeroUsize = NonZeroUsize::new(32).unwrap();
const MAX_QUEUED_INTERRUPTIONS: usize = 64;
/// A console is of no use before it has listed these.
const ESSENTIAL_KINDS: [Kind; 3] = [Kind::DaemonSets, Kind::Pods, Kind::Nodes];

pub struct Cache {
    pub(super) selection: Selection,
    state: RwLock<State>,
    changed: watch::Sender<()>,
    /// Counts the signals of `changed`.
    version: AtomicU64,
    interruptions: broadcast::Sender<Interruption>,
    /// A kind that is forbidden cluster-wide is watched in these namespaces.
    pub(super) namespaces_to_watch: watch::Sender<BTreeSet<String>>,
    /// Holds those of the on-demand kinds that somebody has asked for.
    pub(super) requested_kinds: watch::Sender<BTreeSet<Kind>>,
    wanted_namespaces: Mutex<WantedNamespaces>,
    statistics: Mutex<Statistics>,
}

struct WantedNamespaces {
    viewed: LruCache<String, ()>,
    /// These stay watched whatever people open. The key says who needs them.
    kept: BTreeMap<&'static str, BTreeSet<String>>,
}

/// Why an open watch request is given up. The watch then resumes from where it was.
#[derive(Clone)]
pub(super) enum Interruption {
    ConnectionLost(Problem),
    ConnectionReturned,
    /// A controller has found a change on the API server that the watch of this kind has not brought.
    Behind(Kind),
}

impl Cache {
    pub fn new(default_namespace: &str) -> Self {
        Self::of(Selection::default(), default_namespace)
    }

    pub fn of(selection: Selection, default_namespace: &str) -> Self {
        let mut state = State::default();
        state.index.timeline = TimelineBuffer::starting_at(now()).into();
        state.connection.default_namespace = default_namespace.into();
        state.connection.context_namespace = default_namespace.into();
        let of_context = BTreeSet::from([default_namespace.to_owned()]);
        Self {
            selection,
            state: RwLock::new(state),
            changed: watch::Sender::new(()),
            version: AtomicU64::new(0),
            interruptions: broadcast::Sender::new(MAX_QUEUED_INTERRUPTIONS),
            namespaces_to_watch: watch::Sender::new(of_context.clone()),
            requested_kinds: watch::Sender::default(),
            wanted_namespaces: Mutex::new(WantedNamespaces {
                viewed: LruCache::new(MAX_VIEWED_NAMESPACES),
                kept: [("context", of_context)].into(),
            }),
            statistics: Mutex::default(),
        }
    }

    /// The watches cannot store anything while `read` runs.
    pub fn with_snapshot<T>(&self, read: impl FnOnce(&Snapshot<'_>) -> T) -> T {
        read(&self.state.read().snapshot())
    }

    /// Does the same for a `read` that can take long. The watches go on meanwhile, at the cost of copying their tables.
    pub fn with_detached_snapshot<T>(&self, read: impl FnOnce(&Snapshot<'_>) -> T) -> T {
        let state = self.state.read().clone();
        read(&state.snapshot())
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    pub fn version(&self) -> u64 {
        self.version.load(Ordering::SeqCst)
    }

    /// Causes every live view to be computed again.
    pub fn notify_changed(&self) {
        self.version.fetch_add(1, Ordering::SeqCst);
        self.changed.send_replace(());
    }

    pub fn check_current(&self, kinds: &[Kind], namespace: &str) -> Result<(), Problem> {
        self.state.read().connection.check_current(kinds, Some(namespace))
    }

    /// Whether the first list of each kind has ended, and has not failed for an essential one. Configs count only if
    /// the reload controller needs them.
    pub fn is_ready(&self) -> bool {
        let State { access, connection, .. } = &*self.state.read();
        let configs = connection.reload.iter().flat_map(reload::Options::kinds).map(ConfigKind::cached);
        let mut kinds = Kind::CLUSTER_WIDE.into_iter().chain(Kind::NAMESPACED).chain(configs);
        kinds.all(|kind| match access.check(kind, None) {
            Err(Problem::Loading) => false,
            Err(Problem::NotCurrent { .. }) => !ESSENTIAL_KINDS.contains(&kind),
            _ => true,
        })
    }

    /// Waits until these kinds are listed, across the cluster or else in these namespaces. It fails with the cause
    /// if one of them is stale, other than Events, which only ever add detail.
    pub async fn until_current(&self, kinds: &[Kind], namespaces: &[&str]) -> Result<(), Problem> {
        let mut changes = self.changes();
        for namespace in namespaces {
            self.mark_namespace_viewed(namespace);
        }
        loop {
            match self.with_snapshot(|snapshot| check_listed(snapshot, kinds, namespaces)) {
                Err(Problem::Loading) => _ = changes.changed().await,
                result => return result,
            }
        }
    }

    /// Has the namespace watched. If there are too many, the least recently viewed one is no longer watched.
    pub fn mark_namespace_viewed(&self, namespace: &str) {
        let mut wanted = self.wanted_namespaces.lock();
        // Looking a namespace up makes it the most recently viewed.
        if wanted.viewed.get(namespace).is_none() {
            wanted.viewed.put(namespace.into(), ());
            self.namespaces_to_watch.send_replace(wanted.all());
        }
    }

    /// Has these namespaces watched, in place of those that `controller` asked for before.
    pub fn keep_namespaces_watched(&self, controller: &'static str, namespaces: BTreeSet<String>) {
        let mut wanted = self.wanted_namespaces.lock();
        if wanted.kept.get(controller) != Some(&namespaces) {
            wanted.kept.insert(controller, namespaces);
            self.namespaces_to_watch.send_replace(wanted.all());
        }
    }

    /// Starts the watch of ConfigMaps or Secrets, unless it runs already.
    pub fn request_configs(&self, kind: ConfigKind) {
        self.requested_kinds.send_if_modified(|kinds| kinds.insert(kind.cached()));
    }

    /// Watches the configs and namespaces that the reload controller needs, and lets the views know its options.
    pub fn enable_reloads(&self, options: &reload::Options) {
        for kind in options.kinds() {
            self.request_configs(kind);
        }
        self.keep_namespaces_watched("reload", options.namespaces.iter().cloned().collect());
        self.update_if(|state| state.connection.reload.replace(options.clone()).is_none());
    }

    /// Has the watches of these kinds resume on a new request, in case the present one has gone silent.
    pub fn report_behind(&self, kinds: &[Kind]) {
        for kind in kinds {
            self.interrupt_watches(Interruption::Behind(*kind));
        }
    }

    /// The key of a drain is its node's UID.
    pub fn update_drains(&self, change: impl FnOnce(&mut HashMap<String, Drain>)) {
        self.update(|state| change(&mut state.drains));
    }

    /// Sets or clears the error that the pages show under `key`. Returns whether it differs from the last one.
    pub fn set_controller_error(&self, key: &str, error: Option<Problem>) -> bool {
        if self.state.read().controller_errors.get(key) == error.as_ref() {
            return false;
        }
        self.update(|state| {
            match error {
                Some(error) => state.controller_errors.insert(key.into(), error),
                None => state.controller_errors.remove(key),
            };
        });
        true
    }

    pub fn set_replacing(&self, workload_uid: &str, is_replacing: bool) {
        self.update(|state| {
            state.connection.replacing.retain(|uid| uid != workload_uid);
            state.connection.replacing.extend(is_replacing.then(|| workload_uid.into()));
        });
    }

    /// Has the timeline name `person` for what this write has changed.
    pub fn note_author(&self, write: WriteId, person: &Arc<str>) {
        self.update(|state| Arc::make_mut(&mut state.index.timeline).note_author(write, person));
    }

    pub fn count(&self, counter: Counter) {
        *self.statistics.lock().counters.entry(counter).or_default() += 1;
    }

    /// `change` is 1 when a worker takes on this role, and -1 when it leaves it.
    pub fn count_lease(&self, controller: &'static str, role: LeaseRole, change: i64) {
        *self.statistics.lock().leases.entry((controller, role)).or_default() += change;
    }

    pub fn statistics(&self) -> Statistics {
        let watches = self.state.read().watch_statistics();
        Statistics { watches, ..self.statistics.lock().clone() }
    }

    pub(super) fn interrupt_watches(&self, interruption: Interruption) {
        _ = self.interruptions.send(interruption);
    }

    /// Waits for the first interruption after this call that concerns the connection, or the watches of `kind`.
    pub(super) fn next_interruption(&self, kind: Option<Kind>) -> impl Future<Output = Interruption> + use<> {
        let mut interruptions = self.interruptions.subscribe();
        async move {
            loop {
                match interruptions.recv().await {
                    Ok(Interruption::Behind(other)) if Some(other) != kind => {}
                    // Whatever was missed, a new request is the cure.
                    received => return received.unwrap_or(Interruption::ConnectionReturned),
                }
            }
        }
    }

    pub(super) async fn until_connection_returns(&self) {
        let mut interruptions = self.interruptions.subscribe();
        while !matches!(interruptions.recv().await, Ok(Interruption::ConnectionReturned)) {}
    }

    pub(super) fn note_heard_from(&self, id: &WatchId) {
        self.state.write().note_heard_from(id);
    }

    pub(super) fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.write());
        self.notify_changed();
    }

    /// Notifies the views only if `change` returns true.
    pub(super) fn update_if(&self, change: impl FnOnce(&mut State) -> bool) {
        if change(&mut self.state.write()) {
            self.notify_changed();
        }
    }
}

impl WantedNamespaces {
    fn all(&self) -> BTreeSet<String> {
        self.viewed
            .iter()
            .map(|(namespace, ())| namespace)
            .chain(self.kept.values().flatten())
            .cloned()
            .collect()
    }
}

fn check_listed(snapshot: &Snapshot<'_>, kinds: &[Kind], namespaces: &[&str]) -> Result<(), Problem> {
    let is_wanted = |watch: &&Watch| {
        kinds.contains(&watch.kind)
            && watch.namespace.as_deref().is_none_or(|watched| namespaces.contains(&watched))
    };
    let lagging = || snapshot.connection.lagging.iter().filter(is_wanted);
    if let Some(outage) =
        lagging().filter(|watch| watch.kind != Kind::Events).find_map(|watch| watch.state.outage())
    {
        return Err(outage.cause.clone());
    }
    let is_loading = |kind: &Kind| {
        let in_namespaces = namespaces.iter().copied().filter(|_| !Kind::CLUSTER_WIDE.contains(kind));
        let mut scopes = in_namespaces.map(Some).chain([None]);
        scopes.any(|scope| snapshot.access.check(*kind, scope) == Err(Problem::Loading))
    };
    let is_listing = lagging().any(|watch| watch.state == WatchState::Listing);
    if is_listing || kinds.iter().any(is_loading) { Err(Problem::Loading) } else { Ok(()) }
}
