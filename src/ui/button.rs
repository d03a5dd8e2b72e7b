use std::time::Duration;

use leptos::prelude::*;

use crate::{browser, i18n::t};

#[component]
pub fn CopyButton(label: String, #[prop(into)] text: Signal<String>) -> impl IntoView {
    let copied = RwSignal::new(false);
    let on_copied = move |_| {
        copied.try_set(true);
        set_timeout(move || _ = copied.try_set(false), Duration::from_secs(2));
    };
    view! {
        <button type="button" class="button" on:click=move |_| browser::copy_text(&text.get(), browser::callback(on_copied))>
            {move || if copied.get() { t!("copied") } else { label.clone() }}
        </button>
    }
}
