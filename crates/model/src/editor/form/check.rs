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
    /// One of a map's rows, which says what is wrong with it.
    BadRow,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FieldMessage {
    Flaw(InputError),
    /// From the API server.
    Problem(Problem),
    Warning(Warning),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub slot: BoundField,
    pub remark: FieldMessage,
}

impl Note {
    pub fn is_error(&self) -> bool {
        !matches!(self.remark, FieldMessage::Warning(_))
    }
}

impl Form {
    /// What the cluster has already accepted is no flaw, so that it never stands in the way of another change.
    pub fn notes(&self, accepted: &Value) -> Vec<Note> {
        let mut notes = self.notes_on(&self.document);
        if !accepted.is_null() && !notes.is_empty() {
            let known = self.notes_on(accepted);
            let is_known = |note: &Note| {
                let mut alike = known
                    .iter()
                    .filter(|old| old.slot.field.key == note.slot.field.key && old.remark == note.remark);
                alike.any(|old| old.slot.value(accepted) == note.slot.value(&self.document))
            };
            notes.retain(|note| !(note.is_error() && is_known(note)));
        }
        notes
    }

    fn notes_on(&self, document: &Value) -> Vec<Note> {
        let mut seen = HashSet::new();
        let note = |slot: BoundField| {
            let is_repeat = identity(&slot, document).is_some_and(|identity| !seen.insert(identity));
            let flaw = input_error(&slot, document).or(is_repeat.then_some(InputError::Duplicate));
            let warning = || millibytes(&slot.pointer(), slot.value(document)).map(FieldMessage::Warning);
            Some(Note { remark: flaw.map(FieldMessage::Flaw).or_else(warning)?, slot })
        };
        self.slots_in(document).into_iter().filter_map(note).collect()
    }

    /// Puts a refusal of this document at the control that caused it.
    pub fn blame(&self, finding: &Finding<Problem>) -> Option<Note> {
        let own = ObjectId::of(&self.document);
        let is_own = |object: &&String| {
            object.starts_with(&format!("{} ", own.kind)) && object.ends_with(&format!("/{}", own.name))
        };
        finding.object.as_ref().filter(is_own)?;
        let at =
            pointer::of_field(&self.document, finding.field.as_deref().filter(|field| !field.is_empty())?);
        let slots =
            self.slots().into_iter().filter(|slot| !matches!(slot.field.control, Control::Group { .. }));
        let (around, inside): (Vec<_>, Vec<_>) =
            slots.partition(|slot| pointer::is_within(&at, &slot.pointer()));
        let exact = around.iter().rfind(|slot| slot.pointer() == at && !slot.field.path.is_empty());
        // The API server often names a map, such as `resources.requests`, and quotes the value in it.
        let detail =
            if let Problem::InvalidField { detail, .. } = &finding.what { detail.as_str() } else { "" };
        let is_quoted = |slot: &&BoundField| {
            let text = shown(slot.value(&self.document));
            !text.is_empty()
                && (detail.contains(&format!("\"{text}\"")) || detail.contains(&format!(": {text}:")))
        };
        let inside: Vec<_> =
            inside.into_iter().filter(|slot| pointer::is_within(&slot.pointer(), &at)).collect();
        let slot = exact.or(inside.iter().find(is_quoted)).or(inside.first()).or(around.last())?;
        Some(Note { slot: slot.clone(), remark: FieldMessage::Problem(finding.what.clone()) })
    }
}

fn input_error(slot: &BoundField, document: &Value) -> Option<InputError> {
    let (field, value) = (slot.field, slot.value(document));
    if !(field.only_if)(pointer::get(document, &slot.scope)) {
        return Some(InputError::NotApplicable);
    }
    match &field.control {
        Control::List { .. } | Control::Pairs { .. } if field.required && is_blank(value) => {
            Some(InputError::NeedsItem)
        }
        _ if value.is_null() || value == "" => field.required.then_some(InputError::Required),
        Control::Text(input) => input.format.flaw(value),
        Control::Pairs { .. } => {
            let is_bad = |row| slot.row_flaws(&[row], 0) != [None, None];
            slot.pairs(document).into_iter().any(is_bad).then_some(InputError::BadRow)
        }
        _ => None,
    }
}

/// For a value that must be unique in a pod: the set that it is unique in, and its key there.
fn identity(slot: &BoundField, document: &Value) -> Option<(&'static str, String)> {
    if !matches!(slot.field.path.as_str(), "/name" | "/containerPort" | "/hostPort") {
        return None;
    }
    let (pointer, value) = (slot.pointer(), slot.value(document));
    let steps: Vec<_> = pointer.strip_prefix(POD_SPEC)?.split('/').skip(1).collect();
    let item = pointer::get(document, &slot.scope);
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
