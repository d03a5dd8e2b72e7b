//! The DaemonSets whose pods are not ready, by node.

use std::collections::BTreeMap;

use super::Index;
use crate::object::Pod;

impl Index {
    /// The DaemonSets' pods that are on a node or meant for it, and are not ready. One that has a ready pod of the same
    /// DaemonSet beside it, as in a surge, is left out. Pods on the host's network come first, since the others need them.
    pub(crate) fn unready_daemons_by_node(&self) -> BTreeMap<&str, Vec<&Pod>> {
        let mut by_node: BTreeMap<_, Vec<&Pod>> = BTreeMap::new();
        for pod in
            self.unready_pods().chain(self.unbound_daemons()).filter(|pod| pod.is_daemon() && pod.is_alive())
        {
            if !self.pods_on(&pod.node).has_working_sibling(pod) {
                by_node.entry(pod.node.as_str()).or_default().push(pod);
            }
        }
        for pods in by_node.values_mut() {
            pods.sort_by_key(|pod| (!pod.placement().demand.host_network, &pod.meta.parent));
            pods.dedup_by_key(|pod| &pod.meta.parent);
            pods.sort_by_key(|pod| (!pod.placement().demand.host_network, &pod.meta.name));
        }
        by_node
    }
}
