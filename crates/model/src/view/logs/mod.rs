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
    style::{Colour, Span, plain, spans},
};
use crate::api::{Name, Problem, WorkloadKind};

/// The most lines that a tab keeps, and so the longest tail that is of use.
pub const MAX_LINES: usize = 10_000;

/// An empty text stands for any.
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
    /// The run before each container's last restart.
    pub previous: bool,
    /// In seconds before now.
    pub since: Option<u32>,
    /// For each container, before the text is looked for.
    pub tail: u32,
}

/// One container of one pod.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Origin {
    /// Empty until the pod is bound.
    pub node: String,
    pub pod: String,
    pub container: String,
    /// The pod's.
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
    /// In Unix seconds. Containers without a position are read from then on.
    pub since: i64,
    pub positions: Vec<(Origin, Position)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// The server's clock, in Unix seconds.
    pub sent: i64,
    pub lines: Vec<(Origin, Vec<Line>)>,
    /// Now and then, how far each container has been read, since a filter can hold back all its lines.
    pub positions: Vec<(Origin, Position)>,
    /// Since the last batch, because they came faster than the tab took them.
    pub dropped: usize,
    /// If it has changed.
    pub status: Option<Result<Status, Problem>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// That fit the query.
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
    /// Standard output and standard error are stamped apart, so a line's time can be before its predecessor's.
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
