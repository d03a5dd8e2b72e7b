//! The answer for one pod and one node, with its reasons.

use serde::{Deserialize, Serialize};

use crate::api::{PodRefusal, StartFailure};

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Fits,
    /// A DaemonSet makes a pod for the node, and the scheduler refuses it.
    Refused(Vec<Reason>),
    /// A pod that is there may stay, but none would start.
    MayStay(Vec<Reason>),
    /// No pod starts, and a DaemonSet deletes the one that is there.
    Excluded(Vec<Reason>),
}

/// Why a pod is not on a node, or why it comes or goes. It names no node of its own, so that nodes can share one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Reason {
    OtherNode {
        node: String,
    },
    Selector {
        key: String,
        value: String,
    },
    /// The first unmet requirement of each term.
    Affinity {
        rule: String,
    },
    VoidAffinity,
    Taint {
        taint: String,
    },
    Cordoned,

    NoRoom {
        resource: String,
        wanted: String,
    },
    TooManyPods,
    /// The admission webhook has gated the pod.
    WaitsForWave,
    PortTaken {
        port: String,
    },
    NoNeighbour {
        topology: String,
    },
    ShunsNeighbour {
        topology: String,
    },
    ShunnedByNeighbour {
        topology: String,
    },

    Fits,
    FitsNow,
    FitsLater {
        seconds: i64,
    },
    NewTemplate,
    TolerationEnds {
        taint: String,
        seconds: i64,
    },
    Deleted,
    ScaledDown,
    NodeDeleted,

    /// The pod needs a node label that its template does not ask for.
    AddedSelector {
        key: String,
        value: String,
    },
    /// The same, for a pod with a RuntimeClass.
    RuntimeClass {
        class: String,
        key: String,
        value: String,
    },
    AddedAffinity {
        rule: String,
    },
    /// Admission has added to the request that does not fit.
    AddedRequest,
    Spread {
        topology: String,
    },
    VolumeElsewhere {
        claim: String,
    },
    Refused(PodRefusal),
    CannotStart(StartFailure),
    Preempts,
    /// `by` is the DaemonSet whose pod takes the room.
    Preempted {
        by: String,
    },
    /// The scheduler may choose another victim in place of this one.
    OrAnother,
    /// The pod is not ready, and neither is its node.
    NodeNotReady,
}

impl Verdict {
    /// Whether a DaemonSet counts the node as desired.
    pub fn should_run(&self) -> bool {
        matches!(self, Self::Fits | Self::Refused(_))
    }

    pub fn into_reasons(self) -> Vec<Reason> {
        match self {
            Self::Fits => Vec::new(),
            Self::Refused(reasons) | Self::MayStay(reasons) | Self::Excluded(reasons) => reasons,
        }
    }
}

impl Reason {
    /// Whether the pod does not ask for the node at all.
    pub fn is_selection(&self) -> bool {
        matches!(
            self,
            Self::OtherNode { .. } | Self::Selector { .. } | Self::Affinity { .. } | Self::VoidAffinity
        )
    }
}
