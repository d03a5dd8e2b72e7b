//! Keeps the draft in the browser, so that it outlives the page.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::draft::Stored;

use super::document::Document;
use crate::{browser, i18n::t, ui::debounce::after_pause};

const PAUSE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy)]
pub struct Keeper {
    key: StoredValue<String>,
    /// A text that needs no keeping: the one that the page started from, or one that has been applied.
    safe_text: StoredValue<String>,
    /// The Secrets that an earlier page had to leave out. The next one must warn of them too.
    missing: StoredValue<Vec<String>>,
}

impl Keeper {
    pub fn new(cluster: &str, key: &str, first_text: String) -> Self {
        Self {
            key: StoredValue::new(format!("{cluster}/{key}")),
            safe_text: StoredValue::new(first_text),
            missing: StoredValue::default(),
        }
    }

    pub fn recall(self) -> Option<Stored> {
        Stored::read(&browser::recall_draft(&self.key.read_value())?)
            .inspect(|stored| self.missing.set_value(stored.left_out.clone()))
    }

    /// Stores each edit. Leaving the page asks first only if something could not be stored.
    pub fn follow(self, document: Document) {
        after_pause(PAUSE, move || document.track(), move || _ = self.store(document));
        browser::ask_before_leaving(&t!("editor-leave"), move || !self.store(document));
        on_cleanup(move || _ = self.store(document));
    }

    pub fn has_work(self, document: Document) -> bool {
        document.text() != *self.safe_text.read_value()
    }

    /// Drops the stored draft, and keeps nothing more until the next edit.
    pub fn release(self, document: Document) {
        self.safe_text.set_value(document.text());
        self.store(document);
    }

    /// Returns whether all of the work is safe.
    fn store(self, document: Document) -> bool {
        let text = Some(document.text()).filter(|text| *text != *self.safe_text.read_value());
        let mut stored = text.map(|text| {
            Stored::new(&text, document.default_namespace.get_untracked(), document.edit.get_value())
        });
        let is_whole = stored.as_ref().is_none_or(|stored| stored.left_out.is_empty());
        if let Some(Stored { left_out, .. }) = &mut stored {
            left_out.retain(|name| !self.missing.read_value().contains(name));
            left_out.extend(self.missing.get_value());
        }
        browser::store_draft(&self.key.read_value(), stored.as_ref().map(Stored::write)) && is_whole
    }
}
