//! One word for how a DaemonSet is doing, and one for each of its nodes.

use serde::{Deserialize, Serialize};

use crate::record::{DaemonSet, Pod, Revision, Strategy};

/// Ordered by how much attention it needs, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Health {
    Failing,
    Unavailable,
    RollingOut,
    /// Under OnDelete, with pods left on an old revision.
    Outdated,
    Deleting,
    NoNodes,
    Healthy,
}

impl Health {
    /// The checks of `kubectl rollout status`, in its order, with failing pods and no nodes told apart.
    pub fn of(daemon_set: &DaemonSet, failing_pods: usize) -> Self {
        let counts = daemon_set.counts;
        let behind = counts.updated < counts.desired;
        if daemon_set.meta.deleting {
            Self::Deleting
        } else if failing_pods > 0 {
            Self::Failing
        } else if daemon_set.generation > daemon_set.observed_generation
            || behind && daemon_set.strategy != Strategy::OnDelete
        {
            Self::RollingOut
        } else if counts.available < counts.desired {
            Self::Unavailable
        } else if behind {
            Self::Outdated
        } else if counts.desired == 0 {
            Self::NoNodes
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

    pub(super) fn of(pod: &Pod, daemon_set: &DaemonSet, current: Option<&Revision>) -> Self {
        // The controller's own test, in `IsPodUpdated`.
        let updated = current.is_some_and(|current| pod.revision_hash.as_ref() == Some(&current.hash))
            || pod.template_generation.is_some() && pod.template_generation == daemon_set.template_generation;
        match pod {
            _ if pod.meta.deleting => Self::Terminating,
            Pod { failing: true, .. } => Self::Failing,
            Pod { ready: false, .. } => Self::Starting,
            _ if updated => Self::Ready,
            _ => Self::Old,
        }
    }
}
