//! Compares an object with its last record, and adds what has changed to the timeline.
//!
//! It may not know how the entries are shown, or to whom.

mod configs;
mod managers;
mod nodes;
mod workloads;

use std::sync::Arc;

use self::managers::Managers;
use super::{
    Index,
    timeline::{Entry, What, WriteId, shortened},
};
use crate::{
    api::{Kind, Name},
    object::{Event, Meta},
};

/// What a watch knows of an object besides its record.
pub struct Observation<'a> {
    pub resource_version: &'a str,
    /// The JSON of its `managedFields`.
    pub managed_fields: &'a str,
    pub now: i64,
    /// The watch has not seen its objects before, as in a namespace that has only just been opened.
    pub is_first_list: bool,
}

/// Collects the entries for one write of one object.
struct Recorder<'a> {
    kind: Kind,
    meta: &'a Meta,
    observation: &'a Observation<'a>,
    managers: Managers<'a>,
    entries: Vec<Entry>,
}

impl<'a> Recorder<'a> {
    fn new(kind: Kind, meta: &'a Meta, observation: &'a Observation<'a>) -> Self {
        Self {
            kind,
            meta,
            observation,
            managers: Managers::new(observation.managed_fields),
            entries: Vec::new(),
        }
    }

    /// The entry for something that this very write has done.
    fn entry(&self, what: What, manager: Option<String>) -> Entry {
        let write = Some(WriteId::of_version(&self.meta.uid, self.observation.resource_version));
        Entry { manager, write, ..Entry::new(self.observation.now, self.kind, self.meta, what) }
    }

    fn add(&mut self, what: What, manager: Option<String>) {
        self.entries.push(self.entry(what, manager));
    }

    /// Adds something that the object tells of its past.
    fn add_at(&mut self, at: i64, what: What, manager: Option<String>) {
        self.entries.push(Entry { manager, ..Entry::new(at, self.kind, self.meta, what) });
    }
}

/// Each of these is called before its record is stored, while the index still has the one that it replaces.
impl Index {
    pub fn note_event(&mut self, event: &Event, _: &Observation<'_>) {
        let Some((kind, name)) = event.about.split_once('/').filter(|_| event.warning) else { return };
        let what = What::Warning {
            kind: kind.into(),
            reason: shortened(&event.reason),
            message: shortened(&event.message),
            count: event.count,
        };
        let entry = Entry {
            name: Name { namespace: event.meta.namespace.clone(), name: name.into() },
            node: if kind == "Node" { name.into() } else { event.node.clone() },
            group_key: event.gist,
            ..Entry::new(event.last_seen, Kind::Events, &event.meta, what)
        };
        Arc::make_mut(&mut self.timeline).add_warning(&event.meta.uid, entry);
    }

    pub fn note_deletion(&mut self, kind: Kind, meta: &Meta, now: i64) {
        let is_on_timeline = match kind {
            Kind::Nodes | Kind::DaemonSets | Kind::Deployments | Kind::StatefulSets => true,
            Kind::ConfigMaps | Kind::Secrets => self.is_config_used(kind, meta),
            _ => false,
        };
        if is_on_timeline {
            let write = Some(WriteId::of_deletion(&meta.uid));
            self.record(vec![Entry { write, ..Entry::new(now, kind, meta, What::Deleted) }]);
        }
    }

    fn record(&mut self, entries: Vec<Entry>) {
        for entry in entries {
            Arc::make_mut(&mut self.timeline).add_change(entry);
        }
    }
}
