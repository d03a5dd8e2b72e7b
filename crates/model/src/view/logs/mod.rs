//! A workload's logs as one stream: what a tab asks for, and what it is sent.
//!
//! It may not know how a log is read from the API server, or drawn.

mod buffer;
mod sources;
mod style;

use serde::{Deserialize, Serialize};

pub use self::{
    buffer::{Buffer, Entry},
    sources::{LogSources, log_sources},
    style::{Colour, Span, plain, shown, spans},
};
use crate::api::{Name, Problem, WorkloadKind};

/// The most lines that a tab keeps, and so the longest tail that is of use.
pub const MAX_LINES: usize = 10_000;

/// Which lines a tab wants. A filter that is empty lets everything through.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub kind: WorkloadKind,
    pub of: Name,
    /// A node's whole name, or else a part of several.
    pub node: String,
    pub container: String,
    pub revision: Option<i64>,
    pub text: String,
    pub is_regex: bool,
    /// Whether to read the run before each container's last restart.
    pub previous: bool,
    /// How far back to start, in seconds.
    pub since: Option<u32>,
    /// How many earlier lines to read from each container, before they are filtered by `text`.
    pub tail: u32,
}

/// One container of one pod.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Origin {
    /// The node's name is empty until the pod is bound.
    pub node: String,
    pub pod: String,
    pub container: String,
    /// The UID of the pod.
    pub uid: String,
}

/// Orders the lines of one container, and is the same each time that they are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// The latest time of this line and those before it, in Unix nanoseconds.
    pub time: i64,
    /// How many lines before it have that time too.
    pub repeat: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub position: Position,
    pub text: String,
    /// How many bytes were cut from the end of an overlong line.
    pub cut: usize,
}

/// Where a tab was when it lost its socket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resume {
    /// Containers without a position are read from this time on, in Unix seconds.
    pub since: i64,
    pub positions: Vec<(Origin, Position)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// The server's clock, in Unix seconds.
    pub sent: i64,
    pub lines: Vec<(Origin, Vec<Line>)>,
    /// How far each container has been read. This is sent now and then, since a filter can hold back all its lines.
    pub positions: Vec<(Origin, Position)>,
    /// How many lines were dropped since the last batch, because they came faster than the tab took them.
    pub dropped: usize,
    /// The status is sent only when it has changed.
    pub status: Option<Result<Status, Problem>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// How many pods fit the query.
    pub pods: usize,
    pub followed: usize,
    /// Some container is being read.
    pub is_live: bool,
    /// Every container has been read to its end.
    pub has_ended: bool,
    /// The first few containers that cannot be read.
    pub silent: Vec<(Origin, Problem)>,
    pub silent_count: usize,
    /// What the filters can choose from.
    pub containers: Vec<String>,
    pub revisions: Vec<i64>,
}

impl Batch {
    pub fn failed(problem: Problem) -> Self {
        Self { status: Some(Err(problem)), ..Self::default() }
    }
}

impl Position {
    /// Standard output and standard error get their timestamps separately, so a line's time can be before its predecessor's.
    pub fn after(last: Option<Self>, time: i64) -> Self {
        match last {
            Some(last) if time <= last.time => Self { repeat: last.repeat.saturating_add(1), ..last },
            _ => Self { time, repeat: 0 },
        }
    }

    pub fn second(self) -> i64 {
        self.time.div_euclid(1_000_000_000)
    }
}
