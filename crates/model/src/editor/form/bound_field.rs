//! A field at one place in one document.

use serde_json::Value;

use super::{Control, Field, Offers, shown};
use crate::{
    api::paths::POD_SPEC,
    document::pointer,
    editor::suggest::{NodeFact, Source},
};

#[derive(Clone, Debug)]
pub struct BoundField {
    pub field: &'static Field,
    /// Where the field's path starts.
    pub(super) scope: String,
    pub page: usize,
}

impl PartialEq for BoundField {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.field, other.field) && self.scope == other.scope
    }
}

impl Eq for BoundField {}

impl std::hash::Hash for BoundField {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.field), &self.scope).hash(state);
    }
}

/// Whether a value is null, false or empty.
pub(super) fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

impl BoundField {
    pub fn pointer(&self) -> String {
        [self.scope.as_str(), &self.field.path].concat()
    }

    pub fn value<'a>(&self, document: &'a Value) -> &'a Value {
        pointer::get(pointer::get(document, &self.scope), &self.field.path)
    }

    /// The controls directly inside this one.
    pub fn children(&self, document: &Value) -> Vec<Self> {
        if matches!(self.field.control, Control::Text(_) | Control::Flag(_) | Control::Choice(_)) {
            return Vec::new();
        }
        let inner = |field, scope| Self { field, scope, page: self.page };
        let here = self.pointer();
        let value = self.value(document);
        match &self.field.control {
            Control::Group { fields, .. } => {
                let is_shown = |field: &&Field| {
                    (field.shown_if)(value)
                        && ((field.only_if)(value) || !is_blank(pointer::get(value, &field.path)))
                };
                fields.iter().filter(is_shown).map(|field| inner(field, here.clone())).collect()
            }
            Control::List { item, .. } => (0..value.as_array().map_or(0, Vec::len))
                .map(|index| inner(item, format!("{here}/{index}")))
                .collect(),
            Control::OneOf { variants, common, .. } => {
                let chosen = self.variant(document).map(|index| &variants[index].0);
                let common = if value.is_null() { None } else { common.as_deref() };
                chosen.into_iter().chain(common).map(|field| inner(field, here.clone())).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The chosen variant of a `OneOf`. There is none where nothing is chosen, or where the choice has no control.
    pub fn variant(&self, document: &Value) -> Option<usize> {
        let Control::OneOf { variants, .. } = &self.field.control else { return None };
        let value = self.value(document);
        variants
            .iter()
            .position(|(field, _)| (field.shown_if)(value) && !pointer::get(value, &field.path).is_null())
    }

    /// The neighbouring text that a source depends on: the object for its keys, or the key for its values.
    pub fn about(&self, document: &Value, source: Source) -> String {
        let neighbour = match source {
            Source::Keys(_) => "name",
            Source::Nodes(NodeFact::LabelValue | NodeFact::TaintValue) => "key",
            _ => return String::new(),
        };
        let scopes =
            std::iter::successors(Some(self.scope.as_str()), |scope| Some(scope.rsplit_once('/')?.0));
        let nearest = scopes.map(|scope| pointer::get(document, scope)).find(|value| value.is_object());
        nearest.map(|scope| shown(&scope[neighbour])).unwrap_or_default()
    }
}

impl Offers {
    /// The suggestions that need no server.
    pub fn local(self, document: &Value) -> Vec<String> {
        match self {
            Self::Fixed(texts) => texts.iter().map(|&text| text.into()).collect(),
            Self::Volumes => {
                let volumes = pointer::get(document, POD_SPEC)["volumes"].as_array().into_iter().flatten();
                volumes.map(|volume| shown(&volume["name"])).filter(|name| !name.is_empty()).collect()
            }
            Self::Nothing | Self::Server(_) => Vec::new(),
        }
    }
}
