//! The bounded buffers of entries. Warnings have their own, so that a flood of them pushes no change out.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::{Deref, RangeInclusive},
    sync::Arc,
};

use foldhash::HashMap;

use super::{Entry, WriteId};
use crate::api::{Kind, Name, digest};

const MAX_CONTROLLER_DELAY_SECONDS: i64 = 1;
const MAX_CHANGES: usize = 20_000;
const MAX_WARNINGS: usize = 5_000;
/// A write's answer and its watch event come within moments of each other, in either order.
const MAX_RECENT_WRITES: usize = 1_000;

/// The time, and a number that keeps the entries of one second in order.
type Key = (i64, u64);

#[derive(Clone, Default)]
pub struct TimelineBuffer {
    changes: Buffer,
    warnings: Buffer,
    /// When the console began to watch.
    started: i64,
    recent_writes: VecDeque<(WriteId, Arc<str>)>,
    /// Who last wrote the template of each workload from before the start, and when. The key is its kind and name.
    template_writes: HashMap<u64, (String, i64)>,
}

#[derive(Clone, Default)]
struct Buffer {
    entries: BTreeMap<Key, StoredEntry>,
    keys_by_identity: HashMap<u64, Key>,
    added: u64,
    /// The time of the latest entry that had to make room.
    dropped_until: i64,
}

/// It repeats what is read of every entry, so that a walk over the buffer reads few of the entries themselves.
#[derive(Clone)]
pub(crate) struct StoredEntry {
    pub at: i64,
    pub kind: Kind,
    pub source: Kind,
    pub group_key: u64,
    identity: u64,
    entry: Arc<Entry>,
}

impl Deref for StoredEntry {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.entry
    }
}

impl TimelineBuffer {
    pub fn starting_at(now: i64) -> Self {
        Self { started: now, ..Self::default() }
    }

    /// Notes that `person` has made this write through the console.
    pub fn note_author(&mut self, write: WriteId, person: &Arc<str>) {
        let latest = self.changes.entries.values_mut().rev().take(MAX_RECENT_WRITES);
        for stored in latest.filter(|stored| stored.write == Some(write)) {
            Arc::make_mut(&mut stored.entry).person = Some(Arc::clone(person));
        }
        self.recent_writes.truncate(MAX_RECENT_WRITES);
        self.recent_writes.push_front((write, Arc::clone(person)));
    }

    pub(crate) fn note_template_write(&mut self, kind: Kind, workload: &Name, write: (String, i64)) {
        self.template_writes.insert(digest((kind, &workload.namespace, &workload.name)), write);
    }

    /// A revision does not say who caused it. Its workload does, if it was written just then.
    pub(crate) fn manager_of_revision(&self, entry: &Entry) -> Option<String> {
        let (manager, at) =
            self.template_writes.get(&digest((entry.kind, &entry.name.namespace, &entry.name.name)))?;
        (entry.source != entry.kind && (0..=MAX_CONTROLLER_DELAY_SECONDS).contains(&(entry.at - at)))
            .then(|| manager.clone())
    }

    pub(crate) fn started(&self) -> i64 {
        self.started
    }

    /// An object that is listed again tells of the same past, which is kept only once.
    pub(crate) fn add_change(&mut self, mut entry: Entry) {
        let author = self.recent_writes.iter().find(|(write, _)| Some(*write) == entry.write);
        entry.person = author.map(|(_, person)| Arc::clone(person));
        let repeat = entry.write.map(|_| self.changes.added);
        let identity =
            digest((entry.at, entry.kind, &entry.name.namespace, &entry.name.name, entry.group_key, repeat));
        self.changes.put(identity, entry, MAX_CHANGES);
    }

    /// An Event that repeats takes the place of its earlier entry.
    pub(crate) fn add_warning(&mut self, event_uid: &str, entry: Entry) {
        self.warnings.put(digest(event_uid), entry, MAX_WARNINGS);
    }

    /// The newest comes first. Only [`Snapshot::changes`](crate::cache::Snapshot) knows who may see them.
    pub(crate) fn changes(&self, times: RangeInclusive<i64>) -> impl Iterator<Item = &StoredEntry> {
        self.changes.newest_first(times)
    }

    pub(crate) fn warnings(&self, times: RangeInclusive<i64>) -> impl Iterator<Item = &StoredEntry> {
        self.warnings.newest_first(times)
    }

    /// Since when every change is kept, and since when every warning.
    pub(crate) fn complete_since(&self) -> [i64; 2] {
        [&self.changes, &self.warnings].map(|buffer| buffer.dropped_until.max(self.started))
    }
}

impl Buffer {
    fn put(&mut self, identity: u64, entry: Entry, limit: usize) {
        self.added += 1;
        let key = (entry.at, self.added);
        if let Some(replaced) = self.keys_by_identity.insert(identity, key) {
            self.entries.remove(&replaced);
        }
        let Entry { at, kind, source, group_key, .. } = entry;
        self.entries.insert(key, StoredEntry { at, kind, source, group_key, identity, entry: entry.into() });
        if self.entries.len() > limit
            && let Some((_, oldest)) = self.entries.pop_first()
        {
            self.keys_by_identity.remove(&oldest.identity);
            self.dropped_until = self.dropped_until.max(oldest.at);
        }
    }

    fn newest_first(&self, times: RangeInclusive<i64>) -> impl Iterator<Item = &StoredEntry> {
        let (from, until) = times.into_inner();
        self.entries.range((from, 0)..=(until.max(from), u64::MAX)).rev().map(|(_, stored)| stored)
    }
}
