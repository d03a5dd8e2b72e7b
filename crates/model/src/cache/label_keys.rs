//! The keys of the nodes' labels.

use std::{collections::BTreeMap, sync::Arc};

use super::SecondaryIndex;
use crate::object::Node;

/// Each key comes with the number of nodes that have it.
#[derive(Clone, Default)]
pub struct LabelKeys(pub(super) BTreeMap<String, usize>);

impl SecondaryIndex<Node> for LabelKeys {
    fn add(&mut self, node: &Arc<Node>) {
        node.labels.keys().for_each(|key| *self.0.entry(key.clone()).or_default() += 1);
    }

    fn remove(&mut self, node: &Arc<Node>) {
        for key in node.labels.keys() {
            match self.0.get_mut(key) {
                Some(count @ 2..) => *count -= 1,
                _ => drop(self.0.remove(key)),
            }
        }
    }
}
