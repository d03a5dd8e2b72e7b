//! The messages of a tab's WebSocket.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{logs, view::Topic};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Replaces the subscription with this id, if there is one.
    Subscribe {
        id: u32,
        cluster: String,
        source: Source,
    },
    Unsubscribe {
        id: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    View(Topic),
    Logs(Box<logs::Query>, Option<logs::Resume>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub id: u32,
    pub update: Update,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Update {
    Snapshot(Value),
    Patch(json_patch::Patch),
    Logs(logs::Batch),
}

impl Update {
    /// The shorter way to bring a tab from `sent` to `current`.
    pub fn between(sent: Option<&Value>, current: &Value) -> Option<Self> {
        let Some(sent) = sent else { return Some(Self::Snapshot(current.clone())) };
        let patch = json_patch::diff(sent, current);
        if patch.is_empty() {
            None
        } else if patch.to_string().len() < current.to_string().len() {
            Some(Self::Patch(patch))
        } else {
            Some(Self::Snapshot(current.clone()))
        }
    }
}
