//! From a ConfigMap or a Secret to its record. The values go no further than this.

use k8s_openapi::api::core::v1 as core;
use kube::api::ObjectMeta;
use rollcall_model::config::Config;
use serde::Deserialize;
use serde_json::Value;

use super::{feed::feed, records::meta};

feed!(ConfigMaps: namespaced core::ConfigMap => config_maps: Config, from JSON config);
feed!(Secrets: namespaced core::Secret => secrets: Config, from JSON config);

/// `None` for an object of another kind.
pub fn config(object: &Value) -> Option<Config> {
    Config::of(object, meta(&ObjectMeta::deserialize(&object["metadata"]).ok()?))
}
