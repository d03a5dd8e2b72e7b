//! Which nodes a pod asks for. Mirrors `nodeaffinity.go` in component-helpers.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{REQUIRED, Reason, labels};
use crate::{
    document::{items, text},
    record::{Labels, Node},
    selector::Selector,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub node_name: String,
    pub node_selector: Labels,
    /// Of the required node affinity, without those that are empty or malformed: they match no node.
    terms: Option<Vec<Term>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Term {
    labels: Selector,
    /// Names that the node must have, or must not.
    names: Vec<(String, bool)>,
}

impl Selection {
    pub(super) fn of(spec: &Value) -> Self {
        let required = &spec["affinity"]["nodeAffinity"][REQUIRED];
        Self {
            node_name: text(&spec["nodeName"]),
            node_selector: labels(&spec["nodeSelector"]),
            terms: required
                .is_object()
                .then(|| items(&required["nodeSelectorTerms"]).filter_map(Term::of).collect()),
        }
    }

    pub fn has_affinity(&self) -> bool {
        self.terms.is_some()
    }

    pub(super) fn objections(&self, node: &Node) -> Vec<Reason> {
        let mut reasons = Vec::new();
        if !self.node_name.is_empty() && self.node_name != node.meta.name {
            reasons.push(Reason::OtherNode { node: self.node_name.clone() });
        }
        let missing = self.node_selector.iter().filter(|(key, value)| node.labels.get(*key) != Some(value));
        reasons
            .extend(missing.map(|(key, value)| Reason::Selector { key: key.clone(), value: value.clone() }));
        let unmet = |terms: &Vec<Term>| terms.iter().map(|term| term.unmet(node)).collect::<Option<Vec<_>>>();
        reasons.extend(self.terms.as_ref().and_then(unmet).map(|rules| match rules.is_empty() {
            true => Reason::VoidAffinity,
            false => Reason::Affinity { rule: rules.join(" | ") },
        }));
        reasons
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
