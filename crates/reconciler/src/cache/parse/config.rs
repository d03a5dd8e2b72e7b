//! From a ConfigMap or a Secret to its record. The record has hashes, and none of the values.

use std::collections::HashMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::{Resource, api::ObjectMeta};
use rollcall_model::object::config::Config;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use super::{metadata::meta, object::RawObject};

/// An entry of `managedFields`: what one manager owns, and when it last changed any of that.
#[derive(Deserialize)]
struct Manager {
    time: Option<Time>,
    #[serde(default, rename = "fieldsV1")]
    fields: HashMap<String, IgnoredAny>,
}

pub fn raw_config<K: Resource<DynamicType = ()>>(
    object: RawObject<'_>,
) -> serde_json::Result<Option<Config>> {
    let managers: Vec<Manager> =
        object.managed_fields.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default();
    let owns_data = |manager: &&Manager| {
        ["f:data", "f:binaryData", "f:stringData"].iter().any(|field| manager.fields.contains_key(*field))
    };
    let times = managers.iter().filter(owns_data).filter_map(|manager| manager.time.as_ref());
    let last_written = times.map(|time| time.0.as_second()).max();
    Ok(config(&object.into_json::<K>()?).map(|config| config.with_last_write(last_written)))
}

/// Returns `None` for an object of another kind.
pub fn config(object: &Value) -> Option<Config> {
    Config::of(object, meta(&ObjectMeta::deserialize(&object["metadata"]).ok()?))
}
