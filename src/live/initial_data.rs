//! The data that a page was rendered from. It travels in the page, so that the browser hydrates the same thing.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use rollcall_model::view::Topic;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const SEED_ELEMENT: &str = "seed";

#[derive(Clone, Default)]
pub struct Seed(Arc<Mutex<Contents>>);

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    now: i64,
    has_deferred: bool,
    /// By topic.
    views: BTreeMap<String, Value>,
}

impl Seed {
    #[cfg(feature = "hydrate")]
    pub fn from_document() -> Self {
        let text = leptos::prelude::document()
            .get_element_by_id(SEED_ELEMENT)
            .and_then(|element| element.text_content());
        Self(Arc::new(Mutex::new(text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())))
    }

    /// The server's clock when the page was rendered.
    pub fn now(&self) -> i64 {
        self.contents().now
    }

    pub fn has_deferred(&self) -> bool {
        self.contents().has_deferred
    }

    pub fn note_deferred(&self) {
        self.contents().has_deferred = true;
    }

    pub(super) fn view(&self, cluster: &str, topic: &Topic) -> Option<Value> {
        let (key, views) = (serde_json::to_string(&(cluster, topic)).ok()?, &mut self.contents().views);
        #[cfg(feature = "ssr")]
        if let (false, Some(backend)) = (views.contains_key(&key), super::backend::current()) {
            views.insert(key.clone(), backend.answer(cluster, topic));
        }
        views.get(&key).cloned()
    }

    pub(super) fn clear(&self) {
        self.contents().views.clear();
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(feature = "ssr")]
impl Seed {
    pub fn at(now: i64) -> Self {
        Self(Arc::new(Mutex::new(Contents { now, ..Contents::default() })))
    }

    /// JSON that is safe inside a script element.
    pub fn to_script(&self) -> String {
        serde_json::json!(*self.contents()).to_string().replace('<', "\\u003c")
    }
}
