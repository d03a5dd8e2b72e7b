//! The cache: one watch for each kind feeds the index, and a probe tells when the API server is lost.

mod feed;
mod pod;
mod records;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use kube::Client;
use parking_lot::{Mutex, RwLock};
use rollcall_model::{
    access::{Access, Kind},
    index::Index,
    problem::Problem,
    view::{
        Scene, Topic,
        cluster::{Connection, Outage},
    },
};
use serde_json::Value;
use tokio::{sync::watch, time::sleep};

pub use self::records::requirements;
use crate::api::within;

const KINDS: [Kind; 5] = [Kind::DaemonSets, Kind::Pods, Kind::Nodes, Kind::ControllerRevisions, Kind::Events];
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
    failing: BTreeMap<Source, Problem>,
}

pub struct Cache {
    state: RwLock<State>,
    changed: watch::Sender<()>,
    /// Signals that the probe has failed. A watch can look alive on a dead connection, so all start again.
    lost: watch::Sender<()>,
    /// The namespaces to watch where a kind is forbidden cluster-wide.
    namespaces: watch::Sender<BTreeSet<String>>,
    last_viewed: Mutex<HashMap<String, Instant>>,
}

pub async fn keep_current(cache: Arc<Cache>, client: Client) {
    tokio::join!(
        cache.probe(&client),
        feed::run::<records::DaemonSets>(&cache, &client),
        feed::run::<pod::Pods>(&cache, &client),
        feed::run::<records::Nodes>(&cache, &client),
        feed::run::<records::Revisions>(&cache, &client),
        feed::run::<records::Events>(&cache, &client),
    );
}

impl Cache {
    pub fn new(default_namespace: &str) -> Self {
        let connection = Connection { default_namespace: default_namespace.into(), ..Connection::default() };
        Self {
            state: RwLock::new(State { connection, ..State::default() }),
            changed: watch::Sender::new(()),
            lost: watch::Sender::new(()),
            namespaces: watch::Sender::new([default_namespace.into()].into()),
            last_viewed: Mutex::default(),
        }
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    pub fn is_filled(&self) -> bool {
        let access = &self.state.read().access;
        KINDS.into_iter().all(|kind| access.check(kind, None) != Err(Problem::Loading))
    }

    pub fn answer(&self, topic: &Topic) -> Value {
        if let Some(namespace) = topic.namespace() {
            self.note_viewed(namespace);
        }
        self.look(|scene| topic.answer(scene))
    }

    pub fn look<T>(&self, view: impl FnOnce(&Scene<'_>) -> T) -> T {
        let State { index, access, connection, .. } = &*self.state.read();
        view(&Scene { index, access, connection })
    }

    /// A namespace that somebody looks at is watched too. The one least recently looked at makes room.
    fn note_viewed(&self, namespace: &str) {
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
            self.changed.send_replace(());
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
        let since = ongoing.map_or_else(|| jiff::Timestamp::now().as_second(), |outage| outage.since);
        self.connection.outage = cause.map(|cause| Outage { since, cause });
    }
}
