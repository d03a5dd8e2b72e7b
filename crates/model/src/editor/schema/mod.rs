//! A group's OpenAPI v3 schema, for the editor's errors, completions and docs.
//!
//! It may not know drafts or how a schema is fetched.

mod check;
mod cursor;
mod hints;

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::Value;

pub use self::{cursor::Cursor, hints::Hint};
use crate::api::ObjectId;

/// The `components` of the cluster's document for one group and version.
#[derive(Debug, Default, Deserialize)]
pub struct Schemas {
    schemas: HashMap<String, Schema>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Schema {
    #[serde(rename = "$ref")]
    reference: Option<String>,
    all_of: Vec<Schema>,
    #[serde(rename = "type")]
    kind: String,
    description: String,
    properties: BTreeMap<String, Schema>,
    required: Vec<String>,
    items: Option<Box<Schema>>,
    additional_properties: Option<Additional>,
    #[serde(rename = "enum")]
    allowed: Vec<Value>,
    #[serde(rename = "x-kubernetes-preserve-unknown-fields")]
    is_open: bool,
    #[serde(rename = "x-kubernetes-embedded-resource")]
    is_object: bool,
    #[serde(rename = "x-kubernetes-group-version-kind")]
    serves: Vec<Served>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Additional {
    Of(Box<Schema>),
    Any(bool),
}

#[derive(Debug, Deserialize)]
struct Served {
    group: String,
    kind: String,
}

impl Schemas {
    fn of_kind(&self, id: &ObjectId) -> Option<&Schema> {
        self.schemas
            .values()
            .find(|schema| schema.serves.iter().any(|served| id.is(&served.group, &served.kind)))
    }

    /// The definition that a field refers to, with its name, or else the field's own schema.
    fn resolve<'a>(&'a self, schema: &'a Schema) -> (&'a str, &'a Schema) {
        let reference = [schema].into_iter().chain(&schema.all_of).find_map(|part| part.reference.as_deref());
        let found = reference.and_then(|reference| self.schemas.get_key_value(reference.rsplit('/').next()?));
        found.map_or(("", schema), |(name, found)| (name.rsplit('.').next().unwrap_or(name), found))
    }
}

impl Schema {
    fn field(&self, key: &str) -> Option<&Self> {
        match &self.additional_properties {
            Some(Additional::Of(values)) => Some(values),
            _ => self.properties.get(key),
        }
    }

    fn takes_any_field(&self) -> bool {
        let is_declared_open = self.is_open
            || self.is_object
            || matches!(self.additional_properties, Some(Additional::Any(true)));
        is_declared_open || self.properties.is_empty()
    }
}
