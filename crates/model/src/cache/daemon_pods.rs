//! Finds the pod that stands for a DaemonSet on each node.

use foldhash::HashMap;

use super::Index;
use crate::object::{Pod, Workload};

/// A node has two pods during a surge or a replacement. This picks the one that is nearest to working.
pub(crate) fn best_pod<'a>(pods: impl IntoIterator<Item = &'a Pod>) -> Option<&'a Pod> {
    pods.into_iter().max_by_key(|pod| (pod.is_alive(), pod.ready, pod.bound, &pod.meta.name))
}

pub(crate) fn pods_by_node<'a>(index: &'a Index, daemon_set: &'a Workload) -> HashMap<&'a str, &'a Pod> {
    let mut pods = HashMap::default();
    for pod in index.pods.children(&daemon_set.meta) {
        pods.entry(pod.node.as_str())
            .and_modify(|other| *other = best_pod([*other, pod]).unwrap_or(pod))
            .or_insert(pod);
    }
    pods
}
