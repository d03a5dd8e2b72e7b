//! Tells just the controls that an edit bears on. A long form has thousands, and waking them all is slow.

use std::collections::BTreeMap;

use leptos::prelude::*;
use rollcall_model::{document::pointer, form::Form};
use serde_json::Value;

/// Each with the place that it watches, by a number of its own.
#[derive(Clone, Copy)]
pub struct Watchers(StoredValue<BTreeMap<usize, (String, ArcTrigger)>>);

impl Watchers {
    pub fn new(form: RwSignal<Form>) -> Self {
        let watchers = Self(StoredValue::default());
        Effect::new(move |last: Option<Value>| {
            let document = form.read().document.clone();
            if let Some(at) = pointer::of_difference(&last.unwrap_or_default(), &document) {
                let all = watchers.0.read_value();
                let related = all
                    .values()
                    .filter(|(own, _)| pointer::is_within(own, &at) || pointer::is_within(&at, own));
                related.for_each(|(_, trigger)| trigger.notify());
            }
            document
        });
        watchers
    }

    /// It is dropped with the calling component.
    pub fn add(self, at: String) -> ArcTrigger {
        let (trigger, mut all) = (ArcTrigger::new(), self.0.write_value());
        let number = all.last_key_value().map_or(0, |(last, _)| last + 1);
        all.insert(number, (at, trigger.clone()));
        on_cleanup(move || _ = self.0.try_update_value(|all| all.remove(&number)));
        trigger
    }
}
