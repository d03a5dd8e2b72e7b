//! What a picker asks for, and what it gets.

use serde::{Deserialize, Serialize};

const MAX_ITEMS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    Images,
    Nodes(NodeFact),
    Names(Listed),
    /// The keys of the ConfigMap or Secret that the query is `about`.
    Keys(Listed),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NodeFact {
    Name,
    LabelKey,
    LabelValue,
    TaintKey,
    TaintValue,
    Resource,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Listed {
    Namespaces,
    ConfigMaps,
    Secrets,
    PullSecrets,
    ServiceAccounts,
    PriorityClasses,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub source: Source,
    pub namespace: String,
    /// The object whose keys, or the key whose values, are wanted.
    pub about: String,
    pub typed: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suggestions {
    pub items: Vec<String>,
    /// There are more matches than these.
    pub truncated: bool,
}

impl Suggestions {
    /// The first candidates that contain `typed`, in upper or lower case. A candidate that equals it is never left out.
    pub fn matching(typed: &str, candidates: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let wanted = typed.to_lowercase();
        let matches = candidates.into_iter().filter(|text| text.as_ref().to_lowercase().contains(&wanted));
        let mut matches: Vec<_> = matches.collect();
        matches.sort_by_key(|text| text.as_ref() != typed);
        let items = matches.iter().take(MAX_ITEMS).map(|text| text.as_ref().into()).collect();
        Self { items, truncated: matches.len() > MAX_ITEMS }
    }
}

/// An image reference's repository, and its tag if it has a colon for one. A registry's port is no tag.
pub fn split_tag(image: &str) -> (&str, Option<&str>) {
    let image = image.split('@').next().unwrap_or(image);
    match image.rsplit_once(':') {
        Some((repository, tag)) if !tag.contains('/') => (repository, Some(tag)),
        _ => (image, None),
    }
}
