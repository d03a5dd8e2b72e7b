//! The ConfigMaps and Secrets that a pod refers to.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::api::{ConfigKind, json::items};

/// Maps each config to the index of the container that a reload gives its variable. The index is `None` where
/// Reloader sees no reference: for a pull secret, or a volume that nothing mounts.
pub type Uses = BTreeMap<(ConfigKind, String), Option<usize>>;

/// Searches in Reloader's order: volumes before variables, and containers before init containers. A reference in an
/// init container counts for the first container.
pub fn of(spec: &Value) -> Uses {
    let app_containers = items(&spec["containers"]).enumerate();
    let containers: Vec<_> =
        app_containers.chain(items(&spec["initContainers"]).map(|init| (0, init))).collect();
    let mut uses = Uses::new();
    let mut record = |kind, name: &Value, container: Option<usize>| {
        if let Some(name) = name.as_str() {
            let known = uses.entry((kind, name.into())).or_default();
            *known = known.or(container);
        }
    };
    for volume in items(&spec["volumes"]) {
        let mounts = |container: &Value| {
            items(&container["volumeMounts"]).any(|mount| mount["name"] == volume["name"])
        };
        let container = containers.iter().find(|(_, container)| mounts(container)).map(|(at, _)| *at);
        record(ConfigKind::Secret, &volume["secret"]["secretName"], container);
        for source in items(&volume["projected"]["sources"]).chain([volume]) {
            record(ConfigKind::ConfigMap, &source["configMap"]["name"], container);
            record(ConfigKind::Secret, &source["secret"]["name"], container);
        }
    }
    for (at, container) in containers {
        for variable in items(&container["env"]) {
            record(ConfigKind::ConfigMap, &variable["valueFrom"]["configMapKeyRef"]["name"], Some(at));
            record(ConfigKind::Secret, &variable["valueFrom"]["secretKeyRef"]["name"], Some(at));
        }
        for source in items(&container["envFrom"]) {
            record(ConfigKind::ConfigMap, &source["configMapRef"]["name"], Some(at));
            record(ConfigKind::Secret, &source["secretRef"]["name"], Some(at));
        }
    }
    for secret in items(&spec["imagePullSecrets"]) {
        record(ConfigKind::Secret, &secret["name"], None);
    }
    uses
}
