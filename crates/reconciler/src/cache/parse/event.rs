//! From an Event to its record.

use k8s_openapi::api::core::v1 as core;
use rollcall_model::{
    api::WorkloadKind,
    object::{Event, Meta},
};

use super::metadata::{count, meta};

/// Returns `None` for an Event about a kind that no page shows.
pub fn event(object: core::Event) -> Option<Event> {
    let subject = object.involved_object;
    let kind = subject
        .kind
        .filter(|kind| WorkloadKind::named(kind).is_some() || kind == "ReplicaSet" || kind == "Node")?;
    let about = format!("{kind}/{}", subject.name.unwrap_or_default());
    let message = object.message.unwrap_or_default();
    let message = message.trim_start_matches("(combined from similar events): ").to_owned();
    // A kubelet puts its node's name in place of the UID, so a node's Events are found by name.
    let meta = Meta {
        parent: if kind == "Node" { Some(about.clone()) } else { subject.uid },
        ..meta(&object.metadata)
    };
    let assigned_node = || Some(message.strip_prefix("Successfully assigned ")?.rsplit(' ').next()?.into());
    // The newer events API counts repeats in `series`; the older one on the event itself.
    let series = object.series.unwrap_or_default();
    let last_seen = series.last_observed_time.map(|time| time.0).or(object.last_timestamp.map(|time| time.0));
    let event = Event {
        about,
        node: object.source.and_then(|source| source.host).or_else(assigned_node).unwrap_or_default(),
        warning: object.type_.as_deref() == Some("Warning"),
        reason: object.reason.unwrap_or_default(),
        message,
        count: count(series.count.or(object.count)).max(1),
        last_seen: last_seen.map_or(meta.created, |time| time.as_second()),
        meta,
        gist: 0,
    };
    Some(event.with_group_key())
}
