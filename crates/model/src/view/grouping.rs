//! Nodes, grouped by the value of a label.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::cache::{Index, NodeMemo, NodeSummary};
#[cfg(feature = "compat")]
pub use crate::compat::in_view_grouping::*;

const MAX_LABEL_KEYS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum GroupName {
    Value(String),
    /// All values beyond the limit of named groups.
    Others,
    Unlabelled,
}

/// Groups by the first of `keys` that a node has. It names at most `named` groups, since a label such as the host name
/// would give one for every node.
pub(super) fn by_label<'a, T>(
    all: impl Iterator<Item = T>,
    node_of: impl Fn(&T) -> Option<&'a NodeSummary>,
    keys: &[impl AsRef<str>],
    named: usize,
) -> BTreeMap<GroupName, Vec<T>> {
    // Each value gets a number, in the order in which they turn up.
    let (mut numbers, mut memo) = (HashMap::default(), NodeMemo::new(keys));
    let mut number_of = |node: &'a NodeSummary| {
        *memo.get(node, |node| {
            let (value, next) = (keys.iter().find_map(|key| node.labels.get(key.as_ref()))?, numbers.len());
            Some(*numbers.entry(value).or_insert(next))
        })
    };
    let all = Vec::from_iter(all.map(|item| (node_of(&item).and_then(&mut number_of), item)));

    let mut values = Vec::from_iter(numbers);
    values.sort_unstable();
    let mut names = vec![GroupName::Others; values.len()];
    for (value, number) in values.into_iter().take(named) {
        names[number] = GroupName::Value(value.clone());
    }
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (number, item) in all {
        groups.entry(number.map_or(&GroupName::Unlabelled, |number| &names[number])).or_default().push(item);
    }
    groups.into_iter().map(|(name, items)| (name.clone(), items)).collect()
}

/// The label keys that the nodes can be grouped by.
pub(super) fn label_keys(index: &Index) -> Vec<String> {
    index.label_keys().take(MAX_LABEL_KEYS).cloned().collect()
}
