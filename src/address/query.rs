//! Filters, sort, page and tab live in the URL, so that any screen can be linked to.

use leptos::prelude::*;
use leptos_router::{NavigateOptions, hooks, params::ParamsMap};
use serde::de::DeserializeOwned;

use crate::paths::with_query;

#[derive(Clone, Copy)]
pub struct UrlState {
    path: Memo<String>,
    query: Memo<ParamsMap>,
    navigate: Callback<(String, NavigateOptions)>,
}

pub fn use_url() -> UrlState {
    let location = hooks::use_location();
    let navigate = hooks::use_navigate();
    // Addresses include the base path already, so the router must not resolve them.
    let navigate = Callback::new(move |(address, options): (String, _)| {
        navigate(&address, NavigateOptions { resolve: false, ..options })
    });
    UrlState { path: location.pathname, query: location.query, navigate }
}

impl UrlState {
    pub fn get(self, key: &str) -> Option<String> {
        self.query.with(|query| query.get(key)).filter(|value| !value.is_empty())
    }

    pub fn text(self, key: &str) -> String {
        self.get(key).unwrap_or_default()
    }

    /// Reads an enum by its serialized name.
    pub fn choice<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        serde_json::from_value(self.get(key)?.into()).ok()
    }

    pub fn page(self) -> usize {
        self.text("page").parse().unwrap_or(1)
    }

    /// Returns the current address with some values changed, and without its page number. An empty value removes its
    /// key.
    pub fn with(self, changes: &[(&str, &str)]) -> String {
        let current: Vec<_> = self.query.get().into_iter().collect();
        let is_kept = |key: &str| key != "page" && changes.iter().all(|(changed, _)| *changed != key);
        let kept =
            current.iter().map(|(key, value)| (key.as_ref(), value.as_str())).filter(|(key, _)| is_kept(key));
        with_query(self.path.get(), kept.chain(changes.iter().copied()))
    }

    /// Changes values without adding to the browser's history.
    pub fn set(self, changes: &[(&str, &str)]) {
        let options = NavigateOptions { replace: true, scroll: false, ..NavigateOptions::default() };
        self.navigate.run((untrack(|| self.with(changes)), options));
    }

    /// Opens a tab of this page, without the filters of the tab that was open.
    pub fn open_tab(self, tab: &str) {
        if untrack(|| self.text("tab")) != tab {
            self.go(with_query(self.path.get_untracked(), [("tab", tab)].into_iter()));
        }
    }

    pub fn go(self, address: String) {
        self.navigate.try_run((address, NavigateOptions::default()));
    }
}
