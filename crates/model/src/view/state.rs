//! One word for how a workload is doing, and one for each of a DaemonSet's nodes.

use serde::{Deserialize, Serialize};

use crate::{
    api::WorkloadKind,
    object::{
        Pod, Revision, Strategy, Workload,
        guard::{Phase, Policy},
    },
};

/// The variants are ordered by how much attention they need, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Health {
    /// The guard has stopped a rollout, or cannot read its settings.
    Halted,
    Failing,
    /// The API server refuses to create a pod, as it does for a quota or an admission policy.
    Refused,
    Unavailable,
    /// A guarded rollout has passed a wave, and waits for a person to start the next.
    AwaitsPromotion,
    RollingOut,
    Paused,
    /// The rollout is held back, as under OnDelete, and pods are left on an old revision.
    Outdated,
    RolledBack,
    Deleting,
    NoNodes,
    NoReplicas,
    Healthy,
}

impl Health {
    /// The checks of `kubectl rollout status`, in its order, with failing pods and no nodes told apart. `phase` is
    /// that of a guarded rollout.
    pub fn of(workload: &Workload, failing_pods: usize, phase: Option<Phase>) -> Self {
        let counts = workload.counts;
        let is_daemon_set = workload.kind == WorkloadKind::DaemonSet;
        let behind = counts.updated < counts.desired || !is_daemon_set && counts.updated < counts.current;
        let is_guarded = workload.is_guarded();
        let has_invalid_policy = is_guarded && Policy::of(&workload.marks, None).is_err();
        let is_under_way = is_guarded && phase.is_some_and(|phase| !phase.is_over());
        let is_held = is_guarded
            || matches!(
                workload.strategy,
                Strategy::OnDelete | Strategy::Paused | Strategy::Ordered { partition: 1.. }
            );
        if workload.meta.deleting {
            Self::Deleting
        } else if has_invalid_policy || is_guarded && phase.is_some_and(Phase::is_stopped) {
            Self::Halted
        } else if failing_pods > 0 {
            Self::Failing
        } else if workload.is_paused() && (is_under_way || behind) {
            Self::Paused
        } else if is_guarded && phase == Some(Phase::Waiting) {
            Self::AwaitsPromotion
        } else if workload.generation > workload.observed_generation || is_under_way || behind && !is_held {
            Self::RollingOut
        } else if counts.available < counts.desired {
            Self::Unavailable
        } else if behind && !(is_guarded && phase == Some(Phase::RolledBack)) {
            Self::Outdated
        } else if phase == Some(Phase::RolledBack) {
            Self::RolledBack
        } else if counts.desired == 0 {
            if is_daemon_set { Self::NoNodes } else { Self::NoReplicas }
        } else {
            Self::Healthy
        }
    }
}

/// The variants are ordered by how much attention they need, most first. A node with two pods takes the earlier
/// state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NodeState {
    Failing,
    Starting,
    Terminating,
    /// The pod is ready, and on an old revision.
    Old,
    /// The pod has been ready for less than `minReadySeconds`.
    Warming,
    /// The pod is ready and available.
    Ready,
    NoPod,
}

impl NodeState {
    pub const ALL: [Self; 7] = [
        Self::Failing,
        Self::Starting,
        Self::Terminating,
        Self::Old,
        Self::Warming,
        Self::Ready,
        Self::NoPod,
    ];

    pub(super) fn of(pod: &Pod, daemon_set: &Workload, current: Option<&Revision>, now: i64) -> Self {
        match pod {
            _ if pod.meta.deleting => Self::Terminating,
            Pod { failing: true, .. } => Self::Failing,
            _ if pod.has_lost_readiness() => Self::Failing,
            Pod { ready: false, .. } => Self::Starting,
            _ if !daemon_set.is_current(pod, current) => Self::Old,
            _ if daemon_set.is_available(pod, now) => Self::Ready,
            _ => Self::Warming,
        }
    }
}
