//! What the cache's lock protects: the records, and the state of each watch.

use std::collections::{BTreeMap, HashMap};

use rollcall_model::{
    api::{Kind, Problem},
    cache::{Access, Connection, Index, Outage, Snapshot, Visibility, Watch, WatchState},
    object::drain::Drain,
};
use tokio::time::Instant;

use super::statistics::WatchStatistics;
use crate::util::now;

#[derive(Clone, Default)]
pub struct State {
    pub index: Index,
    pub access: Access,
    pub connection: Connection,
    pub drains: HashMap<String, Drain>,
    pub controller_errors: HashMap<String, Problem>,
    watches: BTreeMap<WatchId, WatchEntry>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct WatchId {
    pub kind: Kind,
    /// This is `None` for a watch across the cluster.
    pub namespace: Option<String>,
}

#[derive(Clone)]
struct WatchEntry {
    state: WatchState,
    /// When the API server last gave this watch a page, an event or a new response.
    last_heard: Instant,
}

impl WatchId {
    pub fn covers(&self, namespace: &str) -> bool {
        self.namespace.as_ref().is_none_or(|watched| watched == namespace)
    }
}

impl State {
    pub fn snapshot(&self) -> Snapshot<'_> {
        let Self { index, access, connection, drains, controller_errors, .. } = self;
        Snapshot { index, access, connection, drains, hitches: controller_errors, now: now() }
    }

    pub fn set_watch_state(&mut self, id: &WatchId, state: WatchState) {
        let WatchId { kind, namespace } = id.clone();
        let before = self.watches.get(id);
        match (before.and_then(|entry| entry.state.outage()), state.outage()) {
            (None, Some(Outage { cause, .. })) => {
                tracing::warn!(?kind, namespace, ?cause, "a watch is stale")
            }
            (Some(_), None) => tracing::info!(?kind, namespace, ?state, "a watch is no longer stale"),
            _ => {}
        }
        let was_never_listed = before.is_none() || self.access.check(kind, namespace.as_deref()).is_err();
        let last_heard = before.map_or_else(Instant::now, |entry| entry.last_heard);
        let becomes_current = state == WatchState::Current && before.is_none_or(|entry| entry.state != state);
        if becomes_current && matches!(kind, Kind::Pods | Kind::Nodes) {
            self.connection.blind_until = now();
        }
        match state {
            WatchState::Current => self.access.set(kind, namespace, Visibility::Visible),
            WatchState::Forbidden => self.access.set(kind, namespace, Visibility::Forbidden),
            WatchState::Stale(_) if was_never_listed => {
                self.access.set(kind, namespace, Visibility::Unlisted)
            }
            // Old records stay on the pages.
            WatchState::Stale(_) | WatchState::Listing => {}
        }
        self.watches.insert(id.clone(), WatchEntry { state, last_heard });
        self.summarize_watches();
    }

    pub fn remove_watch(&mut self, id: &WatchId) {
        self.watches.remove(id);
        self.access.forget(id.kind, id.namespace.clone());
        self.summarize_watches();
    }

    pub fn note_heard_from(&mut self, id: &WatchId) {
        if let Some(entry) = self.watches.get_mut(id) {
            entry.last_heard = Instant::now();
        }
    }

    /// The watches of a kind that are not forbidden.
    pub fn allowed_watches(&self, kind: Kind) -> Vec<WatchId> {
        self.allowed().map(|(id, _)| id).filter(|id| id.kind == kind).cloned().collect()
    }

    pub fn watch_statistics(&self) -> Vec<WatchStatistics> {
        let statistics = |(id, entry): (&WatchId, &WatchEntry)| WatchStatistics {
            kind: id.kind,
            state: entry.state.clone(),
            age: entry.last_heard.elapsed(),
        };
        self.watches.iter().map(statistics).collect()
    }

    fn allowed(&self) -> impl Iterator<Item = (&WatchId, &WatchState)> {
        let states = self.watches.iter().map(|(id, entry)| (id, &entry.state));
        states.filter(|(_, state)| **state != WatchState::Forbidden)
    }

    fn summarize_watches(&mut self) {
        let lagging = self.allowed().filter(|(_, state)| **state != WatchState::Current);
        let lagging = lagging
            .map(|(id, state)| Watch { kind: id.kind, namespace: id.namespace.clone(), state: state.clone() })
            .collect();
        let outages: Option<Vec<_>> = self.allowed().map(|(_, state)| state.outage()).collect();
        self.connection.outage = outages.and_then(|all| all.first().copied().cloned());
        self.connection.lagging = lagging;
    }
}
