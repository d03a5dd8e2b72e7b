//! Editing a ConfigMap or Secret key by key. A key that is not touched is not sent, and so keeps every byte.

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
    /// A digest of the value, which tells whether somebody else has changed the value.
    pub version: String,
    /// A Secret's value is `None` until the user asks for it.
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
    /// The version of the key's [`Entry`] that the editor read. A new key has none.
    pub version: Option<String>,
    /// `None` removes the key.
    pub value: Option<Bytes>,
}

/// A value that a text box can hold without changing it. Text boxes turn every line ending into LF.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    pub lines: String,
    pub has_crlf: bool,
}

impl Contents {
    /// A Secret's values are left out, except the one whose key is `revealed`.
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

/// The digest is salted with the UID, so that it cannot be looked up in a table.
fn version(object: &Value, value: &Bytes) -> String {
    Bytes([Target::of(object).uid.as_bytes(), &value.0].concat()).digest()
}

impl Edit {
    pub fn blank(&self) -> Value {
        json!({
            "apiVersion": "v1",
            "kind": self.id.kind,
            "metadata": { "name": self.id.name, "namespace": self.id.namespace },
        })
    }

    /// Makes the checks that do not need the live object.
    pub fn check(&self) -> Result<(), Problem> {
        ConfigKind::of(&self.id).ok_or_else(|| Problem::wrong_kind(&self.id))?;
        let mut seen = BTreeSet::new();
        for KeyEdit { key, .. } in self.keys.iter().filter(|edit| edit.value.is_some()) {
            if !is_valid_key(key) {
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
        if !self.overwrite {
            self.check_conflicts(object)?;
        }
        let mut edited = object.clone();
        for KeyEdit { key, .. } in &self.keys {
            pointer::remove(&mut edited, &pointer::child("/data", key));
            pointer::remove(&mut edited, &pointer::child("/binaryData", key));
        }
        for KeyEdit { key, value, .. } in &self.keys {
            let Some(value) = value else { continue };
            let (field, stored) = match str::from_utf8(&value.0) {
                _ if object["kind"] == "Secret" => ("/data", String::from(value.clone())),
                Ok(text) if object["binaryData"].get(key).is_none() => ("/data", text.into()),
                _ => ("/binaryData", String::from(value.clone())),
            };
            pointer::set(&mut edited, &pointer::child(field, key), stored.into());
        }
        check_size(values(&edited).values())?;
        Ok(edited)
    }

    /// Refuses the edit if somebody else has changed one of its keys since the editor read them.
    fn check_conflicts(&self, object: &Value) -> Result<(), Problem> {
        let live_values = values(object);
        for edit in &self.keys {
            let live = live_values.get(&edit.key);
            let is_unchanged = live.map(|value| version(object, value)) == edit.version;
            let is_already_applied = live == edit.value.as_ref();
            // A key can be removed and added again in one edit. Its removal then carries the version to check.
            let is_added_again = edit.version.is_none()
                && self.keys.iter().any(|other| other.key == edit.key && other.version.is_some());
            if !(is_unchanged || is_already_applied || is_added_again) {
                return Err(Problem::KeyChanged { key: edit.key.clone() });
            }
        }
        Ok(())
    }
}

/// Mirrors apimachinery's `IsConfigMapKey`.
fn is_valid_key(key: &str) -> bool {
    (1..=253).contains(&key.len())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte))
        && key != "."
        && !key.starts_with("..")
}

fn check_size<'a>(values: impl Iterator<Item = &'a Bytes>) -> Result<(), Problem> {
    let total: usize = values.map(|value| value.0.len()).sum();
    if total > MAX_BYTES { Err(Problem::ConfigTooLarge) } else { Ok(()) }
}

impl Text {
    pub fn of(bytes: &Bytes) -> Option<Self> {
        let text = str::from_utf8(&bytes.0).ok()?;
        let editable = Self { lines: text.replace("\r\n", "\n"), has_crlf: text.contains("\r\n") };
        let is_lossless = !editable.lines.contains(['\r', '\0']) && editable.bytes() == *bytes;
        is_lossless.then_some(editable)
    }

    pub fn bytes(&self) -> Bytes {
        Bytes(if self.has_crlf { self.lines.replace('\n', "\r\n") } else { self.lines.clone() }.into())
    }
}
