//! `kubectl apply`: the file wins, what it dropped since the last apply goes, and everything else stays.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::{
    annotate, authored,
    lists::{Keyed, Lists},
};
use crate::api::keys::LAST_APPLIED;

/// The API server's limit on all annotations of an object together.
const ANNOTATION_BYTES: usize = 256 << 10;

/// What `live` becomes when `file` is applied to it.
pub fn apply(file: &Value, live: &Value) -> Value {
    let recorded = live["metadata"]["annotations"][LAST_APPLIED].as_str();
    let last = recorded.and_then(|text| serde_json::from_str(text).ok()).map(|last| authored(&last));
    let file_with_record = for_creation(file);
    let mut object = overlay(Lists::of(live), "", last.as_ref(), &file_with_record, Some(live));
    if !fits_annotation(file)
        && let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations")
    {
        annotations.shift_remove(LAST_APPLIED);
    }
    object
}

/// `file` with kubectl's record of it, from which the next apply, ours or kubectl's, learns what was dropped.
pub fn for_creation(file: &Value) -> Value {
    let mut object = file.clone();
    if fits_annotation(file) {
        annotate(&mut object, LAST_APPLIED, record(file).into());
    }
    object
}

/// Whether there is room for that record. Without it `kubectl apply` works only with `--server-side`.
pub fn fits_annotation(file: &Value) -> bool {
    LAST_APPLIED.len() + record(file).len() + file["metadata"]["annotations"].to_string().len()
        <= ANNOTATION_BYTES
}

fn record(file: &Value) -> String {
    let mut file = file.clone();
    if let Some(Value::Object(metadata)) = file.get_mut("metadata") {
        metadata.entry("annotations").or_insert(Map::new().into());
    }
    file.sort_all_objects();
    format!("{file}\n")
}

fn overlay(lists: Lists, field: &str, last: Option<&Value>, file: &Value, live: Option<&Value>) -> Value {
    if let Value::Object(wanted) = file {
        let mut fields = live.and_then(Value::as_object).cloned().unwrap_or_default();
        let was_applied = |key: &str| last.is_some_and(|last| last.get(key).is_some());
        let switches_member = lists.is_union(field)
            && wanted
                .iter()
                .any(|(key, value)| fields.get(key).is_none_or(|live| !value.is_object() && live != value));
        fields.retain(|key, _| wanted.contains_key(key) || !(was_applied(key) || switches_member));
        for (key, value) in wanted {
            if value.is_null() {
                fields.shift_remove(key);
            } else {
                let merged = overlay(lists, key, last.and_then(|last| last.get(key)), value, fields.get(key));
                fields.insert(key.clone(), merged);
            }
        }
        return fields.into();
    }
    match (lists.keyed(field, last), lists.keyed(field, Some(file)), lists.keyed(field, live)) {
        (Some(last), Some(file), Some(live)) => overlay_items(lists, field, last, file, &live),
        _ => file.clone(),
    }
}

/// The file's items in the file's order. An item that only the cluster has stays ahead of those that followed it.
fn overlay_items(lists: Lists, field: &str, last: Keyed<'_>, file: Keyed<'_>, live: &Keyed<'_>) -> Value {
    let last: HashMap<_, _> = last.into_iter().collect();
    let wanted: HashMap<_, _> = file.iter().map(|(key, item)| (key, item)).collect();
    let positions: HashMap<_, _> =
        live.iter().enumerate().map(|(at, (key, item))| (key, (at, *item))).collect();
    let is_foreign = |key: &String| !wanted.contains_key(key) && !last.contains_key(key);
    let mut foreign = live.iter().enumerate().filter(|(_, (key, _))| is_foreign(key)).peekable();
    // Upstream, each dropped item makes one new item count as standing at the end of the live list.
    let mut at_end = live
        .iter()
        .filter(|(key, _)| !wanted.contains_key(key) && last.contains_key(key))
        .map(|_| live.len());
    let mut items = Vec::new();
    for (key, item) in &file {
        let (position, live_item) = positions.get(key).copied().unzip();
        let position = position.or_else(|| at_end.next());
        while let Some((_, (_, earlier))) = foreign.next_if(|(at, _)| Some(*at) < position) {
            items.push((*earlier).clone());
        }
        items.push(overlay(lists, field, last.get(key).copied(), item, live_item));
    }
    items.extend(foreign.map(|(_, (_, item))| (*item).clone()));
    items.into()
}
