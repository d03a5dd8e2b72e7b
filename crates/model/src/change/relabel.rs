//! Labels and annotations, changed on several objects at once.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    api::{Target, json::entries},
    document::{authored, pointer},
    object::taint::Taint,
};

pub const MAX_TARGETS: usize = 1000;

const MAPS: [&str; 2] = ["labels", "annotations"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Level {
    /// The object itself, of any kind.
    Workload,
    /// The pod template: a change here starts a rollout.
    Pods,
}

/// What a set of objects has now. Each summary holds `labels` and `annotations`, with null for a key whose
/// value is not the same on all of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurrentMetadata {
    pub targets: Vec<Target>,
    pub workload: Value,
    pub pods: Value,
    /// Of nodes: each taint, with how many of them have it.
    pub taints: Vec<(Taint, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relabel {
    pub level: Level,
    /// A merge patch of `labels` and `annotations`: null removes a key.
    pub metadata: Value,
}

impl Level {
    fn pointer(self) -> &'static str {
        match self {
            Self::Workload => "/metadata",
            Self::Pods => "/spec/template/metadata",
        }
    }

    pub fn summary(self, objects: &[Value]) -> Value {
        let objects: Vec<_> = objects.iter().map(authored).collect();
        let union = |map: &str| {
            let maps: Vec<_> =
                objects.iter().map(|object| &pointer::get(object, self.pointer())[map]).collect();
            let shared = |(key, value): (&String, &Value)| {
                (
                    key.clone(),
                    if maps.iter().all(|other| other[key] == *value) { value.clone() } else { Value::Null },
                )
            };
            let mut all: Map<_, _> = maps.iter().flat_map(|map| entries(map)).map(shared).collect();
            all.sort_keys();
            all
        };
        MAPS.into_iter().map(|map| (map, union(map))).collect()
    }
}

impl Relabel {
    /// What turns one summary into another. A key that was not touched is left out.
    pub fn between(level: Level, before: &Value, after: &Value) -> Self {
        let patch = |map: &'static str| {
            let removed = entries(&before[map]).filter(|(key, _)| after[map].get(key).is_none());
            let changed =
                entries(&after[map]).filter(|(key, value)| before[map][key] != **value && !value.is_null());
            let all = removed.map(|(key, _)| (key, &Value::Null)).chain(changed);
            let all: Map<_, _> = all.map(|(key, value)| (key.clone(), value.clone())).collect();
            (!all.is_empty()).then_some((map, all))
        };
        Self { level, metadata: MAPS.into_iter().filter_map(patch).collect() }
    }

    /// As a merge patch of the whole object.
    pub fn patch(&self) -> Value {
        let mut patch = Map::new().into();
        for map in MAPS {
            for (key, value) in entries(&self.metadata[map]) {
                pointer::set(
                    &mut patch,
                    &pointer::child(&pointer::child(self.level.pointer(), map), key),
                    value.clone(),
                );
            }
        }
        patch
    }

    pub fn applied_to(&self, object: &Value) -> Value {
        let mut object = object.clone();
        json_patch::merge(&mut object, &self.patch());
        object
    }
}
