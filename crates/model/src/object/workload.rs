//! What is cached of a DaemonSet, a Deployment or a StatefulSet.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Meta, Pod, Revision, RollbackCauses, RolloutCondition, Template,
    accepted_gaps::AcceptedGaps,
    guard::{GuardAnnotations, State},
    ownership::Applier,
    reload::Rules,
};
use crate::api::{IntOrPercent, Labels, Name, ObjectId, Problem, Selector, Target, WorkloadKind};

/// A DaemonSet, a Deployment or a StatefulSet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workload {
    pub kind: WorkloadKind,
    pub meta: Meta,
    pub resource_version: String,
    pub labels: Labels,
    pub generation: i64,
    pub observed_generation: i64,
    pub template_generation: Option<String>,
    pub selector: Selector,
    pub template: Arc<Template>,
    /// The [`super::template_digest`] of its pod template.
    pub digest: u64,
    /// The same without what only restarts the pods.
    pub digest_without_restarts: u64,
    pub strategy: Strategy,
    /// The rolling update's `maxUnavailable` as it is written, even under a strategy that ignores it.
    pub max_unavailable: Option<String>,
    pub min_ready_seconds: i64,
    /// A Deployment has missed its progress deadline.
    pub is_late: bool,
    /// The `kubernetes.io/change-cause` annotation.
    pub cause: Option<String>,
    pub rollback_causes: RollbackCauses,
    pub accepted_gaps: AcceptedGaps,
    /// The guard's annotations.
    pub marks: GuardAnnotations,
    /// The guard's last state, if somebody's write has since dropped its annotation, as `kubectl replace` does.
    pub dropped_state: Option<Box<State>>,
    /// When this console saw its guard come on. It is `None` if the guard was on from the first.
    pub guarded_since: Option<i64>,
    /// The status condition in which the guard says how its rollout stands.
    pub condition: Option<RolloutCondition>,
    /// The serial of the last of the guard's milestones that has been sent.
    pub notified: i64,
    pub applier: Applier,
    pub reload: Arc<Rules>,
    pub counts: Counts,
}

impl Workload {
    pub fn id(&self) -> ObjectId {
        self.kind.id(&Name::of(&self.meta))
    }

    /// Adds what only a comparison with the record that this one replaces can tell.
    pub fn note_changes(&mut self, earlier: Option<&Self>, now: i64) {
        let Some(earlier) = earlier.filter(|earlier| earlier.meta.uid == self.meta.uid) else { return };
        if self.is_guarded() && !self.marks.has_state() {
            self.dropped_state = earlier.guard_state().ok().flatten().map(Box::new);
        }
        let was_meant_to_be_on = earlier.is_guarded() || earlier.marks.is_enforced();
        self.guarded_since = if was_meant_to_be_on { earlier.guarded_since } else { Some(now) };
    }

    pub fn guard_state(&self) -> Result<Option<State>, Problem> {
        Ok(self.marks.state()?.or_else(|| self.dropped_state.as_deref().cloned()))
    }

    pub fn target(&self) -> Target {
        Target { id: self.id(), uid: self.meta.uid.clone() }
    }

    /// Whether a pod has this workload's template. `current` is that template's revision. Mirrors the controller's `IsPodUpdated`,
    /// except that a gated pod has yet to be updated.
    pub(crate) fn is_current(&self, pod: &Pod, current: Option<&Revision>) -> bool {
        !pod.gated
            && (current.is_some_and(|current| current.has(pod)) || self.created_from_current_template(pod))
    }

    /// Whether a DaemonSet got its template from a reload.
    pub fn is_reloading(&self) -> bool {
        self.reload
            .last
            .as_ref()
            .is_some_and(|last| last.generation.is_some() && last.generation == self.template_generation)
    }

    /// Whether it is a DaemonSet whose controller wants no pod at all.
    pub(crate) fn has_no_nodes(&self) -> bool {
        let is_settled = self.generation == self.observed_generation && !self.meta.deleting;
        self.kind == WorkloadKind::DaemonSet
            && is_settled
            && self.counts.desired + self.counts.misscheduled == 0
    }

    /// Whether it has no nodes, and nobody has accepted that.
    pub(crate) fn lacks_nodes(&self) -> bool {
        self.has_no_nodes() && self.accepted_gaps.of_no_nodes().is_none()
    }

    /// Whether a person has paused its rollout.
    pub(crate) fn is_paused(&self) -> bool {
        self.strategy == Strategy::Paused
            || self.marks.is_paused() && !matches!(self.strategy, Strategy::RollingUpdate { .. })
    }

    /// A DaemonSet is paused by putting it on OnDelete, which its operator never chose.
    pub(crate) fn shown_strategy(&self) -> Strategy {
        if self.strategy == Strategy::OnDelete && self.is_paused() {
            Strategy::Paused
        } else {
            self.strategy.clone()
        }
    }

    pub fn can_be_guarded(&self) -> bool {
        self.kind == WorkloadKind::DaemonSet && !self.is_guarded()
    }

    pub fn is_guarded(&self) -> bool {
        matches!(self.strategy, Strategy::Guarded { .. })
    }

    /// Whether it has a guard's settings, and a strategy that switches them off.
    pub fn ignores_guard(&self) -> bool {
        self.marks.waves().is_some() && !self.is_guarded()
    }

    pub(crate) fn is_available(&self, pod: &Pod, now: i64) -> bool {
        let has_waited = self.min_ready_seconds == 0 || now > pod.ready_since + self.min_ready_seconds;
        pod.ready && pod.is_alive() && has_waited
    }

    /// Whether a DaemonSet made this pod since its template last changed.
    pub(crate) fn created_from_current_template(&self, pod: &Pod) -> bool {
        pod.template_generation.is_some() && pod.template_generation == self.template_generation
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Strategy {
    RollingUpdate {
        unavailable: String,
        surge: String,
    },
    /// A StatefulSet replaces one pod at a time, from the highest ordinal down to `partition`.
    Ordered {
        partition: u32,
    },
    Recreate,
    Paused,
    /// OnDelete, with Rollcall deleting the pods.
    Guarded {
        waves: String,
    },
    #[default]
    OnDelete,
}

impl Strategy {
    /// How many of `total` may be down in a rolling update. Only Deployments round down.
    pub(crate) fn may_be_down(&self, kind: WorkloadKind, total: usize) -> Option<usize> {
        let Self::RollingUpdate { unavailable, .. } = self else { return None };
        let amount = IntOrPercent::parse(unavailable)?;
        Some(if kind == WorkloadKind::Deployment { amount.at_most(total) } else { amount.of(total) })
    }

    /// Whether a new pod starts before the old one stops.
    pub(crate) fn surges(&self) -> bool {
        matches!(self, Self::RollingUpdate { surge, .. } if !["0", "0%"].contains(&surge.as_str()))
    }
}

/// The controller's own counts, as kubectl prints them. For a DaemonSet they count nodes, not pods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub desired: u32,
    pub current: u32,
    pub ready: u32,
    pub updated: u32,
    pub available: u32,
    pub misscheduled: u32,
}
