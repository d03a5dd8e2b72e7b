//! The parts of a document that the form has no control for, or could not show.

use std::collections::HashSet;

use serde_json::Value;

use super::{BoundField, Control, Form, bound_field::is_blank, shown};
use crate::{api::Problem, document::pointer};

/// A field that is kept as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct UnshownField {
    pub field: String,
    /// A scalar's text, or JSON.
    pub value: String,
}

impl Form {
    pub fn kept(&self) -> Vec<UnshownField> {
        let (mut controlled, mut entered) =
            (HashSet::from(["/apiVersion".into(), "/kind".into()]), HashSet::new());
        for slot in self.slots() {
            let at = slot.pointer();
            entered.extend(at.match_indices('/').map(|(end, _)| at[..end].to_owned()));
            match slot.field.control {
                Control::Group { .. } | Control::List { .. } | Control::OneOf { .. } => entered.insert(at),
                _ => controlled.insert(at),
            };
        }
        let leaves = pointer::leaves(&self.document, &|at| entered.contains(at) && !controlled.contains(at));
        let is_kept = |(at, value): &(String, &Value)| {
            !(controlled.contains(at) || entered.contains(at) && is_blank(value))
        };
        let kept = |(at, value): (String, _)| UnshownField {
            field: pointer::field_name(&self.document, &at),
            value: shown(value),
        };
        leaves.into_iter().filter(is_kept).map(kept).collect()
    }
}

/// The fields whose shape is not what their controls expect, such as an empty item or a word in place of a list.
pub fn shape_errors(workload: &Value) -> Vec<(String, Problem)> {
    let mut found = Vec::new();
    for slot in Form::of_workload(workload.clone(), false).slots() {
        if let Some((at, expected)) = shape_error(&slot, workload) {
            let field = pointer::field_name(workload, &at);
            let problem = match expected {
                None => Problem::EmptyItem { field: field.clone() },
                Some(expected) => Problem::WrongType { field: field.clone(), expected: expected.into() },
            };
            if found.iter().all(|(known, _)| *known != field) {
                found.push((field, problem));
            }
        }
    }
    found
}

/// Where it is, and the shape that was expected there. An empty item comes without one.
fn shape_error(slot: &BoundField, document: &Value) -> Option<(String, Option<&'static str>)> {
    let (at, value) = (slot.pointer(), slot.value(document));
    let on_the_way =
        at.match_indices('/').map(|(end, _)| &at[..end]).filter(|parent| parent.len() > slot.scope.len());
    if let Some(parent) = on_the_way
        .into_iter()
        .find(|parent| !matches!(pointer::get(document, parent), Value::Null | Value::Object(_)))
    {
        return Some((parent.into(), Some("map")));
    }
    let (fits, expected) = match &slot.field.control {
        Control::List { .. } => {
            match value.as_array().and_then(|items| items.iter().position(Value::is_null)) {
                Some(index) => return Some((format!("{at}/{index}"), None)),
                None => (value.is_array(), "list"),
            }
        }
        Control::Group { .. } | Control::OneOf { .. } | Control::Pairs { .. } => (value.is_object(), "map"),
        Control::Flag(Value::Bool(_)) => (value.is_boolean(), "boolean"),
        _ => (!value.is_object() && !value.is_array(), "other"),
    };
    (!fits && !value.is_null()).then_some((at, Some(expected)))
}
