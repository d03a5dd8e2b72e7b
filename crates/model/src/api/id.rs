//! The ways to refer to one object.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::json::text;

/// One object, with the UID that tells it from a later object of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub id: ObjectId,
    pub uid: String,
}

impl Target {
    pub fn node(name: &str, uid: &str) -> Self {
        Self { id: ObjectId::node(name), uid: uid.into() }
    }

    pub fn of(object: &Value) -> Self {
        Self { id: ObjectId::of(object), uid: object["metadata"]["uid"].as_str().unwrap_or_default().into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectId {
    pub api_version: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

impl ObjectId {
    pub fn of(object: &Value) -> Self {
        Self {
            api_version: text(&object["apiVersion"]),
            kind: text(&object["kind"]),
            namespace: Some(text(&object["metadata"]["namespace"])).filter(|namespace| !namespace.is_empty()),
            name: text(&object["metadata"]["name"]),
        }
    }

    pub fn node(name: &str) -> Self {
        Self { api_version: "v1".into(), kind: "Node".into(), namespace: None, name: name.into() }
    }

    pub fn is_node(&self) -> bool {
        self.is("", "Node")
    }

    /// The API group, which is empty for the core group.
    pub fn group(&self) -> &str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.group() == group && self.kind == kind
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(formatter, "{} {namespace}/{}", self.kind, self.name),
            None => write!(formatter, "{} {}", self.kind, self.name),
        }
    }
}

pub type Labels = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Name {
    pub namespace: String,
    pub name: String,
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.namespace, self.name)
    }
}
