//! A page's tabs. The open one is named in the URL.

use leptos::prelude::*;

use crate::{address::use_url, i18n::t};

/// Returns the key of the open tab, which is `None` for the overview, and the row of links. `others` holds the key
/// and the label of each tab after the overview.
pub fn tabs(
    address: String,
    others: Vec<(&'static str, String)>,
) -> (Memo<Option<&'static str>>, impl IntoView) {
    let url = use_url();
    let keys = Vec::from_iter(others.iter().map(|(key, _)| *key));
    let tab = Memo::new(move |_| keys.iter().copied().find(|key| url.text("tab") == *key));
    let link = |(key, label): (Option<&'static str>, String)| {
        let href = key.map_or(address.clone(), |key| format!("{address}?tab={key}"));
        view! {
            <a href=href aria-current=move || (tab.get() == key).then_some("page")>
                {label}
            </a>
        }
    };
    let all = [(None, t!("tab-overview"))]
        .into_iter()
        .chain(others.into_iter().map(|(key, label)| (Some(key), label)));
    (
        tab,
        view! {
            <nav class="tabs" aria-label=t!("tabs")>
                {all.map(link).collect_view()}
            </nav>
        },
    )
}
