//! What speaks against a revision, as it is stored. Anybody who may read the DaemonSet can read this, so it holds counts
//! and reasons. It never holds a metric's value, or a name from another namespace.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Something that is counted on the updated nodes and on the others. The signals of pods go from mild to grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    PodCannotStart,
    PodUnready,
    PodRestarted,
    /// Its kubelet evicted it, or the scheduler preempted it.
    PodEvicted,
    /// The node has a pressure or problem condition.
    NodeCondition,
    /// The node stopped being ready or rebooted, with no sign that it would.
    NodeLost,
    /// The DaemonSet's own pod restarted or stopped being ready.
    AgentTrouble,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Count {
    pub affected: usize,
    pub total: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignalCounts {
    pub signal: Signal,
    pub updated: Count,
    pub others: Count,
}

/// The comparison of the updated nodes with the others, at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub at: i64,
    pub signals: Vec<SignalCounts>,
    /// Holds some of the updated nodes, each with the name of the DaemonSet's pod there. Those with harm are among them.
    pub updated: BTreeMap<String, String>,
}

/// A reason to take no further wave, which is not enough to fail the revision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doubt {
    pub concern: Concern,
    pub since: i64,
    /// The name of the node or of the check that raised it, or nothing.
    pub subject: String,
    /// The further node on which the doubt is tried.
    pub canary: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Concern {
    LostNode,
    NodeCondition,
    /// Other pods on an updated node are in trouble, but too few, or only one workload's or one other namespace's.
    OtherPods,
    /// Many workloads have broken on the nodes that are not updated too.
    Everywhere,
    /// A check is over its limit, and has not been for long.
    CheckOver,
    /// A check was over its limit before the rollout started, and still is.
    CheckOverBefore,
    CheckWithoutData,
    CheckWithoutPrometheus,
    CheckUnknown,
}

impl Signal {
    pub(crate) const OF_PODS: [Self; 4] =
        [Self::PodUnready, Self::PodRestarted, Self::PodCannotStart, Self::PodEvicted];

    /// Whether it counts other pods. The rest count nodes.
    pub fn is_of_pods(self) -> bool {
        Self::OF_PODS.contains(&self)
    }
}

impl Concern {
    /// Whether another canary can settle it. The other concerns last as long as their cause.
    pub fn needs_canary(self) -> bool {
        matches!(self, Self::LostNode | Self::NodeCondition | Self::OtherPods)
    }
}
