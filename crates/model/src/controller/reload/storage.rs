//! Spreads the baselines of one kind of config over as many objects as they need, since an object holds 1 MiB.
//!
//! The unit is a pair of a workload and a config. A pair never grows, so it stays in the object that it was first
//! stored in, and the objects can be written in any order. Times and keys' digests take the room that is left.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::BaselinesUpdate;
use crate::{
    api::{ConfigKind, Name, Problem, Target},
    cache::Index,
    object::config::{Baseline, Baselines, Config},
};

/// An object takes no new pair once its pairs have this size.
const PAIR_BYTES: usize = 512 << 10;
const TOTAL_BYTES: usize = 768 << 10;
/// The JSON of a workload's entry is at most this much longer than its key and its pairs.
const ENTRY_OVERHEAD: usize = 48;
/// The JSON of a member of a map is this much longer than its key and its value.
const MEMBER_OVERHEAD: usize = 6;

pub struct Storage<'a> {
    index: &'a Index,
    kind: ConfigKind,
    namespace: &'a str,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    name: String,
    /// This is `None` for a part that has yet to be created.
    object: Option<&'a Config>,
    /// This is also `None` if the object is damaged.
    stored: Option<&'a Baselines>,
    next: Baselines,
    bytes: usize,
}

impl<'a> Storage<'a> {
    /// Fails if a later release has written one of the objects. A damaged one counts as empty, and is overwritten.
    pub fn read(index: &'a Index, kind: ConfigKind, namespace: &'a str) -> Result<Self, Problem> {
        let mut parts = Vec::new();
        for object in index.baseline_objects(kind, namespace) {
            let stored = match object.ledger.as_deref() {
                Some(Ok(stored)) => Some(stored),
                Some(Err(newer @ Problem::NewerFormat { .. })) => return Err(newer.clone()),
                Some(Err(_)) | None => None,
            };
            parts.push(Part { object: Some(object), stored, ..Part::named(object.meta.name.clone()) });
        }
        Ok(Self { index, kind, namespace, parts })
    }

    pub fn stored(&self) -> impl Iterator<Item = &'a Baselines> {
        self.parts.iter().filter_map(|part| part.stored)
    }

    /// Returns what each object should hold, so that together they hold `all`.
    pub fn split(mut self, all: &Baselines) -> Vec<BaselinesUpdate> {
        let mut positions = HashMap::new();
        for (position, part) in self.parts.iter().enumerate() {
            for pair in part.stored.into_iter().flat_map(pairs) {
                positions.entry(pair).or_insert(position);
            }
        }
        let (known, new): (Vec<_>, Vec<_>) = pairs(all).partition(|pair| positions.contains_key(pair));
        for pair in known.into_iter().chain(new) {
            let position = positions.get(&pair).copied().unwrap_or_else(|| self.position_with_room());
            self.parts[position].add_pair(all, pair);
        }
        if self.parts.is_empty() {
            self.position_with_room();
        }
        let kind = self.kind;
        self.parts.into_iter().map(|part| part.finish(kind, all)).collect()
    }

    /// Adds a part if all are full.
    fn position_with_room(&mut self) -> usize {
        if let Some(position) = self.parts.iter().position(|part| part.bytes < PAIR_BYTES) {
            return position;
        }
        let is_free = |name: &String| {
            self.index.configs(self.kind).get(self.namespace, name).is_none()
                && self.parts.iter().all(|part| part.name != *name)
        };
        let name = (0..).map(Baselines::name_of_part).find(is_free).unwrap_or_default();
        self.parts.push(Part::named(name));
        self.parts.len() - 1
    }
}

impl Part<'_> {
    fn named(name: String) -> Self {
        Self { name, object: None, stored: None, next: Baselines::default(), bytes: 0 }
    }

    fn add_pair(&mut self, all: &Baselines, (key, config): (&String, &String)) {
        let Baseline { serial, configs } = &all.workloads[key];
        let entry = self.next.workloads.entry(key.clone()).or_insert_with(|| {
            self.bytes += key.len() + ENTRY_OVERHEAD;
            Baseline { serial: *serial, ..Baseline::default() }
        });
        self.bytes += config.len() + configs[config].len() + MEMBER_OVERHEAD;
        entry.configs.insert(config.clone(), configs[config].clone());
    }

    fn finish(mut self, kind: ConfigKind, all: &Baselines) -> BaselinesUpdate {
        let own_pairs = || self.next.workloads.values().flat_map(|baseline| &baseline.configs);
        let names: BTreeSet<_> = own_pairs().map(|(name, _)| name).collect();
        let versions: BTreeSet<_> = own_pairs().map(|(_, version)| version).collect();
        let mut room = TOTAL_BYTES.saturating_sub(self.bytes);
        self.next.changed =
            what_fits(names.into_iter().filter_map(|name| all.changed.get_key_value(name)), &mut room);
        self.next.keys =
            what_fits(versions.into_iter().filter_map(|version| all.keys.get_key_value(version)), &mut room);

        let is_kept = |(key, config): &(&String, &String)| {
            all.workloads.get(*key).is_some_and(|baseline| baseline.configs.contains_key(*config))
        };
        let forgotten = self.stored.into_iter().flat_map(pairs).filter(|pair| !is_kept(pair));
        let target =
            |object: &Config| Target { id: kind.id(&Name::of(&object.meta)), uid: object.meta.uid.clone() };
        BaselinesUpdate {
            kind,
            replaces: self.object.map(|object| object.resource_version.clone()),
            is_stored: match self.stored {
                Some(stored) => self.next == *stored,
                None => self.object.is_none() && self.next.workloads.is_empty(),
            },
            damaged: self.object.filter(|_| self.stored.is_none()).map(target),
            forgotten: forgotten.map(|(key, _)| key.clone()).collect(),
            name: self.name,
            ledger: self.next,
        }
    }
}

/// Each pair is a workload's key and a config's name.
fn pairs(baselines: &Baselines) -> impl Iterator<Item = (&String, &String)> {
    let entries = baselines.workloads.iter();
    entries.flat_map(|(key, baseline)| baseline.configs.keys().map(move |config| (key, config)))
}

/// Takes members of a map until `room`, which is in bytes of JSON, is used up.
fn what_fits<'a, V: Clone + Serialize + 'a, Map: FromIterator<(String, V)>>(
    members: impl Iterator<Item = (&'a String, &'a V)>,
    room: &mut usize,
) -> Map {
    let fits = |(key, value): &(&String, &V)| {
        let bytes = key.len() + serde_json::to_string(value).map_or(0, |text| text.len()) + MEMBER_OVERHEAD;
        room.checked_sub(bytes).map(|left| *room = left).is_some()
    };
    members.take_while(fits).map(|(key, value)| (key.clone(), value.clone())).collect()
}
