use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::closure::Closure;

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

/// Saves `text` as `<name>.yaml`.
#[component]
pub fn DownloadButton(name: Signal<String>, #[prop(into)] text: Signal<String>) -> impl IntoView {
    let download = move |_| browser::download(&format!("{}.yaml", name.get()), &text.read());
    view! { <button type="button" class="button" on:click=download>{t!("download")}</button> }
}

/// A button that shows only a sign.
pub fn icon_button(
    sign: &'static str,
    label: String,
    disabled: Signal<bool>,
    on_click: impl Fn() + 'static,
) -> impl IntoView {
    view! {
        <button type="button" class="button plain" aria-label=label.clone() title=label.clone() disabled=disabled on:click=move |_| on_click()>
            {sign}
        </button>
    }
}

pub fn action(label: String, on_click: impl Fn() + 'static) -> AnyView {
    view! { <button type="button" class="button" on:click=move |_| on_click()>{label}</button> }.into_any()
}

/// It reads one byte more than `limit`, so that a file which is too large can be told.
pub fn upload_button(limit: usize, on_read: impl Fn(Vec<u8>) + Copy + 'static) -> AnyView {
    view! {
        <label class="button has-focus-visible:outline-2">
            {t!("upload")}
            <input
                type="file"
                class="sr-only"
                aria-label=t!("upload")
                on:change:target=move |event| browser::read_chosen_file(&event.target(), limit + 1, Closure::<dyn Fn(Vec<u8>)>::new(on_read).into_js_value())
            />
        </label>
    }
    .into_any()
}
