use leptos::prelude::*;

use crate::{i18n::t, routes::use_url};

/// The tab that the URL names, and links to the overview and to `others`, which are keys with their labels.
pub fn tabs(
    address: String,
    others: Vec<(&'static str, String)>,
) -> (Memo<Option<&'static str>>, impl IntoView) {
    let (url, keys) = (use_url(), Vec::from_iter(others.iter().map(|(key, _)| *key)));
    let tab = Memo::new(move |_| keys.iter().copied().find(|key| url.text("tab") == *key));
    let link = |(key, label): (Option<&'static str>, String)| {
        let href = key.map_or(address.clone(), |key| format!("{address}?tab={key}"));
        view! { <a href=href aria-current=move || (tab.get() == key).then_some("page")>{label}</a> }
    };
    let all = [(None, t!("tab-overview"))]
        .into_iter()
        .chain(others.into_iter().map(|(key, label)| (Some(key), label)));
    (tab, view! { <nav class="tabs" aria-label=t!("tabs")>{all.map(link).collect_view()}</nav> })
}
