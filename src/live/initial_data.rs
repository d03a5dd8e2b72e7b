//! The data that a page was rendered from. It travels in the page, so that the browser hydrates the same thing.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use rollcall_model::view::Topic;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const INITIAL_DATA_ELEMENT: &str = "seed";

#[derive(Clone, Default)]
pub struct InitialData(Arc<Mutex<Contents>>);

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    now: i64,
    #[serde(rename = "has_deferred")]
    has_lazy_view: bool,
    /// The answers, keyed by the JSON of their cluster and topic.
    views: BTreeMap<String, Value>,
}

impl InitialData {
    #[cfg(feature = "hydrate")]
    pub fn from_document() -> Self {
        let text = leptos::prelude::document()
            .get_element_by_id(INITIAL_DATA_ELEMENT)
            .and_then(|element| element.text_content());
        Self(Arc::new(Mutex::new(text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())))
    }

    /// The server's clock when the page was rendered.
    pub fn now(&self) -> i64 {
        self.contents().now
    }

    pub fn has_lazy_view(&self) -> bool {
        self.contents().has_lazy_view
    }

    pub fn note_lazy_view(&self) {
        self.contents().has_lazy_view = true;
    }

    /// On the server this computes the answer and keeps it for the page. In the browser it only looks it up.
    pub(super) fn view(&self, cluster: &str, topic: &Topic) -> Option<Value> {
        let key = serde_json::to_string(&(cluster, topic)).ok()?;
        let views = &mut self.contents().views;
        #[cfg(feature = "ssr")]
        if !views.contains_key(&key)
            && let Some(backend) = super::backend::current()
        {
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
impl InitialData {
    pub fn at(now: i64) -> Self {
        Self(Arc::new(Mutex::new(Contents { now, ..Contents::default() })))
    }

    /// Returns JSON that is safe inside a script element.
    pub fn to_script(&self) -> String {
        serde_json::json!(*self.contents()).to_string().replace('<', "\\u003c")
    }
}
