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
        if let Some(pods) = &mut pods {
            let labels_named_in =
                |list| items(&term[list]).filter_map(|key| template_labels?.get_key_value(key.as_str()?));
            for (key, value) in labels_named_in("matchLabelKeys") {
                pods.require_equal(key, value);
            }
            for (key, value) in labels_named_in("mismatchLabelKeys") {
                pods.require_not_equal(key, value);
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
