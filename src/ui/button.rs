//! Buttons, including those that copy, download and upload.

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
    let copy = move |_| browser::copy_text(&text.get(), browser::callback(on_copied));
    view! {
        <button type="button" class="button" on:click=copy>
            {move || if copied.get() { t!("copied") } else { label.clone() }}
        </button>
    }
}

/// Saves `text` as `<name>.yaml`.
#[component]
pub fn DownloadButton(name: Signal<String>, #[prop(into)] text: Signal<String>) -> impl IntoView {
    let download = move |_| browser::download(&format!("{}.yaml", name.get()), &text.read());
    view! {
        <button type="button" class="button" on:click=download>
            {t!("download")}
        </button>
    }
}

/// A button that shows only an icon. `label` is its tooltip and its name for screen readers.
pub fn icon_button(
    icon: &'static str,
    label: String,
    disabled: Signal<bool>,
    on_click: impl Fn() + 'static,
) -> impl IntoView {
    view! {
        <button
            type="button"
            class="button plain"
            aria-label=label.clone()
            title=label.clone()
            disabled=disabled
            on:click=move |_| on_click()
        >
            {icon}
        </button>
    }
}

pub fn text_button(label: String, on_click: impl Fn() + 'static) -> AnyView {
    view! {
        <button type="button" class="button" on:click=move |_| on_click()>
            {label}
        </button>
    }
    .into_any()
}

/// A button that reads a file. It reads one byte more than `limit`, so that the caller can tell a file that is too
/// large.
pub fn upload_button(limit: usize, on_read: impl Fn(Vec<u8>) + Copy + 'static) -> AnyView {
    let read = move |input: web_sys::HtmlInputElement| {
        let on_read = Closure::<dyn Fn(Vec<u8>)>::new(on_read).into_js_value();
        browser::read_chosen_file(&input, limit + 1, on_read);
    };
    view! {
        <label class="button has-focus-visible:outline-2">
            {t!("upload")}
            <input
                type="file"
                class="sr-only"
                aria-label=t!("upload")
                on:change:target=move |event| read(event.target())
            />
        </label>
    }
    .into_any()
}

/// One of the buttons of a `switch` group, of which one is pressed at a time.
pub fn switch_button(
    label: String,
    is_pressed: impl Fn() -> bool + Send + 'static,
    on_click: impl Fn() + 'static,
) -> AnyView {
    let pressed = move || is_pressed().to_string();
    view! {
        <button type="button" aria-pressed=pressed on:click=move |_| on_click()>
            {label}
        </button>
    }
    .into_any()
}
