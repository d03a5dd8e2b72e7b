//! The terms and values of a `facts` list.

use leptos::prelude::*;
use rollcall_model::api::Labels;

use super::text::breakable;
use crate::i18n::t;

pub fn fact(term: String, value: impl IntoView + 'static) -> AnyView {
    view! {
        <dt>{term}</dt>
        <dd>{value.into_any()}</dd>
    }
    .into_any()
}

pub fn chips(texts: Vec<String>) -> AnyView {
    if texts.is_empty() {
        return view! { <span class="text-muted">{t!("none")}</span> }.into_any();
    }
    texts
        .into_iter()
        .map(|text| view! { <span class="chip">{breakable(&text)}</span> })
        .collect_view()
        .into_any()
}

pub fn pairs(labels: &Labels) -> Vec<String> {
    labels.iter().map(|(key, value)| format!("{key}={value}")).collect()
}
