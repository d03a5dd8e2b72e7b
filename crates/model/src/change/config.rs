//! Editing key by key. A key that is not touched is not sent, and so keeps every byte.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    api::{Bytes, ConfigKind, ObjectId, Problem, Target},
    document::pointer,
    object::config::values,
};

/// The API server's limit on all values together.
pub const MAX_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    pub target: Target,
    pub is_immutable: bool,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub key: String,
    pub size: usize,
    /// It tells whether somebody else has changed the value.
    pub version: String,
    /// `None` for a Secret's, until it is asked for.
    pub value: Option<Bytes>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub id: ObjectId,
    /// `None` creates the object.
    pub uid: Option<String>,
    pub keys: Vec<KeyEdit>,
    /// The user has seen the conflicts, and chose to keep their own values.
    pub overwrite: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyEdit {
    pub key: String,
    /// That of its [`Entry`], if it had one.
    pub version: Option<String>,
    /// `None` removes the key.
    pub value: Option<Bytes>,
}

/// A value that a text box can hold without changing it. Those turn every line ending into LF.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    pub lines: String,
    pub has_crlf: bool,
}

impl Contents {
    /// Of a Secret's values, it holds only the one under `revealed`.
    pub fn of(object: &Value, revealed: Option<&str>) -> Self {
        let entry = |(key, value): (String, Bytes)| Entry {
            size: value.0.len(),
            version: version(object, &value),
            value: (object["kind"] != "Secret" || revealed == Some(&key)).then_some(value),
            key,
        };
        let entries = values(object).into_iter().map(entry).collect();
        Self { target: Target::of(object), is_immutable: object["immutable"] == true, entries }
    }
}

/// Salted, so that it cannot be looked up.
fn version(object: &Value, value: &Bytes) -> String {
    Bytes([Target::of(object).uid.as_bytes(), &value.0].concat()).digest()
}

impl Edit {
    pub fn blank(&self) -> Value {
        json!({ "apiVersion": "v1", "kind": self.id.kind, "metadata": { "name": self.id.name, "namespace": self.id.namespace } })
    }

    /// What can be told without the object.
    pub fn check(&self) -> Result<(), Problem> {
        ConfigKind::of(&self.id).ok_or(Problem::NotFound)?;
        let mut seen = BTreeSet::new();
        for KeyEdit { key, .. } in self.keys.iter().filter(|edit| edit.value.is_some()) {
            let is_plain = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
            if !is_plain || !(1..=253).contains(&key.len()) || key == "." || key.starts_with("..") {
                return Err(Problem::BadConfigKey { key: key.chars().take(300).collect() });
            }
            if !seen.insert(key) {
                return Err(Problem::KeyTaken { key: key.clone() });
            }
        }
        check_size(self.keys.iter().filter_map(|edit| edit.value.as_ref()))
    }

    /// `object` is the live one, or a blank one.
    pub fn applied_to(&self, object: &Value) -> Result<Value, Problem> {
        if object["immutable"] == true && !self.keys.is_empty() {
            return Err(Problem::Immutable);
        }
        let (present, mut edited) = (values(object), object.clone());
        for KeyEdit { key, version: seen, value } in &self.keys {
            let is_replaced =
                seen.is_none() && self.keys.iter().any(|other| other.key == *key && other.version.is_some());
            let is_as_seen = present.get(key).map(|now| version(object, now)) == *seen
                || present.get(key) == value.as_ref();
            if !(is_as_seen || is_replaced || self.overwrite) {
                return Err(Problem::KeyChanged { key: key.clone() });
            }
            ["/data", "/binaryData"]
                .iter()
                .for_each(|field| pointer::remove(&mut edited, &pointer::child(field, key)));
        }
        for (key, value) in self.keys.iter().filter_map(|edit| Some((&edit.key, edit.value.clone()?))) {
            let (field, value) = match str::from_utf8(&value.0) {
                _ if object["kind"] == "Secret" => ("/data", String::from(value)),
                Ok(text) if object["binaryData"].get(key).is_none() => ("/data", text.into()),
                _ => ("/binaryData", value.into()),
            };
            pointer::set(&mut edited, &pointer::child(field, key), value.into());
        }
        check_size(values(&edited).values()).map(|()| edited)
    }
}

fn check_size<'a>(values: impl Iterator<Item = &'a Bytes>) -> Result<(), Problem> {
    let total: usize = values.map(|value| value.0.len()).sum();
    if total > MAX_BYTES { Err(Problem::ConfigTooLarge) } else { Ok(()) }
}

impl Text {
    pub fn of(bytes: &Bytes) -> Option<Self> {
        let text = str::from_utf8(&bytes.0).ok()?;
        let this = Self { lines: text.replace("\r\n", "\n"), has_crlf: text.contains("\r\n") };
        (!this.lines.contains(['\r', '\0']) && this.bytes() == *bytes).then_some(this)
    }

    pub fn bytes(&self) -> Bytes {
        Bytes(if self.has_crlf { self.lines.replace('\n', "\r\n") } else { self.lines.clone() }.into())
    }
}
