//! What is wrong with a form's values, and which control to say it at.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value;

use super::{BoundField, Control, Form, bound_field::is_blank, shown};
use crate::{
    api::{Finding, ObjectId, Problem, Warning, paths::POD_SPEC},
    change::advice::millibytes,
    document::pointer,
};

/// A mistake that the form sees by itself. The sentences are under `flaw-<code>`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum InputError {
    Required,
    NeedsItem,
    NotText,
    Image,
    DnsLabel,
    DnsSubdomain,
    LabelKey,
    LabelValue,
    PortName,
    Range {
        least: i64,
        most: i64,
    },
    CountOrPercent,
    Quantity,
    Duplicate,
    RepeatedKey,
    NotApplicable,
    OnlyForSidecar,
    /// `Exists` and `DoesNotExist` take no value.
    OperatorTakesNoValue,
    OnlyForNoExecute,
    OnlyForRollingUpdate,
    /// One of a map's rows is wrong. The row itself says how.
    BadRow,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FieldMessage {
    /// The form found the mistake by itself.
    Flaw(InputError),
    /// The API server refused the value.
    Problem(Problem),
    Warning(Warning),
}

/// A message, and the control to show it at.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// The control that the message is about.
    pub slot: BoundField,
    /// The error or warning.
    pub remark: FieldMessage,
}

impl Note {
    pub fn is_error(&self) -> bool {
        !matches!(self.remark, FieldMessage::Warning(_))
    }
}

impl Form {
    /// A value that the cluster has already accepted is no error, so that it never holds up another change.
    pub fn notes(&self, accepted: &Value) -> Vec<Note> {
        let mut notes = self.notes_on_changes(accepted);
        for (map, _) in self.repeated_rows() {
            let note = Note { slot: map, remark: FieldMessage::Flaw(InputError::BadRow) };
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        notes
    }

    fn notes_on_changes(&self, accepted: &Value) -> Vec<Note> {
        let mut notes = self.notes_on(&self.document);
        if accepted.is_null() || notes.is_empty() {
            return notes;
        }
        let accepted_notes = self.notes_on(accepted);
        let was_accepted = |note: &Note| {
            accepted_notes.iter().any(|old| {
                old.slot.field.key == note.slot.field.key
                    && old.remark == note.remark
                    && old.slot.value(accepted) == note.slot.value(&self.document)
            })
        };
        notes.retain(|note| !(note.is_error() && was_accepted(note)));
        notes
    }

    fn notes_on(&self, document: &Value) -> Vec<Note> {
        let mut seen = HashSet::new();
        let mut notes = Vec::new();
        for bound in self.bound_fields_in(document) {
            let is_duplicate = match unique_key(&bound, document) {
                Some(key) => !seen.insert(key),
                None => false,
            };
            let message = if let Some(error) = input_error(&bound, document) {
                FieldMessage::Flaw(error)
            } else if is_duplicate {
                FieldMessage::Flaw(InputError::Duplicate)
            } else if let Some(warning) = millibytes(&bound.pointer(), bound.value(document)) {
                FieldMessage::Warning(warning)
            } else {
                continue;
            };
            notes.push(Note { slot: bound, remark: message });
        }
        notes
    }

    /// Puts the API server's refusal of this document at the control that caused it.
    pub fn locate_error(&self, finding: &Finding<Problem>) -> Option<Note> {
        let id = ObjectId::of(&self.document);
        let object = finding.object.as_ref()?;
        if !object.starts_with(&format!("{} ", id.kind)) || !object.ends_with(&format!("/{}", id.name)) {
            return None;
        }
        let field = finding.field.as_deref().filter(|field| !field.is_empty())?;
        let error_path = pointer::of_field(&self.document, field);

        let mut around = Vec::new();
        let mut inside = Vec::new();
        for bound in self.bound_fields() {
            if matches!(bound.field.control, Control::Group { .. }) {
                continue;
            }
            if pointer::is_within(&error_path, &bound.pointer()) {
                around.push(bound);
            } else if pointer::is_within(&bound.pointer(), &error_path) {
                inside.push(bound);
            }
        }
        let exact =
            around.iter().rfind(|bound| bound.pointer() == error_path && !bound.field.path.is_empty());
        // The API server often names a map, such as `resources.requests`, and quotes the value in it.
        let quoted = inside.iter().find(|bound| quotes_value(&finding.what, bound.value(&self.document)));
        let bound = quoted.or(exact).or(inside.first()).or(around.last())?;
        Some(Note { slot: bound.clone(), remark: FieldMessage::Problem(finding.what.clone()) })
    }
}

fn quotes_value(problem: &Problem, value: &Value) -> bool {
    let Problem::InvalidField { detail, .. } = problem else { return false };
    let text = shown(value);
    !text.is_empty() && (detail.contains(&format!("\"{text}\"")) || detail.contains(&format!(": {text}:")))
}

fn input_error(bound: &BoundField, document: &Value) -> Option<InputError> {
    let field = bound.field;
    let value = bound.value(document);
    if !(field.only_if)(pointer::get(document, &bound.scope)) {
        return Some(field.otherwise.clone());
    }
    match &field.control {
        Control::List { .. } | Control::Pairs { .. } if field.required && is_blank(value) => {
            Some(InputError::NeedsItem)
        }
        _ if value.is_null() || value == "" => field.required.then_some(InputError::Required),
        Control::Text(input) => input.format.input_error(value),
        Control::Pairs { .. } => {
            let is_bad = |row| bound.row_errors(&[row], 0) != [None, None];
            bound.pairs(document).into_iter().any(is_bad).then_some(InputError::BadRow)
        }
        _ => None,
    }
}

/// For a value that must be unique in a pod, returns the set that it is unique in, and its key there.
fn unique_key(bound: &BoundField, document: &Value) -> Option<(&'static str, String)> {
    if !matches!(bound.field.path.as_str(), "/name" | "/containerPort" | "/hostPort") {
        return None;
    }
    let pointer = bound.pointer();
    let value = bound.value(document);
    let steps: Vec<_> = pointer.strip_prefix(POD_SPEC)?.split('/').skip(1).collect();
    let item = pointer::get(document, &bound.scope);
    let port = || format!("{value}/{}", item["protocol"].as_str().unwrap_or("TCP"));
    // An ordinary init container has ended before the others start.
    let runs_alongside = |list: &str, index: &str| {
        list == "containers"
            || pointer::get(document, &format!("{POD_SPEC}/{list}/{index}"))["restartPolicy"] == "Always"
    };
    match steps[..] {
        _ if is_blank(value) => None,
        ["containers" | "initContainers", _, "name"] => Some(("container", shown(value))),
        ["volumes", _, "name"] => Some(("volume", shown(value))),
        [list, index, "ports", _, field] if runs_alongside(list, index) => match field {
            "name" => Some(("port name", shown(value))),
            "containerPort" => Some(("port", port())),
            "hostPort" => Some(("host port", format!("{}{}", shown(&item["hostIP"]), port()))),
            _ => None,
        },
        _ => None,
    }
}
