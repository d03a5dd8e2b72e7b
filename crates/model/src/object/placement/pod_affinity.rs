//! One term of a required pod affinity or anti-affinity.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::api::{
    Labels, Selector,
    json::{items, text},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodTerm {
    /// `None` matches nothing, here and in `namespace_labels`.
    pub pods: Option<Selector>,
    pub namespaces: Vec<String>,
    pub namespace_labels: Option<Selector>,
    pub topology: String,
}

impl PodTerm {
    /// `template_labels` are needed for `matchLabelKeys`. In a pod, the API server has already merged them into the selector.
    pub fn of(term: &Value, namespace: &str, template_labels: Option<&Labels>) -> Self {
        let mut pods = Selector::of(&term["labelSelector"]);
        for (list, is_equal) in [("matchLabelKeys", true), ("mismatchLabelKeys", false)] {
            for (key, value) in
                items(&term[list]).filter_map(|key| template_labels?.get_key_value(key.as_str()?))
            {
                pods.iter_mut().for_each(|pods| pods.require(key, value, is_equal));
            }
        }
        let namespace_labels = Selector::of(&term["namespaceSelector"]);
        let mut namespaces: Vec<_> = items(&term["namespaces"]).map(text).collect();
        if namespaces.is_empty() && namespace_labels.is_none() {
            namespaces.push(namespace.into());
        }
        Self { pods, namespaces, namespace_labels, topology: text(&term["topologyKey"]) }
    }
}
