//! The messages of a tab's WebSocket.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    problem::Problem,
    view::{Name, Topic},
};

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
    Logs(LogQuery),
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
    Logs(LogUpdate),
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogQuery {
    pub pod: Name,
    pub container: String,
    /// The run before the last restart.
    pub previous: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LogUpdate {
    /// The first message of a subscription: lines from an earlier one are about to be sent again.
    Reset,
    Lines(Vec<LogLine>),
    State(LogState),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LogState {
    Following,
    Ended,
    Failed(Problem),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogLine {
    /// RFC 3339, or empty where the kubelet gave none.
    pub time: String,
    pub text: String,
    /// How many bytes were cut from the end of an overlong line.
    pub cut: usize,
}
