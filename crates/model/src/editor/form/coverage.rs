//! The parts of a document that the form has no control for, or could not show.

use std::collections::HashSet;

use serde_json::Value;

use super::{BoundField, Control, Form, Purpose, bound_field::is_blank, defaults::is_default, shown};
use crate::{
    api::{Problem, json::items},
    document::pointer,
};

/// A field that the form has no control for, and leaves as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct UnshownField {
    pub field: String,
    /// A scalar's text, or JSON.
    pub value: String,
}

impl Form {
    /// Leaves out the values that the API server fills in by itself.
    pub fn unshown_fields(&self) -> Vec<UnshownField> {
        // A control edits the whole value at a controlled path. A parent path leads to controls further in.
        let mut controlled = HashSet::from(["/apiVersion".to_owned(), "/kind".to_owned()]);
        let mut parents = HashSet::new();
        for bound in self.bound_fields() {
            let path = bound.pointer();
            parents.extend(ancestors(&path).map(String::from));
            match bound.field.control {
                Control::Group { .. } | Control::List { .. } | Control::OneOf { .. } => parents.insert(path),
                _ => controlled.insert(path),
            };
        }
        let mut unshown = Vec::new();
        for (path, value) in
            pointer::leaves(&self.document, &|path| parents.contains(path) && !controlled.contains(path))
        {
            let is_empty_parent = parents.contains(&path) && is_blank(value);
            if !controlled.contains(&path) && !is_empty_parent && !is_default(&self.document, &path) {
                unshown.push(UnshownField {
                    field: pointer::field_name(&self.document, &path),
                    value: shown(value),
                });
            }
        }
        unshown
    }
}

enum ShapeError {
    EmptyItem,
    WrongType { expected: &'static str },
}

/// The fields whose shape is not what their controls expect, such as an empty item or a word in place of a list.
pub fn shape_errors(workload: &Value) -> Vec<(String, Problem)> {
    let mut errors = Vec::new();
    for bound in Form::new(workload.clone(), Purpose::Create).bound_fields() {
        let Some((path, error)) = shape_error(&bound, workload) else { continue };
        let field = pointer::field_name(workload, &path);
        let problem = match error {
            ShapeError::EmptyItem => Problem::EmptyItem { field: field.clone() },
            ShapeError::WrongType { expected } => {
                Problem::WrongType { field: field.clone(), expected: expected.into() }
            }
        };
        if errors.iter().all(|(known, _)| *known != field) {
            errors.push((field, problem));
        }
    }
    errors
}

/// The error comes with the pointer to the value that has the wrong shape.
fn shape_error(bound: &BoundField, document: &Value) -> Option<(String, ShapeError)> {
    let path = bound.pointer();
    for parent in ancestors(&path).filter(|parent| parent.len() > bound.scope.len()) {
        if !matches!(pointer::get(document, parent), Value::Null | Value::Object(_)) {
            return Some((parent.into(), ShapeError::WrongType { expected: "map" }));
        }
    }
    let value = bound.value(document);
    let (fits, expected) = match &bound.field.control {
        Control::List { .. } => {
            if let Some(index) = items(value).position(Value::is_null) {
                return Some((format!("{path}/{index}"), ShapeError::EmptyItem));
            }
            (value.is_array(), "list")
        }
        Control::Group { .. } | Control::OneOf { .. } | Control::Pairs { .. } => (value.is_object(), "map"),
        Control::Flag(Value::Bool(_)) => (value.is_boolean(), "boolean"),
        _ => (!value.is_object() && !value.is_array(), "other"),
    };
    if fits || value.is_null() { None } else { Some((path, ShapeError::WrongType { expected })) }
}

/// The pointers to the values around this one, outermost first.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}
