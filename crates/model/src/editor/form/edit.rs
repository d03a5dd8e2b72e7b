//! What using a control does to the document.

use serde_json::{Map, Value};

use super::{BoundField, Control, Form, Input, Offers, bound_field::is_blank};
use crate::{api::paths::POD_SPEC, document::pointer};

const NAME: &str = "/metadata/name";

const SELECTOR: &str = "/spec/selector/matchLabels";

#[derive(Clone, Debug)]
pub enum Action {
    /// The text of an input, or the value of a choice.
    Type(String),
    Toggle(bool),
    Pairs(Map<String, Value>),
    /// Adds this item to a list, or else a blank one.
    Add(Option<Value>),
    Remove(usize),
    Swap(usize, usize),
    Choose(Option<usize>),
}

impl Form {
    pub fn is_locked(&self, bound: &BoundField) -> bool {
        self.is_update && bound.field.locked
    }

    pub fn edit(&mut self, bound: &BoundField, mut action: Action) {
        if self.is_locked(bound) {
            return;
        }
        if let Action::Pairs(pairs) = &mut action {
            // Emptying a value that differs between objects takes the edit back.
            for (key, value) in pairs {
                let was_mixed = bound.value(&self.original).get(key) == Some(&Value::Null);
                if was_mixed && *value == "" {
                    *value = Value::Null;
                }
            }
        }
        let Some(value) = value_after(&bound.field.control, bound.value(&self.document), action.clone())
        else {
            return;
        };
        self.unwritten.follow(bound, &action);
        // An empty item of a list is still an item.
        let is_list_item = bound.field.path.is_empty();
        let keeps_blank = is_list_item || bound.field.required && value.is_string();
        if bound.pointer() == NAME {
            rename(&mut self.document, value, &name_labels(&self.original));
        } else if keeps_blank || !is_blank(&value) {
            pointer::set(&mut self.document, &bound.pointer(), value);
        } else {
            self.clear(bound);
        }
        // The API server copies this field to a deprecated one, and would restore it from there once cleared.
        if bound.pointer() == format!("{POD_SPEC}/serviceAccountName") {
            let deprecated = format!("{POD_SPEC}/serviceAccount");
            let name = bound.value(&self.document).clone();
            if self.original.pointer(&deprecated).is_some() && !is_blank(&name) {
                pointer::set(&mut self.document, &deprecated, name);
            } else {
                pointer::remove(&mut self.document, &deprecated);
            }
        }
    }

    /// Types the first of the values that a field offers.
    pub fn take_suggestion(&mut self, bound: &BoundField) {
        if let Control::Text(Input { offers: Offers::Fixed([first, ..]), .. }) = bound.field.control {
            self.edit(bound, Action::Type((*first).into()));
        }
    }

    /// Removes a field, and the maps on its path that this leaves empty. What was blank from the start stays as
    /// it was, since `privileged: false` or `securityContext: {}` turning into nothing would start a rollout.
    fn clear(&mut self, bound: &BoundField) {
        let mut path = bound.pointer();
        while path.len() > bound.scope.len() {
            if let Some(blank) = self.original.pointer(&path).filter(|value| is_blank(value)) {
                pointer::set(&mut self.document, &path, blank.clone());
                return;
            }
            pointer::remove(&mut self.document, &path);
            path.truncate(path.rfind('/').unwrap_or(0));
            if !is_blank(pointer::get(&self.document, &path)) {
                return;
            }
        }
    }
}

/// Returns `None` for an action that does not fit the control.
fn value_after(control: &Control, value: &Value, action: Action) -> Option<Value> {
    let mut items = value.as_array().cloned().unwrap_or_default();
    let mut fields = value.as_object().cloned().unwrap_or_default();
    match (control, action) {
        (Control::Text(input), Action::Type(typed)) => return Some(input.format.read(&typed)),
        (Control::Choice(_), Action::Type(chosen)) => return Some(chosen.into()),
        (Control::Flag(on), Action::Toggle(is_on)) => {
            return Some(if is_on { on.clone() } else { Value::Null });
        }
        (Control::OneOf { .. }, Action::Choose(None)) => return Some(Value::Null),
        (Control::OneOf { variants, shared, .. }, Action::Choose(Some(index))) => {
            fields.retain(|key, _| shared.contains(&key.as_str()));
            fields.extend(variants.get(index)?.1.as_object()?.clone());
            return Some(fields.into());
        }
        (Control::Pairs { except, .. }, Action::Pairs(pairs)) => {
            fields.retain(|key, _| except.contains(&key.as_str()));
            fields.extend(pairs);
            return Some(fields.into());
        }
        (Control::List { blank, .. }, Action::Add(item)) => items.push(item.unwrap_or_else(|| blank.clone())),
        (Control::List { .. }, Action::Remove(index)) if index < items.len() => _ = items.remove(index),
        (Control::List { .. }, Action::Swap(one, other)) if one.max(other) < items.len() => {
            items.swap(one, other)
        }
        _ => return None,
    }
    Some(items.into())
}

/// The keys of the selector's labels that spell the workload's name.
pub fn name_labels(workload: &Value) -> Vec<String> {
    let selector = pointer::get(workload, SELECTOR).as_object().into_iter().flatten();
    selector.filter(|(_, value)| *value == pointer::get(workload, NAME)).map(|(key, _)| key.clone()).collect()
}

/// Renames a workload. The labels with these keys follow the name while they spell it, so that
/// two DaemonSets from one template share no pods.
pub fn rename(workload: &mut Value, name: Value, keys: &[String]) {
    let old = pointer::get(workload, NAME).clone();
    for labels in [SELECTOR, "/spec/template/metadata/labels", "/metadata/labels"] {
        for path in keys.iter().map(|key| pointer::child(labels, key)) {
            if workload.pointer(&path) == Some(&old) {
                pointer::set(workload, &path, name.clone());
            }
        }
    }
    pointer::set(workload, NAME, name);
}
