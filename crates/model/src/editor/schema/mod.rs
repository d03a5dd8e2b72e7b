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
    additional_properties: Option<AdditionalProperties>,
    #[serde(rename = "enum")]
    allowed: Vec<Value>,
    #[serde(rename = "x-kubernetes-preserve-unknown-fields")]
    preserves_unknown_fields: bool,
    #[serde(rename = "x-kubernetes-embedded-resource")]
    is_embedded_resource: bool,
    #[serde(rename = "x-kubernetes-group-version-kind")]
    group_kinds: Vec<GroupKind>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum AdditionalProperties {
    Of(Box<Schema>),
    Any(bool),
}

#[derive(Debug, Deserialize)]
struct GroupKind {
    group: String,
    kind: String,
}

impl Schemas {
    fn of_kind(&self, id: &ObjectId) -> Option<&Schema> {
        self.schemas
            .values()
            .find(|schema| schema.group_kinds.iter().any(|known| id.is(&known.group, &known.kind)))
    }

    /// The definition that a field refers to, with its name, or else the field's own schema.
    fn resolve<'a>(&'a self, schema: &'a Schema) -> (&'a str, &'a Schema) {
        let reference = [schema].into_iter().chain(&schema.all_of).find_map(|part| part.reference.as_deref());
        let definition =
            reference.and_then(|reference| self.schemas.get_key_value(reference.rsplit('/').next()?));
        definition
            .map_or(("", schema), |(name, definition)| (name.rsplit('.').next().unwrap_or(name), definition))
    }
}

impl Schema {
    fn field(&self, key: &str) -> Option<&Self> {
        match &self.additional_properties {
            Some(AdditionalProperties::Of(values)) => Some(values),
            _ => self.properties.get(key),
        }
    }

    fn takes_any_field(&self) -> bool {
        let is_declared_open = self.preserves_unknown_fields
            || self.is_embedded_resource
            || matches!(self.additional_properties, Some(AdditionalProperties::Any(true)));
        is_declared_open || self.properties.is_empty()
    }
}
