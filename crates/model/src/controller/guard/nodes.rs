//! The nodes of a guarded DaemonSet, each with the state of its pod.

use crate::{
    cache::{Index, pods_by_node},
    object::{Node, Pod, Revision, Workload, guard::State},
};

/// How long a pod may be unready, or fail to start, before it counts as failing.
pub(super) const GRACE_SECONDS: i64 = 60;

pub struct RolloutNodes<'a> {
    pub(super) index: &'a Index,
    pub(super) daemon_set: &'a Workload,
    /// The revision with the DaemonSet's template.
    pub(super) current: &'a Revision,
    pub(super) now: i64,
    /// The ready nodes that should have a pod, in name order. A pod that is deleted elsewhere would not come back.
    pub all: Vec<RolloutNode<'a>>,
}

#[derive(Clone, Copy)]
pub struct RolloutNode<'a> {
    pub node: &'a Node,
    pod: PodState<'a>,
}

#[derive(Clone, Copy)]
enum PodState<'a> {
    /// The node has no pod, or only one that has finished.
    Missing,
    Terminating,
    Old(&'a Pod, Health),
    Updated(&'a Pod, Health),
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Available,
    /// The pod is not available yet, and nothing shows that it will not be.
    Starting,
    Failing,
}

impl<'a> RolloutNodes<'a> {
    pub fn of(index: &'a Index, daemon_set: &'a Workload, current: &'a Revision, now: i64) -> Self {
        let pods = pods_by_node(index, daemon_set);
        let state_of = |node: &Node| match pods.get(node.meta.name.as_str()).copied() {
            Some(pod) if pod.meta.deleting => PodState::Terminating,
            Some(pod) if pod.is_alive() => {
                let health = Health::of(pod, daemon_set, now);
                if daemon_set.is_current(pod, Some(current)) {
                    PodState::Updated(pod, health)
                } else {
                    PodState::Old(pod, health)
                }
            }
            _ => PodState::Missing,
        };
        let should_run =
            |node: &&Node| node.ready && daemon_set.template.placement.admission(node).should_run();
        let all = index
            .nodes
            .iter()
            .filter(should_run)
            .map(|node| RolloutNode { node, pod: state_of(node) })
            .collect();
        Self { index, daemon_set, current, now, all }
    }

    pub(super) fn named(&self, name: &str) -> Option<&RolloutNode<'a>> {
        self.all.get(self.all.binary_search_by_key(&name, |node| node.name()).ok()?)
    }

    pub(super) fn revision(&self, hash: &str) -> Option<&'a Revision> {
        self.index.revisions_of(&self.daemon_set.meta).find(|revision| revision.hash == hash)
    }

    /// The nodes that the waves take, and whose pods can fail the rollout. The others are updated after the waves:
    /// those that were unhealthy at the start, and those whose pod has since failed on the good revision.
    pub fn in_waves(&self, state: &State) -> impl Iterator<Item = &RolloutNode<'a>> {
        self.all.iter().filter(move |node| {
            let fails_on_good_revision = node.is_old() && node.is_failing() && node.runs(state.good.as_ref());
            !state.exempt.contains(node.name()) && !fails_on_good_revision
        })
    }
}

impl<'a> RolloutNode<'a> {
    pub(super) fn name(&self) -> &'a String {
        &self.node.meta.name
    }

    /// The node's pod, unless that has finished or is terminating.
    pub(super) fn pod(&self) -> Option<&'a Pod> {
        match self.pod {
            PodState::Old(pod, _) | PodState::Updated(pod, _) => Some(pod),
            PodState::Missing | PodState::Terminating => None,
        }
    }

    pub(super) fn runs(&self, revision_hash: Option<&String>) -> bool {
        self.pod().is_some_and(|pod| pod.revision_hash.as_ref() == revision_hash)
    }

    pub(super) fn is_missing(&self) -> bool {
        matches!(self.pod, PodState::Missing)
    }

    pub(super) fn is_terminating(&self) -> bool {
        matches!(self.pod, PodState::Terminating)
    }

    pub(super) fn is_old(&self) -> bool {
        matches!(self.pod, PodState::Old(..))
    }

    pub(super) fn is_available(&self) -> bool {
        self.health() == Some(Health::Available)
    }

    pub(super) fn is_failing(&self) -> bool {
        self.health() == Some(Health::Failing)
    }

    /// Whether the state names the node's pod for deletion, and that pod is still there.
    pub(super) fn awaits_deletion(&self, state: &State) -> bool {
        self.pod().is_some_and(|pod| state.is_to_delete(self.name(), &pod.meta.uid))
    }

    fn health(&self) -> Option<Health> {
        match self.pod {
            PodState::Old(_, health) | PodState::Updated(_, health) => Some(health),
            PodState::Missing | PodState::Terminating => None,
        }
    }
}

impl Health {
    fn of(pod: &Pod, daemon_set: &Workload, now: i64) -> Self {
        let unready_since = pod.ready_since.max(pod.meta.created);
        if daemon_set.is_available(pod, now) {
            Self::Available
        } else if !pod.ready && (pod.failing || now - unready_since > GRACE_SECONDS) {
            Self::Failing
        } else {
            Self::Starting
        }
    }
}
