//! What is cached of ConfigMaps and Secrets: hashes of their values, and never the values.
//!
//! It may not know the workloads that use them.

mod baselines;

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::baselines::Baselines;
pub(crate) use self::baselines::{Baseline, VersionChange};
use crate::{
    api::{
        Bytes, ConfigKind, Labels, ObjectId, Problem,
        json::{entries, text},
    },
    object::Meta,
};

/// With more keys than this, a reload does not name those that changed.
const MAX_KEYS: usize = 200;

/// A ConfigMap or a Secret, without its values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    pub kind: ConfigKind,
    pub meta: Meta,
    pub labels: Labels,
    /// This is the hash that Reloader would compute.
    pub hash: String,
    /// A short digest of each value.
    pub keys: Vec<(String, String)>,
    pub key_count: usize,
    pub bytes: usize,
    pub secret_type: String,
    pub is_immutable: bool,
    /// The config has Reloader's `ignore` annotation.
    pub is_ignored: bool,
    /// The config has Reloader's `match` annotation.
    pub is_match: bool,
    pub changed: DataChange,
    /// When a writer of the data last wrote anything on the config.
    pub(crate) last_write: i64,
    /// This is set only for the objects in which the reload controller stores its baselines.
    pub ledger: Option<Arc<Result<Baselines, Problem>>>,
    pub resource_version: String,
}

/// When a config's data last changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DataChange {
    /// The time is in Unix seconds, and by the API server's clock where that can be had.
    pub at: i64,
    /// A console saw the data change. Otherwise `at` is when a writer of the data last wrote anything on the config.
    pub is_observed: bool,
}

impl Config {
    /// `time` is the latest in the `managedFields` entries that own data.
    pub fn with_last_write(self, time: Option<i64>) -> Self {
        let last_write = time.unwrap_or(self.meta.created);
        Self { changed: DataChange { at: last_write, is_observed: false }, last_write, ..self }
    }

    /// Corrects the time of the change by a comparison with the record that this one replaces.
    pub fn note_data_change(&mut self, earlier: Option<&Self>, now: i64) {
        let Some(earlier) = earlier else { return };
        self.changed = if earlier.hash == self.hash {
            earlier.changed
        } else {
            // Removing a key moves no time in `managedFields`.
            let at = if self.last_write > earlier.last_write { self.last_write } else { now };
            DataChange { at, is_observed: true }
        };
    }

    /// Makes a config of which only the name is known.
    pub(crate) fn placeholder(kind: ConfigKind, namespace: &str, name: &str) -> Self {
        Self {
            kind,
            meta: Meta { namespace: namespace.into(), name: name.into(), ..Meta::default() },
            ..Self::default()
        }
    }

    /// Returns `None` for an object of another kind.
    pub fn of(object: &Value, meta: Meta) -> Option<Self> {
        let (kind, values) = (ConfigKind::of(&ObjectId::of(object))?, values(object));
        let has_annotation =
            |name: &str| object["metadata"]["annotations"][format!("reloader.stakater.com/{name}")] == "true";
        let keys = values.iter().filter(|_| values.len() <= MAX_KEYS);
        Some(Self {
            kind,
            labels: entries(&object["metadata"]["labels"])
                .map(|(key, value)| (key.clone(), text(value)))
                .collect(),
            hash: hash(object, &values),
            keys: keys.map(|(key, value)| (key.clone(), value.digest().chars().take(6).collect())).collect(),
            key_count: values.len(),
            bytes: values.values().map(|value| value.0.len()).sum(),
            secret_type: text(&object["type"]),
            is_immutable: object["immutable"] == true,
            is_ignored: has_annotation("ignore"),
            is_match: has_annotation("match"),
            changed: DataChange::default(),
            last_write: 0,
            ledger: Baselines::are_stored_in(&meta.name, object).then(|| Baselines::read(&values).into()),
            resource_version: text(&object["metadata"]["resourceVersion"]),
            meta,
        })
    }
}

/// Returns the decoded value of each key.
pub fn values(object: &Value) -> BTreeMap<String, Bytes> {
    let read = |field: &'static str| {
        let is_encoded = field == "binaryData" || field == "data" && object["kind"] == "Secret";
        entries(&object[field]).map(move |(key, value)| {
            (
                key.clone(),
                if is_encoded {
                    text(value).try_into().unwrap_or_default()
                } else {
                    Bytes(text(value).into())
                },
            )
        })
    };
    ["data", "binaryData", "stringData"].into_iter().flat_map(read).collect()
}

/// Mirrors Reloader's `GetSHAfromConfigmap` and `GetSHAfromSecret`.
fn hash(object: &Value, values: &BTreeMap<String, Bytes>) -> String {
    let pair = |(key, value): (&String, &Bytes)| {
        let value = object["binaryData"][key].as_str().map_or(value.0.as_slice(), str::as_bytes);
        [key.as_bytes(), b"=", value].concat()
    };
    let mut pairs: Vec<_> = values.iter().map(pair).collect();
    pairs.sort();
    Bytes(pairs.join(&b';')).digest()
}
