//! Keeps the draft in the browser, so that it outlives the page.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::editor::draft::Stored;

use super::document::Document;
use crate::{browser, i18n::t, ui::debounce::debounce};

const DEBOUNCE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy)]
pub struct Autosave {
    key: StoredValue<String>,
    /// A text that need not be stored: the one that the page started from, or one that has been applied.
    baseline_text: StoredValue<String>,
    /// The Secrets that were left out when the restored draft was stored. The next restore must warn of them too.
    omitted_secrets: StoredValue<Vec<String>>,
}

impl Autosave {
    pub fn new(cluster: &str, key: &str, first_text: String) -> Self {
        Self {
            key: StoredValue::new(format!("{cluster}/{key}")),
            baseline_text: StoredValue::new(first_text),
            omitted_secrets: StoredValue::default(),
        }
    }

    pub fn restore(self) -> Option<Stored> {
        let stored = Stored::read(&browser::recall_draft(&self.key.read_value())?)?;
        self.omitted_secrets.set_value(stored.left_out.clone());
        Some(stored)
    }

    /// Stores each edit. Leaving the page asks first only if something could not be stored.
    pub fn start(self, document: Document) {
        debounce(DEBOUNCE, move || document.track(), move || _ = self.store(document));
        browser::ask_before_leaving(&t!("editor-leave"), move || !self.store(document));
        on_cleanup(move || _ = self.store(document));
    }

    pub fn has_changes(self, document: Document) -> bool {
        document.text() != *self.baseline_text.read_value() || document.has_repeated_rows()
    }

    /// Removes the stored draft, and stores nothing more until the next edit.
    pub fn discard(self, document: Document) {
        self.baseline_text.set_value(document.text());
        self.store(document);
    }

    /// Returns whether everything was stored. Secrets and rows with a repeated key never are.
    fn store(self, document: Document) -> bool {
        let text = Some(document.text()).filter(|text| *text != *self.baseline_text.read_value());
        let mut stored = text.map(|text| {
            Stored::new(&text, document.default_namespace.get_untracked(), document.edit.get_value())
        });
        let is_complete =
            stored.as_ref().is_none_or(|stored| stored.left_out.is_empty()) && !document.has_repeated_rows();
        if let Some(Stored { left_out, .. }) = &mut stored {
            left_out.retain(|name| !self.omitted_secrets.read_value().contains(name));
            left_out.extend(self.omitted_secrets.get_value());
        }
        browser::store_draft(&self.key.read_value(), stored.as_ref().map(Stored::write)) && is_complete
    }
}
