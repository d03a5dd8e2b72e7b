//! How far a guarded rollout has come. It is stored as JSON, and times are Unix seconds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    problem::Problem,
    record::{Revision, Workload},
    stored,
};

const FORMAT: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The hash of the revision that is rolled out.
    pub revision: String,
    /// Its number at the start.
    pub number: i64,
    /// The DaemonSet's template generation. It tells a revision that has come back from one that never left.
    pub generation: Option<String>,
    /// The hash of the revision to go back to.
    pub good: Option<String>,
    pub phase: Phase,
    /// The first is 0.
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
    /// For promotion by hand.
    Waiting,
    /// The waves have passed, and the nodes that they left out follow.
    Finishing,
    Done,
    Restoring,
    RolledBack,
    /// It failed, and is not rolled back.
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
    /// These three are empty where they do not apply.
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
        stored::read(text, FORMAT)?.filter(Self::is_sane).ok_or(Problem::BadGuardState)
    }

    /// Times are added to, and could overflow.
    fn is_sane(&self) -> bool {
        let mut times = self.down.values().map(|down| down.since).chain([self.started, self.since]);
        times.all(|time| (0..1 << 40).contains(&time)) && u16::try_from(self.wave).is_ok()
    }

    pub fn text(&self) -> String {
        stored::text(self, FORMAT)
    }

    /// Whether the template is the one that this takes the pods to. `current` is its revision.
    pub(crate) fn is_about(&self, daemon_set: &Workload, current: &Revision) -> bool {
        let aim = if matches!(self.phase, Phase::Restoring | Phase::RolledBack) {
            self.good.as_ref()
        } else {
            Some(&self.revision)
        };
        aim == Some(&current.hash)
            && (!self.phase.is_over() || self.generation == daemon_set.template_generation)
    }
}

impl Phase {
    /// Whether the new revision is on trial.
    pub fn is_in_waves(self) -> bool {
        matches!(self, Self::Updating | Self::Soaking | Self::Waiting)
    }

    /// Whether it waits for a person to decide.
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
