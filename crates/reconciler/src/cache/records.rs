//! What all records share, and the kinds with small ones.

use k8s_openapi::{
    api::core::v1 as core,
    apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference},
};
use rollcall_model::{
    record::{Event, Labels, Meta, Namespace, Owner},
    rollout::{CAUSE, MAX_CAUSE_CHARACTERS},
    workload::WorkloadKind,
};
use serde_json::Value;

use super::feed::feed;

feed!(Events: namespaced core::Event => events: Event, |object| {
    Ok(event(serde_json::from_value(object.into_json::<core::Event>()?)?))
});
feed!(Namespaces: cluster_wide core::Namespace => namespaces: Namespace, |object| {
    Ok(Some(Namespace { meta: meta(&object.metadata), labels: object.metadata.labels.unwrap_or_default() }))
});

pub fn revision_hash(labels: &Labels) -> Option<String> {
    labels.get("controller-revision-hash").or(labels.get("pod-template-hash")).cloned()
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
    controller(metadata).map(|owner| Owner { kind: owner.kind.clone(), name: owner.name.clone() })
}

fn controller(metadata: &ObjectMeta) -> Option<&OwnerReference> {
    metadata.owner_references.iter().flatten().find(|owner| owner.controller == Some(true))
}

pub fn cause(object: &Value) -> Option<String> {
    let cause = object["metadata"]["annotations"][CAUSE].as_str().filter(|cause| !cause.is_empty())?;
    Some(cause.chars().take(MAX_CAUSE_CHARACTERS).collect())
}

pub fn count(number: Option<i32>) -> u32 {
    number.and_then(|number| number.try_into().ok()).unwrap_or(0)
}

fn event(object: core::Event) -> Option<Event> {
    let subject = object.involved_object;
    let kind = subject
        .kind
        .filter(|kind| WorkloadKind::named(kind).is_some() || kind == "ReplicaSet" || kind == "Node")?;
    let (about, message) =
        (format!("{kind}/{}", subject.name.unwrap_or_default()), object.message.unwrap_or_default());
    let message = message.trim_start_matches("(combined from similar events): ").to_owned();
    // A kubelet gives its node's name for a UID.
    let meta = Meta {
        parent: if kind == "Node" { Some(about.clone()) } else { subject.uid },
        ..meta(&object.metadata)
    };
    let assigned = || Some(message.strip_prefix("Successfully assigned ")?.rsplit(' ').next()?.into());
    // The newer events API counts repeats in `series`; the older one on the event itself.
    let series = object.series.unwrap_or_default();
    let last_seen = series.last_observed_time.map(|time| time.0).or(object.last_timestamp.map(|time| time.0));
    let event = Event {
        about,
        node: object.source.and_then(|source| source.host).or_else(assigned).unwrap_or_default(),
        warning: object.type_.as_deref() == Some("Warning"),
        reason: object.reason.unwrap_or_default(),
        message,
        count: count(series.count.or(object.count)).max(1),
        last_seen: last_seen.map_or(meta.created, |time| time.as_second()),
        meta,
        gist: 0,
    };
    Some(event.with_gist())
}
