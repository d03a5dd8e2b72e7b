//! The ConfigMaps and Secrets that a pod refers to.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::api::{ConfigKind, json::items};

/// With the container that a reload marks. `None` where Reloader sees no reference: a pull secret, or a volume
/// that nothing mounts.
pub type Uses = BTreeMap<(ConfigKind, String), Option<usize>>;

/// In Reloader's order: volumes before variables, and containers before init containers, which mark the first.
pub fn of(spec: &Value) -> Uses {
    let ordinary = items(&spec["containers"]).enumerate();
    let containers: Vec<_> = ordinary.chain(items(&spec["initContainers"]).map(|init| (0, init))).collect();
    let mut uses = Uses::new();
    let mut note = |kind, name: &Value, container: Option<usize>| {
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
        note(ConfigKind::Secret, &volume["secret"]["secretName"], container);
        for source in items(&volume["projected"]["sources"]).chain([volume]) {
            note(ConfigKind::ConfigMap, &source["configMap"]["name"], container);
            note(ConfigKind::Secret, &source["secret"]["name"], container);
        }
    }
    for (at, container) in containers {
        for variable in items(&container["env"]) {
            note(ConfigKind::ConfigMap, &variable["valueFrom"]["configMapKeyRef"]["name"], Some(at));
            note(ConfigKind::Secret, &variable["valueFrom"]["secretKeyRef"]["name"], Some(at));
        }
        for source in items(&container["envFrom"]) {
            note(ConfigKind::ConfigMap, &source["configMapRef"]["name"], Some(at));
            note(ConfigKind::Secret, &source["secretRef"]["name"], Some(at));
        }
    }
    items(&spec["imagePullSecrets"]).for_each(|secret| note(ConfigKind::Secret, &secret["name"], None));
    uses
}
