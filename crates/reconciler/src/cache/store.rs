//! The cache's contents, and the signals that tell of changes to them.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    num::NonZeroUsize,
    sync::atomic::{AtomicU64, Ordering},
};

use lru::LruCache;
use parking_lot::{Mutex, RwLock};
use rollcall_model::{
    api::{ConfigKind, Kind, Problem},
    cache::{Access, Connection, Index, Outage, Snapshot},
    object::{drain::Drain, reload},
};
use tokio::sync::watch;

use crate::util::now;

/// This many namespaces are watched one by one, where cluster-wide watches are forbidden.
const MAX_NAMESPACES: NonZeroUsize = NonZeroUsize::new(32).unwrap();

pub struct Cache {
    state: RwLock<State>,
    changed: watch::Sender<()>,
    /// Counts the signals of `changed`.
    version: AtomicU64,
    /// A watch can look alive on a dead connection, so every watch starts again at this signal.
    pub(super) probe_failed: watch::Sender<()>,
    /// A kind that is forbidden cluster-wide is watched in these namespaces.
    pub(super) namespaces_to_watch: watch::Sender<BTreeSet<String>>,
    /// Holds those of the on-demand kinds that somebody has asked for.
    pub(super) requested_kinds: watch::Sender<BTreeSet<Kind>>,
    viewed_namespaces: Mutex<LruCache<String, ()>>,
}

#[derive(Default)]
pub(super) struct State {
    pub index: Index,
    pub access: Access,
    pub connection: Connection,
    drains: HashMap<String, Drain>,
    controller_errors: HashMap<String, Problem>,
    failures: BTreeMap<OutageSource, Problem>,
}

/// A task whose failure makes the cache stale. The order decides whose failure is shown as the cause.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum OutageSource {
    Probe,
    Watch { kind: Kind, namespace: Option<String> },
}

impl Cache {
    pub fn new(default_namespace: &str) -> Self {
        let connection = Connection {
            default_namespace: default_namespace.into(),
            context_namespace: default_namespace.into(),
            ..Connection::default()
        };
        Self {
            state: RwLock::new(State { connection, ..State::default() }),
            changed: watch::Sender::new(()),
            version: AtomicU64::new(0),
            probe_failed: watch::Sender::new(()),
            namespaces_to_watch: watch::Sender::new([default_namespace.into()].into()),
            requested_kinds: watch::Sender::default(),
            viewed_namespaces: Mutex::new(LruCache::new(MAX_NAMESPACES)),
        }
    }

    /// The watches cannot store anything while `read` runs.
    pub fn with_snapshot<T>(&self, read: impl FnOnce(&Snapshot<'_>) -> T) -> T {
        let State { index, access, connection, drains, controller_errors, .. } = &*self.state.read();
        read(&Snapshot { index, access, connection, drains, hitches: controller_errors, now: now() })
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

    pub fn is_stale(&self) -> bool {
        self.state.read().connection.outage.is_some()
    }

    /// Whether each kind has been listed or is forbidden. Configs count only if the reload controller needs them.
    pub fn is_ready(&self) -> bool {
        let is_loading_configs = |snapshot: &Snapshot<'_>| {
            let mut kinds = snapshot.connection.reload.iter().flat_map(reload::Options::kinds);
            kinds.any(|kind| snapshot.access.check(kind.cached(), None) == Err(Problem::Loading))
        };
        self.is_loaded(None) && !self.with_snapshot(is_loading_configs)
    }

    fn is_loaded(&self, namespace: Option<&str>) -> bool {
        let access = &self.state.read().access;
        let is_loaded = |kind, namespace| access.check(kind, namespace) != Err(Problem::Loading);
        Kind::CLUSTER_WIDE.into_iter().all(|kind| is_loaded(kind, None))
            && Kind::NAMESPACED.into_iter().all(|kind| is_loaded(kind, namespace))
    }

    /// Waits until these namespaces and the cluster-scoped kinds are loaded. It fails if the cache is stale.
    pub async fn until_current(&self, namespaces: &[&str]) -> Result<(), Problem> {
        let mut changes = self.changes();
        for namespace in namespaces {
            self.mark_namespace_viewed(namespace);
        }
        loop {
            if let Some(outage) = &self.state.read().connection.outage {
                return Err(outage.cause.clone());
            }
            if self.is_loaded(None) && namespaces.iter().all(|namespace| self.is_loaded(Some(namespace))) {
                return Ok(());
            }
            _ = changes.changed().await;
        }
    }

    /// Has the namespace watched. If there are too many, the least recently viewed one is no longer watched.
    pub fn mark_namespace_viewed(&self, namespace: &str) {
        let mut viewed = self.viewed_namespaces.lock();
        // Looking a namespace up makes it the most recently viewed.
        if viewed.get(namespace).is_some() {
            return;
        }
        let evicted = viewed.push(namespace.into(), ());
        self.namespaces_to_watch.send_modify(|namespaces| {
            namespaces.insert(namespace.into());
            if let Some((evicted, ())) = evicted {
                namespaces.remove(&evicted);
            }
        });
    }

    /// Starts the watch of ConfigMaps or Secrets, unless it runs already.
    pub fn request_configs(&self, kind: ConfigKind) {
        self.requested_kinds.send_if_modified(|kinds| kinds.insert(kind.cached()));
    }

    /// Watches the configs that the reload controller needs, and lets the views know its options.
    pub fn enable_reloads(&self, options: &reload::Options) {
        for kind in options.kinds() {
            self.request_configs(kind);
        }
        self.update_if(|state| state.connection.reload.replace(options.clone()).is_none());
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

    pub(super) fn failure_of(&self, source: &OutageSource) -> Option<Problem> {
        self.state.read().failures.get(source).cloned()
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

impl State {
    /// Sets or clears a source's failure. An outage lasts until the probe answers and every watch has listed again.
    pub fn set_failure(&mut self, source: OutageSource, problem: Option<Problem>) {
        match problem {
            Some(problem) => self.failures.insert(source, problem),
            None => self.failures.remove(&source),
        };
        let ongoing = self.connection.outage.take();
        let cause = self.failures.values().next().cloned();
        match (&ongoing, &cause) {
            (None, Some(cause)) => tracing::warn!(?cause, "lost the API server; cached data is stale"),
            (Some(_), None) => tracing::info!("the API server is back"),
            _ => {}
        }
        let since = ongoing.map_or_else(now, |outage| outage.since);
        self.connection.outage = cause.map(|cause| Outage { since, cause });
    }
}
