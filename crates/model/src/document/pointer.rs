//! Places in a document, as JSON pointers.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::lists::item_label;

pub fn child(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// Whether `pointer` is `ancestor`, or inside it.
pub fn is_within(pointer: &str, ancestor: &str) -> bool {
    pointer.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn keys(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    pointer.split('/').skip(1).map(unescape)
}

fn unescape(key: &str) -> Cow<'_, str> {
    if key.contains('~') { key.replace("~1", "/").replace("~0", "~").into() } else { key.into() }
}

/// Returns null for a value that is absent.
pub fn get<'a>(document: &'a Value, pointer: &str) -> &'a Value {
    // `Value::pointer` allocates at every step, and the form looks up thousands of places at each keystroke.
    keys(pointer).fold(document, |value, key| match value {
        Value::Array(items) => {
            key.parse().ok().and_then(|index: usize| items.get(index)).unwrap_or(&Value::Null)
        }
        _ => &value[key.as_ref()],
    })
}

/// Creates the maps that are missing on the path. Does nothing where a value of another type is in the way.
pub fn set(document: &mut Value, pointer: &str, value: Value) {
    let place = keys(pointer).try_fold(document, |parent, key| {
        if parent.is_null() {
            *parent = Map::new().into();
        }
        match parent {
            Value::Object(fields) => Some(fields.entry(key).or_insert(Value::Null)),
            Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
            _ => None,
        }
    });
    if let Some(place) = place {
        *place = value;
    }
}

/// Takes a key out of its map.
pub fn remove(document: &mut Value, pointer: &str) {
    if let (Some((parent, _)), Some(key)) = (pointer.rsplit_once('/'), keys(pointer).last())
        && let Some(Value::Object(fields)) = document.pointer_mut(parent)
    {
        fields.shift_remove(key.as_ref());
    }
}

/// Every value that has no children, or for whose pointer `enter` is false, in document order.
pub fn leaves<'a>(document: &'a Value, enter: &dyn Fn(&str) -> bool) -> Vec<(String, &'a Value)> {
    let mut leaves = Vec::new();
    let mut to_visit = vec![(String::new(), document)];
    while let Some((pointer, value)) = to_visit.pop() {
        let inside = if enter(&pointer) { children(value) } else { Vec::new() };
        if inside.is_empty() {
            leaves.push((pointer, value));
        } else {
            to_visit.extend(inside.into_iter().rev().map(|(key, value)| (child(&pointer, &key), value)));
        }
    }
    leaves
}

/// The deepest place that holds every difference between two documents, or `None` if they are equal.
pub fn of_difference(before: &Value, after: &Value) -> Option<String> {
    if before == after {
        return None;
    }
    let (old, new) = (children(before), children(after));
    let has_same_keys = old.iter().map(|(key, _)| key).eq(new.iter().map(|(key, _)| key));
    let mut changed = old.iter().zip(&new).filter(|((_, old), (_, new))| old != new);
    Some(match (changed.next(), changed.next()) {
        (Some(((key, old), (_, new))), None) if has_same_keys => child("", key) + &of_difference(old, new)?,
        _ => String::new(),
    })
}

fn children(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Object(fields) => fields.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        _ => Vec::new(),
    }
}

/// Names a field as the API server does: `spec.containers[0].image`.
pub fn field_name(document: &Value, pointer: &str) -> String {
    let mut name = String::new();
    let mut value = document;
    for key in keys(pointer) {
        if value.is_array()
            && let Ok(index) = key.parse::<usize>()
        {
            name += &format!("[{index}]");
            value = &value[index];
        } else {
            name += &format!(".{key}");
            value = &value[key.as_ref()];
        }
    }
    name.trim_start_matches('.').into()
}

/// The reverse of [`field_name`]. The field need not exist, and an item may be named by its key.
pub fn of_field(document: &Value, field: &str) -> String {
    let steps = children(document).into_iter().filter_map(|(key, value)| {
        let rest = match after(field, &key) {
            Some(rest) => rest,
            None if document.is_array() => after(field, &item_label(value)?)?,
            None => return None,
        };
        Some((key, value, rest))
    });
    match steps.min_by_key(|(_, _, rest)| rest.len()) {
        Some((key, value, rest)) => child("", &key) + &of_field(value, rest),
        None => {
            field.split(['.', '[', ']']).filter(|key| !key.is_empty()).map(|key| child("", key)).collect()
        }
    }
}

/// What follows `key` or `[key]` at the start of a field's name. Keys can hold dots, so names are never split.
pub fn after<'a>(field: &'a str, key: &str) -> Option<&'a str> {
    let rest = match field.strip_prefix('[') {
        Some(inner) => inner.strip_prefix(key)?.strip_prefix(']')?,
        None => field.strip_prefix(key)?,
    };
    if rest.is_empty() || rest.starts_with('[') { Some(rest) } else { rest.strip_prefix('.') }
}
