//! Nodes, grouped by the value of a label.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::cache::Index;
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

/// Names at most `named` groups. A label such as the host name would otherwise give one for every node.
pub(super) fn by_label<'a, T>(
    all: impl Iterator<Item = T>,
    value: impl Fn(&T) -> Option<&'a String>,
    named: usize,
) -> BTreeMap<GroupName, Vec<T>> {
    let all = Vec::from_iter(all.map(|item| (value(&item), item)));
    let mut first = BTreeSet::new();
    for value in all.iter().filter_map(|(value, _)| *value) {
        first.insert(value);
        if first.len() > named {
            first.pop_last();
        }
    }
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (value, item) in all {
        groups.entry(value.map(|value| first.get(value))).or_default().push(item);
    }
    let name = |value: Option<Option<&&String>>| match value {
        Some(Some(value)) => GroupName::Value(String::clone(value)),
        Some(None) => GroupName::Others,
        None => GroupName::Unlabelled,
    };
    groups.into_iter().map(|(value, items)| (name(value), items)).collect()
}

/// The label keys that the nodes can be grouped by.
pub(super) fn label_keys(index: &Index) -> Vec<String> {
    index.label_keys().take(MAX_LABEL_KEYS).cloned().collect()
}
