//! The difference between two JSON values. A JSON Patch spells out a path for each change, which makes that of a
//! rollout several times as long.
//!
//! | A delta | Means |
//! |---|---|
//! | A scalar | It is the new value |
//! | `[value]` | An array or an object is the new value |
//! | `[]` | The key is gone |
//! | An object | It has a delta for each key or index that changes, and an array's new length under `#` |

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

const LENGTH: &str = "#";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delta(Value);

impl Delta {
    /// Returns `None` if the values are equal.
    pub fn between(old: &Value, new: &Value) -> Option<Self> {
        between(old, new).map(Self)
    }

    pub fn apply(self, value: &mut Value) {
        apply(self.0, value);
    }
}

fn between(old: &Value, new: &Value) -> Option<Value> {
    let delta_of = |old: Option<&Value>, new| old.map_or_else(|| Some(whole(new)), |old| between(old, new));
    let parts: Map<_, _> = match (old, new) {
        _ if old == new => return None,
        (Value::Object(old), Value::Object(new)) => {
            let gone = old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key.clone(), json!([])));
            let changed = new
                .iter()
                .filter_map(|(key, value)| delta_of(old.get(key), value).map(|part| (key.clone(), part)));
            changed.chain(gone).collect()
        }
        (Value::Array(old), Value::Array(new)) => {
            let length = (old.len() != new.len()).then(|| (LENGTH.into(), new.len().into()));
            let changed = new.iter().enumerate().filter_map(|(index, value)| {
                delta_of(old.get(index), value).map(|part| (index.to_string(), part))
            });
            length.into_iter().chain(changed).collect()
        }
        _ => return Some(whole(new)),
    };
    let parts = Value::from(parts);
    Some(if parts.to_string().len() <= new.to_string().len() { parts } else { whole(new) })
}

fn whole(value: &Value) -> Value {
    if value.is_array() || value.is_object() { vec![value.clone()].into() } else { value.clone() }
}

fn apply(delta: Value, value: &mut Value) {
    match (delta, value) {
        (Value::Object(parts), Value::Object(fields)) => {
            for (key, part) in parts {
                if part.as_array().is_some_and(Vec::is_empty) {
                    fields.shift_remove(&key);
                } else {
                    apply(part, fields.entry(key).or_insert(Value::Null));
                }
            }
        }
        (Value::Object(parts), Value::Array(items)) => {
            let length = parts.get(LENGTH).and_then(Value::as_u64).and_then(|length| length.try_into().ok());
            items.resize(length.unwrap_or(items.len()), Value::Null);
            for (key, part) in parts {
                if let Some(item) = key.parse().ok().and_then(|index: usize| items.get_mut(index)) {
                    apply(part, item);
                }
            }
        }
        (Value::Array(mut wrapped), value) => *value = wrapped.pop().unwrap_or_default(),
        (scalar, value) => *value = scalar,
    }
}
