//! What each workload of a namespace was last started with.
//!
//! Baselines are not stored on the workloads, where `rollout undo` would restore old ones, and where writing one would
//! move a Deployment's generation.
//! The hashes of ConfigMaps are kept in a ConfigMap, and those of Secrets in a Secret.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Config;
use crate::{
    api::{Bytes, ConfigKind, Problem, WorkloadKind},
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Baseline {
    /// This is the serial of the last reload that the baseline includes.
    pub serial: u64,
    /// Maps each config's name to its version.
    pub configs: BTreeMap<String, String>,
}

impl Baselines {
    pub const NAME: &str = "rollcall-reload";

    pub fn read(values: &BTreeMap<String, Bytes>) -> Result<Self, Problem> {
        let text = values.get(KEY).and_then(|value| str::from_utf8(&value.0).ok()).unwrap_or_default();
        stored::read(text, FORMAT)?.ok_or(Problem::BadLedger)
    }

    /// Returns the ConfigMap or Secret to store. `replaces` is the resourceVersion of the stored one.
    pub fn object(&self, kind: ConfigKind, namespace: &str, replaces: Option<&str>) -> Value {
        let labels = json!({ "app.kubernetes.io/managed-by": "rollcall" });
        let field = if kind == ConfigKind::Secret { "stringData" } else { "data" };
        json!({
            "apiVersion": "v1",
            "kind": kind.name(),
            "metadata": { "name": Self::NAME, "namespace": namespace, "labels": labels, "resourceVersion": replaces },
            field: { KEY: stored::text(self, FORMAT) },
        })
    }

    pub(crate) fn key(kind: WorkloadKind, uid: &str) -> String {
        format!("{}/{uid}", kind.name())
    }

    /// Whether the workload with this key was last started with other data under this config's name.
    pub(crate) fn differs(&self, key: &str, config: &Config) -> bool {
        let known = self.workloads.get(key).and_then(|baseline| baseline.configs.get(&config.meta.name));
        known.is_some_and(|version| *version != Self::version(config))
    }

    pub(crate) fn version(config: &Config) -> String {
        config.hash.chars().take(12).collect()
    }
}
