//! What each workload of a namespace was last started with.
//!
//! Baselines are not stored on the workloads, where `rollout undo` would restore old ones, and where writing one would
//! move a Deployment's generation.
//! The hashes of ConfigMaps are kept in a ConfigMap, and those of Secrets in a Secret. Where one object is too small,
//! further ones are numbered.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Config, DataChange};
use crate::{
    api::{Bytes, ConfigKind, Problem, WorkloadKind, keys::MANAGED_BY},
    document::stored,
};

const KEY: &str = "baseline";
const FORMAT: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Baselines {
    /// The key is the workload's `Kind/UID`.
    pub(crate) workloads: BTreeMap<String, Baseline>,
    /// Maps a config's version to its keys, each with a digest of its value.
    pub(crate) keys: BTreeMap<String, Vec<(String, String)>>,
    /// The key is a config's name. A console that starts anew cannot tell this time from the config alone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) changed: BTreeMap<String, VersionChange>,
}

/// When a config got the data of this version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct VersionChange {
    pub version: String,
    #[serde(flatten)]
    pub change: DataChange,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Baseline {
    /// This is the serial of the last reload that the baseline includes.
    pub serial: u64,
    /// Maps each config's name to its version.
    pub configs: BTreeMap<String, String>,
}

impl Baselines {
    pub const NAME: &str = "rollcall-reload";

    /// The name of the object that holds a part of a namespace's baselines. The first has the number 0.
    pub(crate) fn name_of_part(number: usize) -> String {
        if number == 0 { Self::NAME.into() } else { format!("{}-{number}", Self::NAME) }
    }

    /// An object that merely has such a name is somebody else's, and must not be overwritten.
    pub(super) fn are_stored_in(name: &str, object: &Value) -> bool {
        let number = name.rsplit('-').next().and_then(|last| last.parse().ok()).unwrap_or(0);
        name == Self::name_of_part(number)
            && (object["metadata"]["labels"][MANAGED_BY] == "rollcall" || object["data"].get(KEY).is_some())
    }

    pub fn read(values: &BTreeMap<String, Bytes>) -> Result<Self, Problem> {
        let text = values.get(KEY).and_then(|value| str::from_utf8(&value.0).ok()).unwrap_or_default();
        stored::read(text, FORMAT)?.ok_or(Problem::BadLedger)
    }

    /// Returns the ConfigMap or Secret to store. `replaces` is the resourceVersion of the stored one.
    pub fn object(&self, kind: ConfigKind, namespace: &str, replaces: Option<&str>) -> Value {
        let labels = json!({ MANAGED_BY: "rollcall" });
        let field = if kind == ConfigKind::Secret { "stringData" } else { "data" };
        json!({
            "apiVersion": "v1",
            "kind": kind.name(),
            "metadata": { "name": Self::NAME, "namespace": namespace, "labels": labels, "resourceVersion": replaces },
            field: { KEY: stored::text(self, FORMAT) },
        })
    }

    pub(crate) fn kind_of_key(key: &str) -> Option<WorkloadKind> {
        WorkloadKind::named(key.split('/').next()?)
    }

    pub(crate) fn key(kind: WorkloadKind, uid: &str) -> String {
        format!("{}/{uid}", kind.name())
    }

    /// Whether the workload with this key was last started with other data under this config's name.
    pub(crate) fn differs(&self, key: &str, config: &Config) -> bool {
        let known = self.workloads.get(key).and_then(|baseline| baseline.configs.get(&config.meta.name));
        known.is_some_and(|version| *version != Self::version(config))
    }

    /// When the config got its present data, if these baselines have that version.
    pub(crate) fn change_of(&self, config: &Config) -> Option<DataChange> {
        let recorded = self.changed.get(&config.meta.name)?;
        (recorded.version == Self::version(config)).then_some(recorded.change)
    }

    pub(crate) fn version(config: &Config) -> String {
        config.hash.chars().take(12).collect()
    }
}
