//! Finds the pod that stands for a DaemonSet on each node.

use foldhash::{HashMap, HashMapExt};

use super::{HashKey, Index, NodeSummary};
use crate::object::{Pod, Workload};

/// A node has two pods during a surge or a replacement. This picks the one that is nearest to working.
pub(crate) fn best_pod<'a>(pods: impl IntoIterator<Item = &'a Pod>) -> Option<&'a Pod> {
    pods.into_iter().max_by_key(|pod| (pod.is_alive(), pod.ready, pod.bound, &pod.meta.name))
}

/// The [`best_pod`] of one DaemonSet on each node.
pub(crate) struct DaemonPods<'a>(HashMap<HashKey, &'a Pod>);

impl<'a> DaemonPods<'a> {
    pub fn of(index: &'a Index, daemon_set: &'a Workload) -> Self {
        let mut pods = HashMap::with_capacity(
            index.pods.count_children(&daemon_set.meta.namespace, &daemon_set.meta.uid),
        );
        for pod in index.pods.children(&daemon_set.meta) {
            pods.entry(HashKey::of(&pod.node))
                .and_modify(|other| *other = best_pod([*other, pod]).unwrap_or(pod))
                .or_insert(pod);
        }
        Self(pods)
    }

    pub fn get(&self, node: &str) -> Option<&'a Pod> {
        self.0.get(&HashKey::of(node)).copied()
    }

    pub fn on(&self, node: &NodeSummary) -> Option<&'a Pod> {
        self.0.get(&node.name).copied()
    }

    /// They come in no order.
    pub fn all(&self) -> impl Iterator<Item = &'a Pod> {
        self.0.values().copied()
    }
}
