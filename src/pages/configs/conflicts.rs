//! What somebody else has done to a key that the user is editing.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    api::{Bytes, ObjectId},
    change::config::Text,
    editor::config_keys::Conflict,
};

use super::keys::read_contents;
use crate::{
    address::use_cluster,
    i18n::{describe, t},
    live::request::fetch,
    ui::button::text_button,
};

pub fn conflict_card(id: ObjectId, Conflict { key, theirs }: Conflict) -> impl IntoView {
    let heading = match theirs {
        Some(_) => t!("their-value", key = &key),
        None => t!("their-removal", key = &key),
    };
    let label = t!("conflict-in", key = &key);
    let value = theirs.map(|entry| match entry.value {
        Some(value) => plain_value(&value),
        None => secret_value(id, key).into_any(),
    });
    view! {
        <section class="card border-warn" aria-label=label>
            <div class="card-heading last:border-0">
                <h2 class="text-warn wrap-anywhere">{heading}</h2>
            </div>
            {value}
        </section>
    }
}

fn plain_value(value: &Bytes) -> AnyView {
    match Text::of(value) {
        Some(Text { lines, .. }) => view! {
            <pre class="max-h-80 overflow-auto px-4 py-3 font-mono text-xs leading-5" tabindex="0">
                {lines}
            </pre>
        }
        .into_any(),
        None => note(t!("their-value-not-text")),
    }
}

fn note(text: String) -> AnyView {
    view! { <p class="px-4 py-3 text-muted">{text}</p> }.into_any()
}

/// A Secret's value is read only when the user asks for it.
fn secret_value(id: ObjectId, key: String) -> impl IntoView {
    let cluster = use_cluster();
    let is_revealed = RwSignal::new(false);
    let wanted = key.clone();
    let contents = fetch(Duration::ZERO, move || {
        is_revealed.get().then(|| read_contents(cluster.clone(), id.clone(), Some(wanted.clone())))
    });
    let value = move || match contents.get() {
        _ if !is_revealed.get() => note("••••••".into()),
        Ok(contents) => {
            let theirs = contents.entries.into_iter().find(|entry| entry.key == key);
            theirs.and_then(|entry| entry.value).map(|value| plain_value(&value)).into_any()
        }
        Err(problem) => note(describe("problem", &problem)),
    };
    let toggle = move || {
        let label = if is_revealed.get() { t!("hide") } else { t!("reveal") };
        text_button(label, move || is_revealed.update(|is_revealed| *is_revealed = !*is_revealed))
    };
    view! {
        <div class="flex items-center justify-between gap-3 pr-4">
            <div class="min-w-0">{value}</div>
            {toggle}
        </div>
    }
}
