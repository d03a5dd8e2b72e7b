//! What can be typed at the cursor.

use serde::{Deserialize, Serialize};

use super::{Cursor, Schema, Schemas};
use crate::editor::form::shown;

/// The deepest list of lists that is followed. A schema may refer to itself.
const MAX_NESTED_LISTS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    pub label: String,
    pub insert: String,
    /// The field's type, as `kubectl explain` writes it.
    pub detail: String,
    pub doc: String,
    pub required: bool,
}

impl Schemas {
    pub fn hints(&self, cursor: &Cursor) -> Vec<Hint> {
        let descend = |schema, key: &String| Some(self.element(Schema::field(schema, key)?).1);
        let Some(schema) =
            self.of_kind(&cursor.object).and_then(|root| cursor.path.iter().try_fold(root, descend))
        else {
            return Vec::new();
        };
        if cursor.in_value {
            return value_hints(schema);
        }
        let margin = " ".repeat(cursor.column + 2);
        let hint = |(key, field): (&String, &Schema)| {
            let (_, definition) = self.resolve(field);
            let (name, element) = self.element(field);
            let (list, opening) = match definition.kind.as_str() {
                "array" => ("[]", format!("\n{margin}- ")),
                "object" => ("", format!("\n{margin}")),
                _ => ("", " ".into()),
            };
            Hint {
                label: key.clone(),
                insert: format!("{key}:{opening}"),
                detail: format!("{list}{}", if name.is_empty() { &element.kind } else { name }),
                doc: if field.description.is_empty() { &definition.description } else { &field.description }
                    .clone(),
                required: schema.required.contains(key),
            }
        };
        schema.properties.iter().filter(|(key, _)| !cursor.taken.contains(key)).map(hint).collect()
    }

    /// A field's schema, or its items' if it is a list.
    fn element<'a>(&'a self, field: &'a Schema) -> (&'a str, &'a Schema) {
        let inward = std::iter::successors(Some(self.resolve(field)), |(_, list)| {
            Some(self.resolve(list.items.as_ref()?))
        });
        inward.take(MAX_NESTED_LISTS).last().unwrap_or(("", field))
    }
}

fn value_hints(schema: &Schema) -> Vec<Hint> {
    let mut labels: Vec<_> = schema.allowed.iter().map(shown).filter(|text| !text.is_empty()).collect();
    if schema.kind == "boolean" {
        labels.extend(["true".into(), "false".into()]);
    }
    let hint = |label: String| Hint {
        insert: label.clone(),
        label,
        detail: String::new(),
        doc: String::new(),
        required: false,
    };
    labels.into_iter().map(hint).collect()
}
