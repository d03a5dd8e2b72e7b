//! How far the drain of one node has come.

use serde::{Deserialize, Serialize};

use crate::api::{Name, Problem};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drain {
    pub state: State,
    /// When it began, or ended.
    pub since: i64,
    pub pods: Vec<(Name, Progress)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum State {
    /// Nodes are drained one after the other.
    Queued,
    Running,
    Done,
    TimedOut,
    Cancelled,
    /// Without a cause of its own, its pods have theirs.
    Failed {
        cause: Option<Problem>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", content = "cause", rename_all = "kebab-case")]
pub enum Progress {
    Waiting,
    /// It is tried again.
    Held(Problem),
    Terminating,
    Gone,
    Failed(Problem),
}

impl State {
    pub fn is_active(&self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }
}
