//! The state of one open form: its document, and the errors that are shown at its controls.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::form::{Action, Flaw, Form, Note, Remark, Slot};
use serde_json::Value;

use super::{field, watchers::Watchers};
use crate::{browser, ui::debounce::paused_memo};

const PAUSE: Duration = Duration::from_millis(150);

/// One open form.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub form: RwSignal<Form>,
    /// Where pickers look.
    pub namespace: Signal<String>,
    pub(super) extras: Callback<(Sheet, Slot), Option<AnyView>>,
    pub notes: Memo<Vec<Note>>,
    /// The API server's verdicts, each for as long as its control holds the value that it was about.
    verdicts: RwSignal<Vec<(Note, Value)>>,
    /// Controls that hold something that the document cannot.
    held: RwSignal<Vec<Slot>>,
    /// Nothing is called missing until the user has tried to go on.
    attempted: RwSignal<bool>,
    watchers: Watchers,
}

impl Sheet {
    /// `accepted` is the document as the cluster has it, or null.
    pub fn new(form: RwSignal<Form>, accepted: Value, namespace: Signal<String>) -> Self {
        let (verdicts, attempted) = (RwSignal::new(Vec::<(Note, Value)>::new()), RwSignal::new(false));
        let held = RwSignal::new(Vec::new());
        // Checking walks the whole form, so it waits for a pause in typing, or for the user to go on.
        let notes = paused_memo(
            PAUSE,
            move || form.track(),
            move || {
                let form = form.read_untracked();
                let mut notes = form.notes(&accepted);
                notes.retain(|note| attempted.get() || !matches!(note.remark, Remark::Flaw(Flaw::Required)));
                let standing = verdicts
                    .get()
                    .into_iter()
                    .filter(|(note, value)| note.slot.value(&form.document) == value);
                notes.extend(standing.map(|(note, _)| note));
                notes.extend(
                    held.get().into_iter().map(|slot| Note { slot, remark: Remark::Flaw(Flaw::BadRow) }),
                );
                notes
            },
        );
        Self {
            form,
            namespace,
            extras: Callback::new(|_| None),
            notes,
            verdicts,
            held,
            attempted,
            watchers: Watchers::new(form),
        }
    }

    /// `extras` gives what the page adds under a control.
    pub fn with_extras(self, extras: Callback<(Sheet, Slot), Option<AnyView>>) -> Self {
        Self { extras, ..self }
    }

    pub fn page(self, page: usize) -> impl IntoView {
        self.form
            .read_untracked()
            .pages()
            .into_iter()
            .nth(page)
            .map(|slot| field::bare(self, slot, String::new()))
    }

    pub fn edit(self, slot: &Slot, action: Action) {
        self.form.write().edit(slot, action);
    }

    /// The first page with a flaw, if there is one. The focus goes to it.
    pub fn first_flawed_page(self) -> Option<usize> {
        self.attempted.set(true);
        self.verdicts.set(Vec::new());
        self.first_error()
    }

    /// Shows the API server's verdicts at their controls, and returns the page of the first.
    pub fn show_verdicts(self, notes: Vec<Note>) -> Option<usize> {
        let with_value = |note: Note| {
            let value = note.slot.value(&self.form.read_untracked().document).clone();
            (note, value)
        };
        self.verdicts.set(notes.into_iter().map(with_value).collect());
        self.first_error()
    }

    /// Counts a control as flawed, for as long as the calling effect's run lasts.
    pub(super) fn hold(self, slot: Slot) {
        self.held.write().push(slot.clone());
        on_cleanup(move || _ = self.held.try_update(|held| held.retain(|other| *other != slot)));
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

    /// A part of the document, which tells its readers only when it changes.
    pub(super) fn watch<T: PartialEq + Send + Sync + 'static>(
        self,
        slot: &Slot,
        part: fn(&Slot, &Value) -> T,
    ) -> Memo<T> {
        let (slot, changed) = (slot.clone(), self.watchers.add(slot.pointer()));
        Memo::new(move |_| {
            changed.track();
            part(&slot, &self.form.read_untracked().document)
        })
    }
}
