//! API objects as JSON values. They are never read into typed structs, which would drop unknown fields.

mod apply;
mod lists;
mod merge;
pub mod pointer;

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(crate) use self::lists::item_label;
pub use self::{
    apply::{apply, fits_annotation, for_creation},
    merge::{FieldChange, changes, merge},
};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";
/// Annotations that programs keep for themselves.
const BOOKKEEPING: [&str; 4] =
    [LAST_APPLIED, TEMPLATE_GENERATION, crate::guard::STATE, crate::reload::RELOADED];
const SERVER_METADATA: [&str; 8] = [
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
    "selfLink",
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectId {
    pub api_version: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

impl ObjectId {
    pub fn of(object: &Value) -> Self {
        Self {
            api_version: text(&object["apiVersion"]),
            kind: text(&object["kind"]),
            namespace: Some(text(&object["metadata"]["namespace"])).filter(|namespace| !namespace.is_empty()),
            name: text(&object["metadata"]["name"]),
        }
    }

    pub fn node(name: &str) -> Self {
        Self { api_version: "v1".into(), kind: "Node".into(), namespace: None, name: name.into() }
    }

    pub fn is_node(&self) -> bool {
        self.is("", "Node")
    }

    /// Empty for the core group.
    pub fn group(&self) -> &str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.group() == group && self.kind == kind
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(formatter, "{} {namespace}/{}", self.kind, self.name),
            None => write!(formatter, "{} {}", self.kind, self.name),
        }
    }
}

/// Empty for what is not text.
pub(crate) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

/// None for what is not a list.
pub(crate) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// None for what is not a map.
pub(crate) fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

/// The object without its status and bookkeeping: the part that a person writes.
pub fn authored(object: &Value) -> Value {
    let Value::Object(fields) = object else { return object.clone() };
    let mut fields: Map<_, _> = fields
        .iter()
        .filter(|(key, _)| *key != "status")
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect();
    if let Some(version) = fields.shift_remove("apiVersion") {
        fields.shift_insert(0, "apiVersion".into(), version);
    }
    if let Some(Value::Object(metadata)) = fields.get_mut("metadata") {
        metadata.retain(|key, _| !SERVER_METADATA.contains(&key.as_str()));
        if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
            annotations.retain(|key, _| !BOOKKEEPING.contains(&key.as_str()));
            if annotations.is_empty() {
                metadata.shift_remove("annotations");
            }
        }
    }
    fields.into()
}

/// Sets or removes a key of `metadata`.
pub fn set_metadata(object: &mut Value, key: &str, value: Option<Value>) {
    if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
        match value {
            Some(value) => metadata.insert(key.into(), value),
            None => metadata.shift_remove(key),
        };
    }
}

/// Gives an edited object back the parts of `live` that [`authored`] leaves out.
pub fn with_bookkeeping(mut edited: Value, live: &Value) -> Value {
    for key in ["uid", "resourceVersion"] {
        set_metadata(&mut edited, key, live["metadata"].get(key).cloned());
    }
    for key in BOOKKEEPING {
        if let Some(value) = live["metadata"]["annotations"].get(key) {
            annotate(&mut edited, key, value.clone());
        }
    }
    if let (Value::Object(fields), Some(status)) = (&mut edited, live.get("status")) {
        fields.insert("status".into(), status.clone());
    }
    edited
}

pub(crate) fn set_annotation(object: &mut Value, key: &str, value: Option<&str>) {
    match value {
        Some(value) => annotate(object, key, value.into()),
        None => pointer::remove(object, &pointer::child("/metadata/annotations", key)),
    }
}

/// Leaves malformed annotations as they are, for the API server to refuse.
fn annotate(object: &mut Value, key: &str, value: Value) {
    if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
        let annotations = metadata.entry("annotations").or_insert(Value::Null);
        if annotations.is_null() || annotations.is_object() {
            annotations[key] = value;
        }
    }
}
