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
    /// Its type, as `kubectl explain` writes it.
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
            return values(schema);
        }
        let margin = " ".repeat(cursor.column + 2);
        let hint = |(key, field): (&String, &Schema)| {
            let (own, (name, element)) = (self.resolve(field).1, self.element(field));
            let (list, opening) = match own.kind.as_str() {
                "array" => ("[]", format!("\n{margin}- ")),
                "object" => ("", format!("\n{margin}")),
                _ => ("", " ".into()),
            };
            Hint {
                label: key.clone(),
                insert: format!("{key}:{opening}"),
                detail: format!("{list}{}", if name.is_empty() { &element.kind } else { name }),
                doc: if field.description.is_empty() { &own.description } else { &field.description }.clone(),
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

fn values(schema: &Schema) -> Vec<Hint> {
    let booleans = ["true", "false"].into_iter().filter(|_| schema.kind == "boolean").map(String::from);
    let hint = |label: String| Hint {
        insert: label.clone(),
        label,
        detail: String::new(),
        doc: String::new(),
        required: false,
    };
    schema.allowed.iter().map(shown).chain(booleans).filter(|text| !text.is_empty()).map(hint).collect()
}
