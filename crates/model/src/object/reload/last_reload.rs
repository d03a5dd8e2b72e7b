//! The record of its last reload that a workload keeps in an annotation.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    api::{
        ConfigKind,
        keys::{LAST_RELOAD, MAX_CAUSE_CHARACTERS},
    },
    document::stored,
};

const FORMAT: u64 = 1;

/// A workload's last reload. It is written with the template, so the baseline can catch up from it at any time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastReload {
    pub(crate) serial: u64,
    /// This is the time of the reload, in Unix seconds.
    pub at: i64,
    pub configs: Vec<Source>,
    /// The template generation that the reload gave a DaemonSet.
    pub generation: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub kind: ConfigKind,
    pub name: String,
    pub(crate) version: String,
    /// Names the first few keys that changed.
    pub keys: Vec<String>,
}

impl LastReload {
    pub fn of(workload: &Value) -> Option<Self> {
        stored::read(workload["metadata"]["annotations"][LAST_RELOAD].as_str()?, FORMAT).ok()?
    }

    /// The value of the annotation.
    pub(crate) fn text(&self) -> String {
        stored::text(self, FORMAT)
    }

    /// The change cause of the revision. It is stored in the cluster, and so is always in English.
    pub fn cause(&self) -> String {
        let describe = |Source { kind, name, keys, .. }: &Source| match keys.as_slice() {
            [] => format!("{} {name} changed", kind.name()),
            keys => format!("{} {name} changed ({})", kind.name(), keys.join(", ")),
        };
        format!("Reload: {}", Vec::from_iter(self.configs.iter().map(describe)).join("; "))
            .chars()
            .take(MAX_CAUSE_CHARACTERS)
            .collect()
    }
}
