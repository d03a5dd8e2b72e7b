//! The difference between two versions of an object, as lines of YAML.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use crate::{
    api::{Bytes, ObjectId},
    document::{authored, manifest::to_yaml, pointer},
    object::config,
};

const CONTEXT_LINES: usize = 4;

/// The shortest diff can take quadratic time. After this time a longer one is taken, which is just as correct.
const BASE_TIME: Duration = Duration::from_millis(100);
const TIME_PER_BYTE: Duration = Duration::from_micros(1);

const SHOWN_BASE64: usize = 120;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Line {
    Same(String),
    Added(String),
    Removed(String),
    /// Unchanged lines were left out here.
    Gap,
}

/// Compares the authored parts. A Secret's values are replaced first, so that no diff holds them.
pub fn between(before: Option<&Value>, after: &Value) -> Vec<Line> {
    if !is_secret(after) && !before.is_some_and(is_secret) {
        return compare(before, after);
    }
    compare(before.map(|before| masked(before, None)).as_ref(), &masked(after, before))
}

/// Like [`between`], but it shows a Secret's values, as text where they are text.
pub fn revealing(before: Option<&Value>, after: &Value) -> Vec<Line> {
    if is_secret(after) {
        compare(before.map(with_values_as_text).as_ref(), &with_values_as_text(after))
    } else {
        compare(before, after)
    }
}

fn with_values_as_text(secret: &Value) -> Value {
    let mut secret = secret.clone();
    for (key, value) in config::values(&secret) {
        if let Ok(text) = String::from_utf8(value.0) {
            pointer::remove(&mut secret, &pointer::child("/data", &key));
            pointer::set(&mut secret, &pointer::child("/stringData", &key), text.into());
        }
    }
    secret
}

/// A Secret gets a mask for each value, with a star if the value differs from `before`. No mask is valid base64, so
/// the API server would refuse the result.
pub fn masked(object: &Value, before: Option<&Value>) -> Value {
    if !is_secret(object) {
        return object.clone();
    }
    let mut secret = authored(object);
    let old_values = before.map(config::values).unwrap_or_default();
    let mask = |(key, value)| {
        let is_changed = old_values.get(&key).is_some_and(|old| *old != value);
        (key, if is_changed { "•••••• *" } else { "••••••" })
    };
    let masks: Value = config::values(object).into_iter().map(mask).collect();
    pointer::remove(&mut secret, "/stringData");
    if object.get("data").or(object.get("stringData")).is_some() {
        pointer::set(&mut secret, "/data", masks);
    }
    secret
}

pub fn is_secret(object: &Value) -> bool {
    ObjectId::of(object).is("", "Secret")
}

/// The authored part, with a size and a digest in place of long binary data, which is of no use to a reader.
fn readable(object: &Value) -> Value {
    let mut object = authored(object);
    let field = if is_secret(&object) { "data" } else { "binaryData" };
    if let Some(Value::Object(values)) = object.get_mut(field) {
        for value in values.values_mut() {
            if let Some(base64) = value.as_str()
                && base64.len() > SHOWN_BASE64
                && let Ok(bytes) = Bytes::try_from(base64.to_owned())
            {
                *value = format!("<{bytes:?}, SHA-1 {}>", bytes.digest()).into();
            }
        }
    }
    object
}

fn compare(before: Option<&Value>, after: &Value) -> Vec<Line> {
    let before = before.map(|before| to_yaml(&readable(before))).unwrap_or_default();
    let after = to_yaml(&readable(after));
    let deadline = Instant::now()
        + TIME_PER_BYTE * (before.len() + after.len()).try_into().unwrap_or(u32::MAX)
        + BASE_TIME;
    let diff = TextDiff::configure().deadline(deadline).diff_lines(&before, &after);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(CONTEXT_LINES) {
        if hunk.first().is_some_and(|first| first.old_range().start > 0) {
            lines.push(Line::Gap);
        }
        for change in hunk.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let text = change.value().trim_end_matches('\n').to_owned();
            lines.push(match change.tag() {
                ChangeTag::Equal => Line::Same(text),
                ChangeTag::Insert => Line::Added(text),
                ChangeTag::Delete => Line::Removed(text),
            });
        }
    }
    lines
}

impl std::fmt::Display for Line {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Same(text) => write!(formatter, "  {text}"),
            Self::Added(text) => write!(formatter, "+ {text}"),
            Self::Removed(text) => write!(formatter, "- {text}"),
            Self::Gap => write!(formatter, "  ⋯"),
        }
    }
}
