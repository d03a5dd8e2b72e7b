//! A map as the rows that it is edited in.

use serde_json::{Map, Value};

use super::{BoundField, Control, InputError};

/// A null value is one that differs between the objects being edited.
pub type Row = (String, Value);

fn is_untouched((key, value): &Row) -> bool {
    key.is_empty() && value == ""
}

impl BoundField {
    /// The rows of a `Pairs`.
    pub fn pairs(&self, document: &Value) -> Map<String, Value> {
        let Control::Pairs { except, .. } = &self.field.control else { return Map::new() };
        let mut pairs = self.value(document).as_object().cloned().unwrap_or_default();
        pairs.retain(|key, _| !except.contains(&key.as_str()));
        pairs
    }

    /// Leaves out untouched rows. Returns `None` while a key is repeated, since either row's value would be lost.
    pub fn to_map(&self, rows: &[Row]) -> Option<Map<String, Value>> {
        let has_repeat =
            (0..rows.len()).any(|index| self.row_errors(rows, index)[0] == Some(InputError::RepeatedKey));
        (!has_repeat).then(|| rows.iter().filter(|row| !is_untouched(row)).cloned().collect())
    }

    /// What is wrong with one row's key, and with its value.
    pub fn row_errors(&self, rows: &[Row], index: usize) -> [Option<InputError>; 2] {
        let Control::Pairs { key: key_input, value: value_input, except } = &self.field.control else {
            return [None, None];
        };
        let Some((key, value)) = rows.get(index).filter(|row| !is_untouched(row)) else {
            return [None, None];
        };
        let is_repeat =
            except.contains(&key.as_str()) || rows.iter().take(index).any(|(earlier, _)| earlier == key);
        let key_error = if is_repeat {
            Some(InputError::RepeatedKey)
        } else {
            key_input.format.input_error(&key.as_str().into())
        };
        let value_error = if value.is_null() { None } else { value_input.format.input_error(value) };
        [key_error, value_error]
    }
}
