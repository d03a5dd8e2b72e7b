//! Nodes, grouped by the value of a label.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::record::Node;

pub const ZONE_LABEL: &str = "topology.kubernetes.io/zone";
const MAX_LABEL_KEYS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum GroupName {
    Value(String),
    /// The values past those that are named.
    Others,
    Unlabelled,
}

/// Names at most `named` groups. A label such as the host name would otherwise give one for every node.
pub(super) fn by_label<'a, T>(
    all: impl Iterator<Item = T> + Clone,
    value: impl Fn(&T) -> Option<&'a String>,
    named: usize,
) -> BTreeMap<GroupName, Vec<T>> {
    let values: BTreeSet<_> = all.clone().filter_map(|item| value(&item)).collect();
    let first_unnamed = values.into_iter().nth(named);
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for item in all {
        let name = match value(&item) {
            Some(value) if first_unnamed.is_some_and(|first| value >= first) => GroupName::Others,
            Some(value) => GroupName::Value(value.clone()),
            None => GroupName::Unlabelled,
        };
        groups.entry(name).or_default().push(item);
    }
    groups
}

/// What these nodes can be grouped by.
pub(super) fn label_keys<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> Vec<String> {
    let mut keys = BTreeSet::new();
    keys.extend(nodes.into_iter().flat_map(|node| node.labels.keys()));
    keys.into_iter().take(MAX_LABEL_KEYS).cloned().collect()
}
