//! The parts of a record that several kinds share.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};
use rollcall_model::{
    api::{
        Labels, WorkloadKind,
        keys::{CHANGE_CAUSE, MAX_CAUSE_CHARACTERS, REVISION_LABEL},
    },
    object::{Meta, Owner},
};
use serde_json::Value;

pub fn revision_hash(labels: &Labels) -> Option<String> {
    labels.get(REVISION_LABEL).or(labels.get("pod-template-hash")).cloned()
}

pub fn meta(metadata: &ObjectMeta) -> Meta {
    Meta {
        namespace: metadata.namespace.clone().unwrap_or_default(),
        name: metadata.name.clone().unwrap_or_default(),
        uid: metadata.uid.clone().unwrap_or_default(),
        parent: controller(metadata).map(|owner| owner.uid.clone()),
        created: metadata.creation_timestamp.as_ref().map_or(0, |time| time.0.as_second()),
        deleting: metadata.deletion_timestamp.is_some(),
    }
}

pub fn owner(metadata: &ObjectMeta) -> Option<Owner> {
    controller(metadata).map(|owner| Owner { kind: kind_of(owner), name: owner.name.clone() })
}

/// A custom kind that shares its name with a built-in workload, as OpenKruise's do, is told apart by its group.
fn kind_of(OwnerReference { api_version, kind, .. }: &OwnerReference) -> String {
    let has_built_in_name = WorkloadKind::named(kind).is_some() || kind == "ReplicaSet";
    match api_version.split_once('/') {
        Some((group, _)) if has_built_in_name && group != "apps" => format!("{kind}.{group}"),
        _ => kind.clone(),
    }
}

fn controller(metadata: &ObjectMeta) -> Option<&OwnerReference> {
    metadata.owner_references.iter().flatten().find(|owner| owner.controller == Some(true))
}

pub fn change_cause(object: &Value) -> Option<String> {
    let cause = object["metadata"]["annotations"][CHANGE_CAUSE].as_str().filter(|cause| !cause.is_empty())?;
    Some(cause.chars().take(MAX_CAUSE_CHARACTERS).collect())
}

pub fn count(number: Option<i32>) -> u32 {
    number.and_then(|number| number.try_into().ok()).unwrap_or(0)
}
