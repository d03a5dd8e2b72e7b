//! The mistakes that a schema alone shows.

use serde_json::Value;

use super::{Schema, Schemas};
use crate::{
    api::{ObjectId, Problem, Quantity, Refusal},
    document::manifest::Document,
    editor::form::shown,
};

const MAX_PROBLEMS: usize = 100;

impl Schemas {
    /// `None` if this group has no such kind.
    pub fn check(&self, document: &Document) -> Option<Refusal> {
        let mut found = Vec::new();
        self.walk(self.of_kind(&ObjectId::of(&document.value))?, &document.value, "", &mut found);
        Some(
            found
                .into_iter()
                .take(MAX_PROBLEMS)
                .map(|(field, problem)| document.finding(&field, problem))
                .collect(),
        )
    }

    fn walk(&self, schema: &Schema, value: &Value, field: &str, found: &mut Vec<(String, Problem)>) {
        let (name, schema) = self.resolve(schema);
        if let Some(problem) = mismatch(name, schema, value, field) {
            return found.push((field.into(), problem));
        }
        for (key, child) in value.as_object().into_iter().flatten() {
            let field = inside(field, key);
            match schema.field(key) {
                Some(schema) => self.walk(schema, child, &field, found),
                None if schema.takes_any_field() => {}
                None => found.push((field.clone(), Problem::UnknownField { field })),
            }
        }
        for key in schema.required.iter().filter(|key| value.is_object() && value.get(key).is_none()) {
            let field = inside(field, key);
            found.push((field.clone(), Problem::MissingField { field }));
        }
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            let field = format!("{field}[{index}]");
            match &schema.items {
                Some(_) if item.is_null() => found.push((field.clone(), Problem::EmptyItem { field })),
                Some(schema) => self.walk(schema, item, &field, found),
                None => {}
            }
        }
    }
}

fn inside(field: &str, key: &str) -> String {
    if field.is_empty() { key.into() } else { format!("{field}.{key}") }
}

fn mismatch(name: &str, schema: &Schema, value: &Value, field: &str) -> Option<Problem> {
    let (fits, expected) = match schema.kind.as_str() {
        _ if value.is_null() => return None,
        _ if name == "Quantity" => {
            return Quantity::of(value)
                .is_none()
                .then(|| Problem::BadQuantity { field: field.into(), text: shown(value) });
        }
        "string" => (value.is_string(), "text"),
        "integer" => (value.is_i64(), "integer"),
        "boolean" => (value.is_boolean(), "boolean"),
        "array" => (value.is_array(), "list"),
        "object" => (value.is_object(), "map"),
        _ => return None,
    };
    if !fits {
        return Some(Problem::WrongType { field: field.into(), expected: expected.into() });
    }
    // An empty text stands for the default.
    let is_allowed = schema.allowed.is_empty() || schema.allowed.contains(value) || value == "";
    let allowed =
        || schema.allowed.iter().map(shown).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(", ");
    (!is_allowed).then(|| Problem::NotOneOf { field: field.into(), allowed: allowed() })
}
