//! The mistakes that a schema alone shows.

use serde_json::Value;

use super::{Schema, Schemas};
use crate::{
    api::{
        ObjectId, Problem, Quantity, Refusal,
        json::{entries, items},
    },
    document::manifest::Document,
    editor::form::shown,
};

const MAX_PROBLEMS: usize = 100;

impl Schemas {
    /// Returns `None` if this group has no such kind.
    pub fn check(&self, document: &Document) -> Option<Refusal> {
        let schema = self.of_kind(&ObjectId::of(&document.value))?;
        let mut problems = Vec::new();
        self.walk(schema, &document.value, "", &mut problems);
        problems.truncate(MAX_PROBLEMS);
        Some(problems.into_iter().map(|(field, problem)| document.finding(&field, problem)).collect())
    }

    fn walk(&self, schema: &Schema, value: &Value, field: &str, problems: &mut Vec<(String, Problem)>) {
        let (name, schema) = self.resolve(schema);
        if let Some(problem) = mismatch(name, schema, value, field) {
            problems.push((field.into(), problem));
            return;
        }
        for (key, child) in entries(value) {
            let field = child_field(field, key);
            match schema.field(key) {
                Some(schema) => self.walk(schema, child, &field, problems),
                None if schema.takes_any_field() => {}
                None => problems.push((field.clone(), Problem::UnknownField { field })),
            }
        }
        for key in schema.required.iter().filter(|key| value.is_object() && value.get(key).is_none()) {
            let field = child_field(field, key);
            problems.push((field.clone(), Problem::MissingField { field }));
        }
        for (index, item) in items(value).enumerate() {
            let field = format!("{field}[{index}]");
            match &schema.items {
                Some(_) if item.is_null() => problems.push((field.clone(), Problem::EmptyItem { field })),
                Some(schema) => self.walk(schema, item, &field, problems),
                None => {}
            }
        }
    }
}

fn child_field(field: &str, key: &str) -> String {
    if field.is_empty() { key.into() } else { format!("{field}.{key}") }
}

fn mismatch(name: &str, schema: &Schema, value: &Value, field: &str) -> Option<Problem> {
    if value.is_null() {
        return None;
    }
    if name == "Quantity" {
        return match Quantity::of(value) {
            Some(_) => None,
            None => Some(Problem::BadQuantity { field: field.into(), text: shown(value) }),
        };
    }
    let (fits, expected) = match schema.kind.as_str() {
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
    if schema.allowed.is_empty() || schema.allowed.contains(value) || value == "" {
        return None;
    }
    let allowed: Vec<_> = schema.allowed.iter().map(shown).filter(|text| !text.is_empty()).collect();
    Some(Problem::NotOneOf { field: field.into(), allowed: allowed.join(", ") })
}
