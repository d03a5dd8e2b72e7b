//! The state of one open form: its document, and the errors that are shown at its controls.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::editor::form::{Action, BoundField, FieldMessage, Form, InputError, Note};
use serde_json::Value;

use super::{field, watchers::Watchers};
use crate::{browser, ui::debounce::debounced_memo};

const DEBOUNCE: Duration = Duration::from_millis(150);

/// One open form.
#[derive(Clone, Copy)]
pub struct FormState {
    pub form: RwSignal<Form>,
    /// The namespace in which pickers look for suggestions.
    pub namespace: Signal<String>,
    pub(super) shortcuts: Callback<(FormState, BoundField), Option<AnyView>>,
    pub notes: Memo<Vec<Note>>,
    /// The API server's errors about the document as it is.
    server_errors: RwSignal<Vec<Note>>,
    /// A required field is not reported as missing until the user has tried to submit the form.
    was_submitted: RwSignal<bool>,
    watchers: Watchers,
}

impl FormState {
    /// `accepted` is the document as the cluster has it, or null.
    pub fn new(form: RwSignal<Form>, accepted: Value, namespace: Signal<String>) -> Self {
        let server_errors = RwSignal::new(Vec::new());
        let was_submitted = RwSignal::new(false);
        // Checking walks the whole form, so it waits for a pause in typing, or for the user to go on.
        let notes = debounced_memo(
            DEBOUNCE,
            move || form.track(),
            move || {
                let form = form.read_untracked();
                let mut notes = form.notes(&accepted);
                notes.retain(|note| {
                    was_submitted.get() || !matches!(note.remark, FieldMessage::Flaw(InputError::Required))
                });
                notes.extend(server_errors.get());
                notes
            },
        );
        Self {
            form,
            namespace,
            shortcuts: Callback::new(|_| None),
            notes,
            server_errors,
            was_submitted,
            watchers: Watchers::new(form),
        }
    }

    /// `shortcuts` returns what the page adds under a control.
    pub fn with_shortcuts(self, shortcuts: Callback<(FormState, BoundField), Option<AnyView>>) -> Self {
        Self { shortcuts, ..self }
    }

    pub fn page(self, page: usize) -> impl IntoView {
        self.form
            .read_untracked()
            .pages()
            .into_iter()
            .nth(page)
            .map(|bound| field::unlabelled_field(self, bound, String::new()))
    }

    pub fn edit(self, bound: &BoundField, action: Action) {
        self.form.write().edit(bound, action);
    }

    /// Validates the whole form, focuses the first invalid control, and returns its page.
    pub fn first_invalid_page(self) -> Option<usize> {
        self.was_submitted.set(true);
        self.server_errors.set(Vec::new());
        self.first_error()
    }

    /// Shows the API server's errors at their controls, and returns the page of the first.
    pub fn show_server_errors(self, notes: Vec<Note>) -> Option<usize> {
        self.server_errors.set(notes);
        self.first_error()
    }

    /// Call this when the document changes. The fix for an error may be in any field, and not only in its own.
    pub fn forget_server_errors(self) {
        self.server_errors.set(Vec::new());
    }

    fn first_error(self) -> Option<usize> {
        let page = self
            .notes
            .read_untracked()
            .iter()
            .filter(|note| note.is_error())
            .map(|note| note.slot.page)
            .min()?;
        browser::focus_within("[data-flawed] > .field-body");
        Some(page)
    }

    /// Follows one part of the document, and notifies its readers only when that part changes.
    pub(super) fn watch<T: PartialEq + Send + Sync + 'static>(
        self,
        bound: &BoundField,
        part: fn(&BoundField, &Value) -> T,
    ) -> Memo<T> {
        let changed = self.watchers.add(bound.pointer());
        let bound = bound.clone();
        Memo::new(move |_| {
            changed.track();
            part(&bound, &self.form.read_untracked().document)
        })
    }
}
