//! Where each value of a document stands in its file.

use serde_json::Value;

use crate::{
    api::Place,
    document::{item_label, pointer::after},
};

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub place: Place,
    /// The fields are in the order in which they were read. Of two equal keys, the later one counts.
    pub fields: Vec<(String, Outline)>,
    pub items: Vec<Outline>,
}

impl Outline {
    pub fn at(place: Place) -> Self {
        Self { place, ..Self::default() }
    }

    pub fn take_items(&mut self, key: &str) -> Vec<Outline> {
        let field = self.fields.iter_mut().rfind(|(name, _)| name == key);
        field.map(|(_, list)| std::mem::take(&mut list.items)).unwrap_or_default()
    }

    /// The place of the first value at `path` that passes `test`.
    pub fn find(&self, value: &Value, path: &str, test: &dyn Fn(&Value) -> bool) -> Option<Place> {
        if path.is_empty() && test(value) {
            return Some(self.place);
        }
        if let Some(place) =
            self.steps(value, path).find_map(|(child, value, rest)| child.find(value, rest, test))
        {
            return Some(place);
        }
        // The API server's type errors name neither an item of a list nor a key of a map, so each is tried.
        let may_omit_child = !path.starts_with('[') && (path.is_empty() || !value.is_object());
        if !may_omit_child {
            return None;
        }
        self.children(value).find_map(|(_, child, value)| child.find(value, path, test))
    }

    /// The place of the deepest value on `path` that exists.
    pub fn nearest(&self, value: &Value, path: &str) -> Place {
        let longest_step = self.steps(value, path).min_by_key(|(_, _, rest)| rest.len());
        longest_step.map_or(self.place, |(child, value, rest)| child.nearest(value, rest))
    }

    /// The children that `path` may start with, each with the rest of the path. Keys can hold dots, so the
    /// path is matched against the keys that exist instead of being split.
    fn steps<'a>(
        &'a self,
        value: &'a Value,
        path: &'a str,
    ) -> impl Iterator<Item = (&'a Self, &'a Value, &'a str)> {
        self.children(value).filter_map(move |(name, child, value)| {
            let rest = after(path, &name).or_else(|| after(path, &item_label(value)?))?;
            Some((child, value, rest))
        })
    }

    fn children<'a>(&'a self, value: &'a Value) -> impl Iterator<Item = (String, &'a Self, &'a Value)> {
        let fields = self.fields.iter().rev().map(|(key, child)| (key.clone(), child, &value[key]));
        let items =
            self.items.iter().enumerate().map(|(index, child)| (index.to_string(), child, &value[index]));
        fields.chain(items)
    }
}
