//! A map as the rows that it is edited in. A row can be empty or repeat a key, and a map's entry cannot, so the form
//! keeps such rows beside its document.

use serde_json::{Map, Value};

use super::{Action, BoundField, Control, Form, InputError};

/// A null value is one that differs between the objects being edited.
pub type Row = (String, Value);

fn is_untouched((key, value): &Row) -> bool {
    key.is_empty() && value == ""
}

/// The rows that the document cannot hold, in the order of their positions.
#[derive(Clone, Debug, Default)]
pub(super) struct UnwrittenRows(Vec<UnwrittenRow>);

#[derive(Clone, Debug)]
struct UnwrittenRow {
    map: BoundField,
    position: usize,
    row: Row,
}

impl UnwrittenRows {
    /// Lets the rows inside a list's items follow those items, when `action` moves or removes one.
    pub(super) fn follow(&mut self, list: &BoundField, action: &Action) {
        let prefix = format!("{}/", list.pointer());
        self.0.retain_mut(|UnwrittenRow { map, .. }| {
            let Some(inside) = map.scope.strip_prefix(&prefix) else { return true };
            let (item, rest) = inside.split_at(inside.find('/').unwrap_or(inside.len()));
            let Ok(item) = item.parse::<usize>() else { return true };
            let moved = match *action {
                Action::Remove(removed) if item == removed => return false,
                Action::Remove(removed) if item > removed => item - 1,
                Action::Swap(one, other) if item == one => other,
                Action::Swap(one, other) if item == other => one,
                _ => item,
            };
            map.scope = format!("{prefix}{moved}{rest}");
            true
        });
    }
}

impl Form {
    /// The rows of a `Pairs`, as they were typed.
    pub fn rows(&self, map: &BoundField) -> Vec<Row> {
        let mut rows = Vec::from_iter(map.pairs(&self.document));
        for unwritten in self.unwritten.0.iter().filter(|unwritten| unwritten.map == *map) {
            rows.insert(unwritten.position.min(rows.len()), unwritten.row.clone());
        }
        rows
    }

    /// Writes the rows that a map can hold to the document, and keeps the others.
    pub fn set_rows(&mut self, map: &BoundField, rows: &[Row]) {
        if self.is_locked(map) {
            return;
        }
        self.unwritten.0.retain(|unwritten| unwritten.map != *map);
        let mut written = Map::new();
        for (position, row) in rows.iter().cloned().enumerate() {
            if is_untouched(&row) || written.contains_key(&row.0) || map.is_excepted(&row.0) {
                self.unwritten.0.push(UnwrittenRow { map: map.clone(), position, row });
            } else {
                written.insert(row.0, row.1);
            }
        }
        self.edit(map, Action::Pairs(written));
    }

    /// The typed rows that the document lacks because their key is repeated, each with its map.
    pub fn repeated_rows(&self) -> Vec<(BoundField, Row)> {
        let typed = self.unwritten.0.iter().filter(|unwritten| !is_untouched(&unwritten.row));
        typed.map(|unwritten| (unwritten.map.clone(), unwritten.row.clone())).collect()
    }
}

impl BoundField {
    /// Whether this key of a `Pairs` has a control of its own.
    fn is_excepted(&self, key: &str) -> bool {
        matches!(&self.field.control, Control::Pairs { except, .. } if except.contains(&key))
    }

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
