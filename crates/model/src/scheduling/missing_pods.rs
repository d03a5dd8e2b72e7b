//! The DaemonSets that want a pod on a node and have none there, as when admission refuses it.

use std::collections::BTreeMap;

use crate::{
    cache::{DaemonSetKey, Index, Snapshot},
    object::{Node, Pod, Workload},
};

/// A pod that is terminating or has finished does not count.
pub(crate) fn lacks_pod(index: &Index, daemon_set: &Workload, node: &Node) -> bool {
    !daemon_set.meta.deleting
        && daemon_set.template.placement.admission(node).should_run()
        && !index.daemons_on(&daemon_set.meta, &node.meta.name).any(Pod::is_alive)
}

/// It looks only at the DaemonSets whose own counts show that something is lacking.
pub(crate) fn missing_pods_by_node<'a>(snapshot: &Snapshot<'a>) -> BTreeMap<&'a str, Vec<&'a Workload>> {
    let mut by_node: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for daemon_set in
        snapshot.daemon_sets_with_pods().filter(|found| found.counts.ready < found.counts.desired)
    {
        let key = DaemonSetKey::of(&daemon_set.meta);
        for (node, pods) in snapshot.index.nodes_with_pods() {
            if !pods.is_served_by(key) && lacks_pod(snapshot.index, daemon_set, node.node()) {
                by_node.entry(node.node().meta.name.as_str()).or_default().push(daemon_set);
            }
        }
    }
    by_node
}
