//! Which lists merge item by item, and by what key. Mirrors the `patchMergeKey` tags of the built-in types.

use std::collections::HashSet;

use serde_json::Value;

use crate::api::ObjectId;

/// A list's items, each with its key.
pub type KeyedItems<'a> = Vec<(String, &'a Value)>;

/// How the lists of one kind of object merge.
#[derive(Clone, Copy)]
pub struct MergeRules {
    built_in: bool,
}

impl MergeRules {
    pub fn of(object: &Value) -> Self {
        // kubectl replaces a custom resource's lists whole. Other built-in groups have keys only in `metadata`.
        let id = ObjectId::of(object);
        Self { built_in: matches!(id.group(), "" | "apps" | "batch" | "admissionregistration.k8s.io") }
    }

    /// Whether `field` is a union, in which naming one member drops the others (`retainKeys` upstream).
    pub fn is_union(self, field: &str) -> bool {
        self.built_in && matches!(field, "volumes" | "strategy")
    }

    /// Returns `None` where the list is replaced whole: it has no key, or its keys are missing or repeated.
    pub fn keyed<'a>(self, field: &str, list: Option<&'a Value>) -> Option<KeyedItems<'a>> {
        let key_of: fn(&Value) -> Option<String> = match field {
            "finalizers" => |item| text(item),
            "ownerReferences" => |item| text(&item["uid"]),
            _ if !self.built_in => return None,
            "containers" | "initContainers" | "env" | "volumes" | "imagePullSecrets" | "secrets"
            | "webhooks" | "resourceClaims" | "schedulingGates" | "matchConditions" | "variables" => {
                |item| text(&item["name"])
            }
            "volumeMounts" => |item| text(&item["mountPath"]),
            "volumeDevices" => |item| text(&item["devicePath"]),
            "hostAliases" => |item| text(&item["ip"]),
            "topologySpreadConstraints" => |item| text(&item["topologyKey"]),
            "ports" => port,
            _ => return None,
        };
        let Some(list) = list else { return Some(Vec::new()) };
        let mut seen = HashSet::new();
        let mut items = Vec::new();
        for item in list.as_array()? {
            let key = key_of(item)?;
            if !seen.insert(key.clone()) {
                return None;
            }
            items.push((key, item));
        }
        Some(items)
    }
}

/// How a field path may name this item of a list, besides by its index.
pub fn item_label(item: &Value) -> Option<String> {
    port(item).or_else(|| text(item.get("mountPath").or(item.get("name"))?))
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(Into::into)
}

/// kubectl keys ports by number alone, and so confuses 53/TCP with 53/UDP.
fn port(item: &Value) -> Option<String> {
    let number = item.get("containerPort").or(item.get("port"))?.as_u64()?;
    Some(format!("{number}/{}", item["protocol"].as_str().unwrap_or("TCP")))
}
