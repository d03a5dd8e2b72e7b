//! The secondary indexes of nodes.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use super::{LabelKeys, NodeSummary, SecondaryIndex};
use crate::object::Node;

const MAX_DELETED: usize = 200;

#[derive(Clone, Default)]
pub struct NodeIndexes {
    pub(super) label_keys: LabelKeys,
    pub(super) summaries: BTreeMap<String, NodeSummary>,
    /// The last records of the nodes that were deleted most recently, latest first.
    pub(super) deleted: VecDeque<Arc<Node>>,
}

impl SecondaryIndex<Node> for NodeIndexes {
    fn add(&mut self, node: &Arc<Node>) {
        self.label_keys.add(node);
        self.summaries.insert(node.meta.name.clone(), NodeSummary::of(node));
    }

    fn remove(&mut self, node: &Arc<Node>) {
        self.label_keys.remove(node);
        self.summaries.remove(&node.meta.name);
        self.deleted.push_front(Arc::clone(node));
        self.deleted.truncate(MAX_DELETED);
    }

    fn replace(&mut self, old: &Arc<Node>, new: &Arc<Node>) {
        self.label_keys.replace(old, new);
        self.summaries.insert(new.meta.name.clone(), NodeSummary::of(new));
    }
}
