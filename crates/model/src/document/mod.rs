//! API objects as JSON values: reading and writing YAML, pointers, and merges. An object is never read into a
//! typed struct, which would drop the fields that the struct does not know.
//!
//! It may know only `api`. It does not know what any kind of object is for.

mod apply;
mod difference;
mod lists;
pub mod manifest;
mod merge;
pub mod pointer;
mod size;
pub(crate) mod stored;

use serde_json::{Map, Value};

pub(crate) use self::{
    apply::{ANNOTATION_BYTES, apply_over},
    difference::apply_difference,
    lists::{MergeRules, item_label},
};
pub use self::{
    apply::{apply, fits_annotation, for_creation},
    merge::{FieldChange, changes, merge},
    size::{Size, bytes_in_memory},
};
use crate::api::{json::entries, keys};
#[cfg(feature = "compat")]
pub use crate::compat::in_document::*;

/// Annotations that programs keep for themselves.
pub(crate) const BOOKKEEPING: [&str; 8] = [
    keys::LAST_APPLIED,
    keys::TEMPLATE_GENERATION,
    keys::ROLLOUT_STATE,
    keys::LAST_RELOAD,
    keys::DRAIN,
    keys::FAILED,
    keys::NOTIFIED,
    keys::ROLLBACK_CAUSES,
];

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

/// The size of all annotations together, as the API server counts it.
pub(crate) fn annotation_bytes(object: &Value) -> usize {
    let size = |(key, value): (&String, &Value)| key.len() + value.as_str().map_or(0, str::len);
    entries(&object["metadata"]["annotations"]).map(size).sum()
}

pub fn set_annotation(object: &mut Value, key: &str, value: Option<&str>) {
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
