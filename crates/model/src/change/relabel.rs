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
    /// For nodes, each taint comes with the number of nodes that have it.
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

    /// The labels and annotations of all the objects, with null for a key whose value is not the same on all.
    pub fn summary(self, objects: &[Value]) -> Value {
        let objects: Vec<_> = objects.iter().map(authored).collect();
        let mut summary = Map::new();
        for field in MAPS {
            let maps: Vec<_> =
                objects.iter().map(|object| &pointer::get(object, self.pointer())[field]).collect();
            let mut union = Map::new();
            for (key, value) in maps.iter().flat_map(|map| entries(map)) {
                let is_shared = maps.iter().all(|map| map[key] == *value);
                union.insert(key.clone(), if is_shared { value.clone() } else { Value::Null });
            }
            union.sort_keys();
            summary.insert(field.into(), union.into());
        }
        summary.into()
    }
}

impl Relabel {
    /// The edit that turns one summary into another. A key that was not touched is left out.
    pub fn between(level: Level, before: &Value, after: &Value) -> Self {
        let mut metadata = Map::new();
        for field in MAPS {
            let mut patch = Map::new();
            for (key, _) in entries(&before[field]) {
                if after[field].get(key).is_none() {
                    patch.insert(key.clone(), Value::Null);
                }
            }
            for (key, value) in entries(&after[field]) {
                if !value.is_null() && before[field][key] != *value {
                    patch.insert(key.clone(), value.clone());
                }
            }
            if !patch.is_empty() {
                metadata.insert(field.into(), patch.into());
            }
        }
        Self { level, metadata: metadata.into() }
    }

    pub fn is_empty(&self) -> bool {
        entries(&self.metadata).next().is_none()
    }

    /// The edit as a merge patch of the whole object.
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
