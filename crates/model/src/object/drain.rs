//! How far the drain of one node has come.

use serde::{Deserialize, Serialize};

use crate::api::{Name, Problem};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drain {
    pub state: State,
    /// When the drain began, or when it ended once it has.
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
    /// If there is no cause here, each pod that failed has its own.
    Failed {
        cause: Option<Problem>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", content = "cause", rename_all = "kebab-case")]
pub enum Progress {
    Waiting,
    /// The eviction was refused for now, and will be tried again.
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
