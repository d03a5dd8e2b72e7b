//! What a walk over all nodes reads of each. A node's own maps and strings take ten reads of memory where this takes one.

use std::{hash::BuildHasher, sync::Arc};

use foldhash::{HashMap, quality::RandomState};

use super::HashKey;
use crate::{api::ComputeResources, object::Node};

#[derive(Clone)]
pub(crate) struct NodeSummary {
    node: Arc<Node>,
    pub name: HashKey,
    /// This is `None` for a node that has only just registered, and reports no resources yet.
    pub allocatable: Option<ComputeResources>,
    taints: HashKey,
    labels: Arc<[(HashKey, HashKey)]>,
}

impl NodeSummary {
    pub(super) fn of(node: &Arc<Node>) -> Self {
        Self {
            node: Arc::clone(node),
            name: HashKey::of(&node.meta.name),
            allocatable: (!node.allocatable.is_empty()).then(|| ComputeResources::of(&node.allocatable)),
            taints: HashKey::of(&node.taints),
            labels: node.labels.iter().map(|(key, value)| (HashKey::of(key), HashKey::of(value))).collect(),
        }
    }

    pub fn node(&self) -> &Node {
        &self.node
    }

    fn label(&self, wanted: HashKey) -> Option<HashKey> {
        self.labels.iter().find(|(key, _)| *key == wanted).map(|(_, value)| *value)
    }
}

/// Computes something once for all the nodes that have the same taints, and the same values for some labels.
pub(crate) struct NodeMemo<T> {
    label_keys: Vec<HashKey>,
    hasher: RandomState,
    known: HashMap<u64, T>,
}

impl<T> NodeMemo<T> {
    pub fn new(label_keys: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self {
            label_keys: label_keys.into_iter().map(|key| HashKey::of(key.as_ref())).collect(),
            hasher: RandomState::default(),
            known: HashMap::default(),
        }
    }

    /// `compute` may read only those labels and the taints, and must be the same function on every call.
    pub fn get<'n>(&mut self, node: &'n NodeSummary, compute: impl FnOnce(&'n Node) -> T) -> &T {
        let likeness = self.label_keys.iter().fold(self.hasher.hash_one(node.taints), |so_far, key| {
            self.hasher.hash_one((so_far, node.label(*key)))
        });
        self.known.entry(likeness).or_insert_with(|| compute(node.node()))
    }
}
