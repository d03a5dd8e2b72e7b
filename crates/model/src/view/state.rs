//! One word for how a workload is doing, and one for each of a DaemonSet's nodes.

use serde::{Deserialize, Serialize};

use crate::{
    record::{Pod, Revision, Strategy, Workload},
    workload::WorkloadKind,
};

/// Ordered by how much attention it needs, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Health {
    Failing,
    Unavailable,
    RollingOut,
    /// Held back, as under OnDelete, with pods left on an old revision.
    Outdated,
    Deleting,
    NoNodes,
    NoReplicas,
    Healthy,
}

impl Health {
    /// The checks of `kubectl rollout status`, in its order, with failing pods and no nodes told apart.
    pub fn of(workload: &Workload, failing_pods: usize) -> Self {
        let counts = workload.counts;
        let is_daemon_set = workload.kind == WorkloadKind::DaemonSet;
        let behind = counts.updated < counts.desired || !is_daemon_set && counts.updated < counts.current;
        let is_held = matches!(
            workload.strategy,
            Strategy::OnDelete | Strategy::Paused | Strategy::Ordered { partition: 1.. }
        );
        if workload.meta.deleting {
            Self::Deleting
        } else if failing_pods > 0 {
            Self::Failing
        } else if workload.generation > workload.observed_generation || behind && !is_held {
            Self::RollingOut
        } else if counts.available < counts.desired {
            Self::Unavailable
        } else if behind {
            Self::Outdated
        } else if counts.desired == 0 {
            if is_daemon_set { Self::NoNodes } else { Self::NoReplicas }
        } else {
            Self::Healthy
        }
    }
}

/// Ordered by how much attention it needs, most first. A node with two pods takes the first of their states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NodeState {
    Failing,
    Starting,
    Terminating,
    /// Ready, on an old revision.
    Old,
    Ready,
    NoPod,
}

impl NodeState {
    pub const ALL: [Self; 6] =
        [Self::Failing, Self::Starting, Self::Terminating, Self::Old, Self::Ready, Self::NoPod];

    pub(super) fn of(pod: &Pod, daemon_set: &Workload, current: Option<&Revision>) -> Self {
        // The controller's own test, in `IsPodUpdated`.
        let updated = current.is_some_and(|current| pod.revision_hash.as_ref() == Some(&current.hash))
            || daemon_set.made(pod);
        match pod {
            _ if pod.meta.deleting => Self::Terminating,
            Pod { failing: true, .. } => Self::Failing,
            Pod { ready: false, .. } => Self::Starting,
            _ if updated => Self::Ready,
            _ => Self::Old,
        }
    }
}
