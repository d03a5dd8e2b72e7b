//! How far the drain of one node has come.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    api::{Name, Problem, keys::DRAIN},
    document::{set_annotation, stored},
};

const FORMAT: u64 = 1;
const MAX_CLOCK_SKEW_SECONDS: i64 = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drain {
    pub state: State,
    /// When the drain began, or when it ended once it has.
    pub since: i64,
    pub pods: Vec<(Name, Progress)>,
    /// Another console runs or ran the drain. `pods` then has only those that are still on the node.
    #[serde(default)]
    pub is_elsewhere: bool,
    #[serde(default)]
    pub room: Option<Room>,
}

/// Marks a drain that moves only a few pods, to make room for a DaemonSet's pod.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Room {
    /// The DaemonSet's UID.
    pub daemon_set: String,
    /// On how many of the plan's nodes room has been made.
    pub done: usize,
    pub total: usize,
    /// The node was cordoned before, and so stays cordoned afterwards.
    pub was_cordoned: bool,
}

/// What the console that runs a drain tells the others, in an annotation on the node. It names no pod, because more
/// people may read nodes than pods.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The nodes that are drained one after another share this id.
    pub run: String,
    pub state: State,
    pub since: i64,
    /// This changes with every write, as a sign of life.
    pub written: i64,
    /// The run has been interrupted if none of its reports changes for this many seconds.
    pub valid_for: u32,
    /// When this console first saw the report as it is now, by its own clock.
    #[serde(skip)]
    pub seen: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<Room>,
}

impl Report {
    /// Returns `None` if the text is damaged, or in a later format.
    pub fn read(text: &str) -> Option<Self> {
        stored::read(text, FORMAT).ok()?
    }

    pub fn of(node: &Value) -> Option<Self> {
        Self::read(node["metadata"]["annotations"][DRAIN].as_str()?)
    }

    /// A report stays on a node that another tool uncordons while no console follows it. It says nothing about a later
    /// cordon.
    pub fn predates_cordon(&self, cordoned_at: i64) -> bool {
        self.written.saturating_add(MAX_CLOCK_SKEW_SECONDS) < cordoned_at
    }

    /// Returns the node with this report, or with none.
    pub fn put_on(report: Option<&Self>, node: &Value) -> Value {
        let mut node = node.clone();
        set_annotation(&mut node, DRAIN, report.map(|report| stored::text(report, FORMAT)).as_deref());
        node
    }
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
    /// The console that ran the drain has gone, or can no longer write to the node.
    Interrupted,
    /// If there is no cause here, each pod that failed has its own.
    Failed {
        cause: Option<Problem>,
    },
    /// The node was never cordoned, because the drain of one before it did not finish. No report has this state.
    NotTried,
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
