//! From a ConfigMap or a Secret to its record. The record has hashes, and none of the values.

use kube::api::ObjectMeta;
use rollcall_model::object::config::Config;
use serde::Deserialize;
use serde_json::Value;

use super::metadata::meta;

/// Returns `None` for an object of another kind.
pub fn config(object: &Value) -> Option<Config> {
    Config::of(object, meta(&ObjectMeta::deserialize(&object["metadata"]).ok()?))
}
