//! Notifies only the controls that an edit affects. A long form has thousands, and updating them all is slow.

use std::collections::BTreeMap;

use leptos::prelude::*;
use rollcall_model::{document::pointer, editor::form::Form};
use serde_json::Value;

/// The trigger of each watcher and the JSON pointer that it watches, keyed by a serial number.
#[derive(Clone, Copy)]
pub struct Watchers(StoredValue<BTreeMap<usize, (String, ArcTrigger)>>);

impl Watchers {
    pub fn new(form: RwSignal<Form>) -> Self {
        let watchers = Self(StoredValue::default());
        Effect::new(move |last: Option<Value>| {
            let document = form.read().document.clone();
            if let Some(at) = pointer::of_difference(&last.unwrap_or_default(), &document) {
                let all = watchers.0.read_value();
                let related = all.values().filter(|(watched, _)| {
                    pointer::is_within(watched, &at) || pointer::is_within(&at, watched)
                });
                for (_, trigger) in related {
                    trigger.notify();
                }
            }
            document
        });
        watchers
    }

    /// Adds a watcher of the pointer `at`. The watcher is removed when the calling component is dropped.
    pub fn add(self, at: String) -> ArcTrigger {
        let trigger = ArcTrigger::new();
        let mut all = self.0.write_value();
        let number = all.last_key_value().map_or(0, |(last, _)| last + 1);
        all.insert(number, (at, trigger.clone()));
        on_cleanup(move || _ = self.0.try_update_value(|all| all.remove(&number)));
        trigger
    }
}
