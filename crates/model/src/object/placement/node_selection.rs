//! Which nodes a pod asks for. Mirrors `nodeaffinity.go` in component-helpers.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::labels;
use crate::{
    api::{
        Labels, Selector,
        json::{items, text},
        paths::REQUIRED_AFFINITY,
    },
    object::Node,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeSelection {
    pub node_name: String,
    pub node_selector: Labels,
    /// The terms of the required node affinity. Empty and malformed ones are left out, since they match no node.
    terms: Option<Vec<Term>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Term {
    labels: Selector,
    /// Each name, with whether the node must have it or must not.
    names: Vec<(String, bool)>,
}

impl NodeSelection {
    pub(super) fn of(spec: &Value) -> Self {
        Self {
            node_name: text(&spec["nodeName"]),
            node_selector: labels(&spec["nodeSelector"]),
            ..Self::of_terms(&spec["affinity"]["nodeAffinity"][REQUIRED_AFFINITY])
        }
    }

    pub(super) fn of_terms(required: &Value) -> Self {
        let terms = || items(&required["nodeSelectorTerms"]).filter_map(Term::of).collect();
        Self { terms: required.is_object().then(terms), ..Self::default() }
    }

    pub fn has_affinity(&self) -> bool {
        self.terms.is_some()
    }

    /// Whether it reads a node's name.
    pub(crate) fn names_nodes(&self) -> bool {
        !self.node_name.is_empty() || self.terms.iter().flatten().any(|term| !term.names.is_empty())
    }

    /// The keys of the labels that it reads.
    pub(crate) fn label_keys(&self) -> impl Iterator<Item = &String> {
        self.node_selector.keys().chain(self.terms.iter().flatten().flat_map(|term| term.labels.keys()))
    }

    /// Whether it is sure to select every node that `other` selects.
    pub(super) fn includes(&self, other: &Self) -> bool {
        let has_term_for = |narrower: &Term| {
            let mut terms = self.terms.iter().flatten();
            terms.any(|term| term.labels.includes(&narrower.labels) && term.names == narrower.names)
        };
        (self.node_name.is_empty() || self.node_name == other.node_name)
            && self.node_selector.iter().all(|(key, value)| other.node_selector.get(key) == Some(value))
            && (self.terms.is_none()
                || other.terms.as_ref().is_some_and(|terms| terms.iter().all(has_term_for)))
    }

    /// The first requirement of each term that the node fails. `None` if there is no affinity, or a term is met.
    pub(crate) fn unmet_affinity(&self, node: &Node) -> Option<Vec<String>> {
        self.terms.as_ref()?.iter().map(|term| term.unmet(node)).collect()
    }
}

impl Term {
    fn of(term: &Value) -> Option<Self> {
        let name = |field: &Value| match (field["operator"].as_str()?, field["values"].as_array()?.as_slice())
        {
            (operator @ ("In" | "NotIn"), [name]) => Some((text(name), operator == "In")),
            _ => None,
        };
        let (labels, names) =
            (Selector::of(term)?, items(&term["matchFields"]).map(name).collect::<Option<Vec<_>>>()?);
        (!labels.is_empty() || !names.is_empty()).then_some(Self { labels, names })
    }

    fn unmet(&self, node: &Node) -> Option<String> {
        self.labels.unmet(&node.labels).or_else(|| {
            let (name, is_wanted) =
                self.names.iter().find(|(name, wanted)| (*name == node.meta.name) != *wanted)?;
            Some(format!("metadata.name{}{name}", if *is_wanted { "=" } else { "!=" }))
        })
    }
}
