//! The checks that a console knows: the built-in ones, and those in its administrator's file.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::built_in::built_in;
use crate::{
    api::{Finding, Problem, json::entries},
    document::manifest::{self, Document},
    object::guard::{Limit, is_check_name},
};

const FIELDS: [&str; 4] = ["name", "query", "limit", "floor"];
const MAX_CHECKS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Definitions(Vec<Definition>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Definition {
    pub name: String,
    /// This is PromQL with `$namespace`, `$pods` and `$nodes` in it.
    pub query: String,
    /// The query for the updated nodes before the rollout, if it has to be another.
    pub before: Option<String>,
    pub limit: Limit,
    /// A value up to this is never too many times the old revision's, which may be next to nothing.
    pub floor: f64,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Cores,
    Bytes,
    #[default]
    Number,
}

impl Default for Definitions {
    fn default() -> Self {
        Self(built_in())
    }
}

impl Definitions {
    /// Reads a file of checks in YAML or JSON. One with the name of a built-in check takes its place.
    pub fn read(bytes: &[u8]) -> Result<Self, Finding<Problem>> {
        let mut own: Vec<Definition> = Vec::new();
        let in_own_words = |finding: Finding<Problem>| match finding.what {
            Problem::NotAnObject => {
                Finding { what: Problem::MissingField { field: "checks".into() }, ..finding }
            }
            _ => finding,
        };
        for document in manifest::read_unfinished(&manifest::decode(bytes)?).map_err(in_own_words)?.documents
        {
            check_fields(&document, "", &document.value, &["checks"])?;
            let items = match &document.value["checks"] {
                Value::Null => continue,
                Value::Array(items) => items,
                _ => return Err(wrong_type(&document, "checks", "list")),
            };
            for (position, item) in items.iter().enumerate() {
                let field = format!("checks[{position}]");
                let definition = Definition::read(&document, &field, item)?;
                if own.iter().any(|earlier| earlier.name == definition.name) {
                    return Err(document.finding(&field, Problem::KeyTaken { key: definition.name }));
                }
                if own.len() == MAX_CHECKS {
                    return Err(document.finding(&field, Problem::TooManyObjects { limit: MAX_CHECKS }));
                }
                own.push(definition);
            }
        }
        let mut all = built_in();
        all.retain(|check| own.iter().all(|other| other.name != check.name));
        all.extend(own);
        Ok(Self(all))
    }

    pub(super) fn get(&self, name: &str) -> Option<&Definition> {
        self.0.iter().find(|definition| definition.name == name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|definition| &definition.name)
    }
}

impl Definition {
    pub fn new(name: &str, query: String, limit: Limit) -> Self {
        Self { name: name.into(), query, before: None, limit, floor: 0.0, unit: Unit::Number }
    }

    /// Whether it sets the updated nodes against the others. Otherwise it is about the whole cluster.
    pub fn is_of_nodes(&self) -> bool {
        self.query.contains("$nodes") || self.query.contains("$pods")
    }

    fn read(document: &Document, path: &str, item: &Value) -> Result<Self, Finding<Problem>> {
        if !item.is_object() {
            return Err(wrong_type(document, path, "map"));
        }
        check_fields(document, &format!("{path}."), item, &FIELDS)?;
        let text = |key: &str| match &item[key] {
            Value::String(text) if !text.trim().is_empty() => Ok(text.trim().to_owned()),
            Value::Number(number) if key != "query" => Ok(number.to_string()),
            Value::Null | Value::String(_) => {
                Err(document.finding(path, Problem::MissingField { field: format!("{path}.{key}") }))
            }
            _ => Err(wrong_type(document, &format!("{path}.{key}"), "text")),
        };
        let invalid = |key: &str, text: String| {
            document.finding(&format!("{path}.{key}"), Problem::BadCheck { field: key.into(), text })
        };
        let (name, query, limit) = (text("name")?, text("query")?, text("limit")?);
        if !is_check_name(&name) {
            return Err(invalid("name", name));
        }
        if let Some(variable) = unknown_variable(&query) {
            return Err(invalid("query", variable));
        }
        let limit = Limit::parse(&limit).ok_or_else(|| invalid("limit", limit))?;
        let floor = if item["floor"].is_null() { "0".into() } else { text("floor")? };
        let Some(Limit::Value(floor)) = Limit::parse(&floor) else { return Err(invalid("floor", floor)) };
        Ok(Self { floor, ..Self::new(&name, query, limit) })
    }
}

/// A `$` without a letter after it belongs to PromQL or to a regular expression.
fn unknown_variable(query: &str) -> Option<String> {
    let words = query
        .split('$')
        .skip(1)
        .map(|rest| rest.chars().take_while(char::is_ascii_alphabetic).collect::<String>());
    words
        .map(|word| format!("${word}"))
        .find(|word| !["$", "$nodes", "$pods", "$namespace"].contains(&word.as_str()))
}

fn check_fields(
    document: &Document,
    prefix: &str,
    object: &Value,
    known: &[&str],
) -> Result<(), Finding<Problem>> {
    let Some((key, _)) = entries(object).find(|(key, _)| !known.contains(&key.as_str())) else {
        return Ok(());
    };
    let field = format!("{prefix}{key}");
    Err(document.finding(&field, Problem::UnknownField { field: field.clone() }))
}

fn wrong_type(document: &Document, field: &str, expected: &str) -> Finding<Problem> {
    document.finding(field, Problem::WrongType { field: field.into(), expected: expected.into() })
}
