//! The cache: one watch for each kind feeds the index, and a probe tells when the API server is lost.

mod config;
mod feed;
mod node;
mod object;
mod pod;
mod pod_spec;
mod pod_status;
mod records;
mod revision;
mod workload;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use kube::Client;
use parking_lot::{Mutex, RwLock};
use rollcall_model::{
    access::{Access, Kind},
    config::ConfigKind,
    drain::Drain,
    index::Index,
    problem::Problem,
    reload,
    view::{
        Scene,
        cluster::{Connection, Outage},
    },
};
use tokio::{sync::watch, time::sleep};

pub use self::{config::config, node::node, pod::pod, revision::revision, workload::workload};
use crate::{api::within, now};

const PROBE_INTERVAL: Duration = Duration::from_secs(2);
const PROBE_DEADLINE: Duration = Duration::from_secs(8);
/// How many namespaces are watched one by one, where cluster-wide watches are forbidden.
const MAX_NAMESPACES: usize = 32;

/// What can be out of touch with the cluster.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Probe,
    Feed(Kind, Option<String>),
}

#[derive(Default)]
struct State {
    index: Index,
    access: Access,
    connection: Connection,
    drains: HashMap<String, Drain>,
    hitches: HashMap<String, Problem>,
    failing: BTreeMap<Source, Problem>,
}

pub struct Cache {
    state: RwLock<State>,
    changed: watch::Sender<()>,
    /// Counts the signals of `changed`.
    version: AtomicU64,
    /// Signals that the probe has failed. A watch can look alive on a dead connection, so all start again.
    lost: watch::Sender<()>,
    /// The namespaces to watch where a kind is forbidden cluster-wide.
    namespaces: watch::Sender<BTreeSet<String>>,
    /// Of the kinds that are watched only on demand.
    wanted: watch::Sender<BTreeSet<Kind>>,
    last_viewed: Mutex<HashMap<String, Instant>>,
}

pub async fn keep_current(cache: Arc<Cache>, client: Client) {
    tokio::join!(
        cache.probe(&client),
        feed::run::<workload::DaemonSets>(&cache, &client),
        feed::run::<workload::Deployments>(&cache, &client),
        feed::run::<workload::StatefulSets>(&cache, &client),
        feed::run::<revision::ReplicaSets>(&cache, &client),
        feed::run::<records::Namespaces>(&cache, &client),
        feed::run::<pod::Pods>(&cache, &client),
        feed::run::<node::Nodes>(&cache, &client),
        feed::run::<revision::ControllerRevisions>(&cache, &client),
        feed::run::<records::Events>(&cache, &client),
        once_wanted::<config::ConfigMaps>(&cache, &client),
        once_wanted::<config::Secrets>(&cache, &client),
    );
}

/// Listing every Secret of a cluster is not something to do unasked.
async fn once_wanted<F: feed::Feed>(cache: &Arc<Cache>, client: &Client) {
    _ = cache.wanted.subscribe().wait_for(|kinds| kinds.contains(&F::KIND)).await;
    feed::run::<F>(cache, client).await;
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
            lost: watch::Sender::new(()),
            namespaces: watch::Sender::new([default_namespace.into()].into()),
            wanted: watch::Sender::default(),
            last_viewed: Mutex::default(),
        }
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    pub fn is_filled(&self) -> bool {
        self.is_filled_for(None)
    }

    /// A reload controller is ready once it has seen the configs.
    pub fn is_ready(&self) -> bool {
        let is_loading = |scene: &Scene<'_>| {
            let mut kinds = scene.connection.reload.iter().flat_map(reload::Options::kinds);
            kinds.any(|kind| scene.access.check(kind.cached(), None) == Err(Problem::Loading))
        };
        self.is_filled() && !self.look(is_loading)
    }

    pub fn serve_reloads(&self, options: &reload::Options) {
        options.kinds().for_each(|kind| self.want(kind));
        self.update(|state| state.connection.reload.replace(options.clone()).is_none());
    }

    pub fn want(&self, kind: ConfigKind) {
        self.wanted.send_if_modified(|kinds| kinds.insert(kind.cached()));
    }

    fn is_filled_for(&self, namespace: Option<&str>) -> bool {
        let access = &self.state.read().access;
        let mut all = Kind::CLUSTER_WIDE
            .map(|kind| (kind, None))
            .into_iter()
            .chain(Kind::NAMESPACED.map(|kind| (kind, namespace)));
        all.all(|(kind, namespace)| access.check(kind, namespace) != Err(Problem::Loading))
    }

    /// Waits until these namespaces, and what is in none, can be looked at. Stale data will not do.
    pub async fn until_current(&self, namespaces: &[&str]) -> Result<(), Problem> {
        let mut changes = self.changes();
        namespaces.iter().for_each(|namespace| self.note_viewed(namespace));
        loop {
            if let Some(outage) = &self.state.read().connection.outage {
                return Err(outage.cause.clone());
            }
            if self.is_filled() && namespaces.iter().all(|namespace| self.is_filled_for(Some(namespace))) {
                return Ok(());
            }
            _ = changes.changed().await;
        }
    }

    /// Drains are by their node's UID.
    pub fn update_drains<T>(&self, change: impl FnOnce(&mut HashMap<String, Drain>) -> T) -> T {
        let outcome = change(&mut self.state.write().drains);
        self.announce();
        outcome
    }

    /// Returns whether it is news.
    pub fn set_hitch(&self, uid: &str, hitch: Option<Problem>) -> bool {
        let is_news = self.state.read().hitches.get(uid) != hitch.as_ref();
        if is_news {
            self.update(|state| {
                match hitch {
                    Some(hitch) => state.hitches.insert(uid.into(), hitch),
                    None => state.hitches.remove(uid),
                };
                true
            });
        }
        is_news
    }

    /// Has every live view computed again.
    pub fn announce(&self) {
        self.version.fetch_add(1, Ordering::SeqCst);
        self.changed.send_replace(());
    }

    pub fn version(&self) -> u64 {
        self.version.load(Ordering::SeqCst)
    }

    pub fn look<T>(&self, view: impl FnOnce(&Scene<'_>) -> T) -> T {
        let State { index, access, connection, drains, hitches, .. } = &*self.state.read();
        view(&Scene { index, access, connection, drains, hitches, now: now() })
    }

    /// A namespace that somebody looks at is watched too. The one least recently looked at makes room.
    pub fn note_viewed(&self, namespace: &str) {
        let mut last_viewed = self.last_viewed.lock();
        if last_viewed.insert(namespace.into(), Instant::now()).is_some() {
            return;
        }
        let oldest = last_viewed.iter().min_by_key(|(_, time)| **time).map(|(name, _)| name.clone());
        let evicted = oldest.filter(|_| last_viewed.len() > MAX_NAMESPACES);
        self.namespaces.send_modify(|namespaces| {
            namespaces.insert(namespace.into());
            if let Some(evicted) = evicted {
                last_viewed.remove(&evicted);
                namespaces.remove(&evicted);
            }
        });
    }

    /// Views are told only if `change` returns true.
    fn update(&self, change: impl FnOnce(&mut State) -> bool) {
        if change(&mut self.state.write()) {
            self.announce();
        }
    }

    async fn probe(&self, client: &Client) {
        loop {
            let answer = within(PROBE_DEADLINE, client.apiserver_version()).await;
            if answer.is_err() {
                self.lost.send_replace(());
            }
            self.update(|state| {
                let before = state.connection.clone();
                match answer {
                    Ok(version) => {
                        state.connection.version = Some(version.git_version);
                        state.report(Source::Probe, None);
                    }
                    Err(failure) => state.report(Source::Probe, Some(failure.into())),
                }
                state.connection != before
            });
            sleep(PROBE_INTERVAL).await;
        }
    }
}

impl State {
    /// An outage lasts until the probe answers and every feed has listed again.
    fn report(&mut self, source: Source, problem: Option<Problem>) {
        match problem {
            Some(problem) => self.failing.insert(source, problem),
            None => self.failing.remove(&source),
        };
        let ongoing = self.connection.outage.take();
        let cause = self.failing.values().next().cloned();
        match (&ongoing, &cause) {
            (None, Some(cause)) => tracing::warn!(?cause, "lost the API server; cached data is stale"),
            (Some(_), None) => tracing::info!("the API server is back"),
            _ => {}
        }
        let since = ongoing.map_or_else(now, |outage| outage.since);
        self.connection.outage = cause.map(|cause| Outage { since, cause });
    }
}
