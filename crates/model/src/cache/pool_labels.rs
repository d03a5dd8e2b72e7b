//! Which pool a node is in.

use super::Index;
use crate::object::Node;

/// One cluster can have several of these, as where Karpenter runs beside a managed node group.
const KNOWN: [&str; 7] = [
    "karpenter.sh/nodepool",
    "karpenter.sh/provisioner-name",
    "eks.amazonaws.com/nodegroup",
    "alpha.eksctl.io/nodegroup-name",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "agentpool",
];
const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";

/// The labels that name a node's pool. The first that the node has counts.
pub(crate) struct PoolLabels(pub Vec<String>);

impl PoolLabels {
    /// Finds the labels if `chosen` is empty. In a cluster without any known one, each instance type is a pool.
    pub fn new(index: &Index, chosen: &str) -> Self {
        if !chosen.is_empty() {
            return Self(vec![chosen.into()]);
        }
        let is_used = |known: &&str| index.label_keys().any(|key| key == known);
        let found = Vec::from_iter(KNOWN.into_iter().filter(is_used).map(String::from));
        Self(if found.is_empty() { vec![INSTANCE_TYPE.into()] } else { found })
    }

    pub fn pool_of<'a>(&self, node: &'a Node) -> Option<&'a String> {
        self.0.iter().find_map(|key| node.labels.get(key))
    }
}
