//! How far a guarded rollout has come. It is stored as JSON, and times are Unix seconds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{api::Problem, document::stored};

const FORMAT: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The hash of the revision that is rolled out.
    pub revision: String,
    /// The revision's number when the rollout started.
    pub number: i64,
    /// The DaemonSet's template generation. It tells a revision that has come back from one that never left.
    pub generation: Option<String>,
    /// The hash of the revision to go back to.
    pub good: Option<String>,
    pub phase: Phase,
    /// The present wave, counted from 0.
    pub wave: usize,
    pub started: i64,
    /// When the phase began.
    pub since: i64,
    /// The nodes that count as down.
    pub down: BTreeMap<String, Down>,
    /// The nodes that were unhealthy at the start.
    pub exempt: BTreeSet<String>,
    /// The hashes of the latest revisions that failed.
    pub rejected: Vec<String>,
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    #[default]
    Updating,
    Soaking,
    /// The wave has soaked, and waits for promotion by hand.
    Waiting,
    /// The waves have passed, and the nodes that they left out follow.
    Finishing,
    Done,
    Restoring,
    RolledBack,
    /// The revision failed, and is not rolled back.
    Halted,
    /// A revision that failed before is back.
    Held,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Down {
    /// The UID of the pod to delete there.
    pub pod: Option<String>,
    pub since: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub fault: Fault,
    /// `node`, `pod` and `detail` are empty where they do not apply.
    pub node: String,
    pub pod: String,
    /// The cluster's own words.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    Restarted,
    LostReadiness,
    LostNode,
    CannotStart,
    Late,
    Aborted,
    Undone,
}

impl State {
    pub fn read(text: &str) -> Result<Self, Problem> {
        stored::read(text, FORMAT)?.filter(Self::is_in_range).ok_or(Problem::BadGuardState)
    }

    /// Times and the wave are added to, so a damaged one could overflow.
    fn is_in_range(&self) -> bool {
        let mut times = self.down.values().map(|down| down.since).chain([self.started, self.since]);
        times.all(|time| (0..1 << 40).contains(&time)) && u16::try_from(self.wave).is_ok()
    }

    pub(crate) fn is_to_delete(&self, node: &str, pod_uid: &str) -> bool {
        self.down.get(node).is_some_and(|down| down.pod.as_deref() == Some(pod_uid))
    }

    pub fn text(&self) -> String {
        stored::text(self, FORMAT)
    }
}

impl Phase {
    /// Whether the new revision can still fail.
    pub fn is_in_waves(self) -> bool {
        matches!(self, Self::Updating | Self::Soaking | Self::Waiting)
    }

    pub(crate) fn is_between_waves(self) -> bool {
        matches!(self, Self::Soaking | Self::Waiting)
    }

    pub(crate) fn is_rollback(self) -> bool {
        matches!(self, Self::Restoring | Self::RolledBack)
    }

    /// Whether the rollout waits for a person to decide.
    pub fn is_stopped(self) -> bool {
        matches!(self, Self::Halted | Self::Held)
    }

    pub fn is_over(self) -> bool {
        matches!(self, Self::Done | Self::RolledBack)
    }
}

impl From<Fault> for Evidence {
    fn from(fault: Fault) -> Self {
        Self { fault, node: String::new(), pod: String::new(), detail: String::new() }
    }
}
