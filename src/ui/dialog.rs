use leptos::{html, prelude::*};

use crate::browser;

/// A modal dialog, open for as long as it is rendered. Escape calls `on_close`.
#[component]
pub fn Dialog(
    title: String,
    on_close: Callback<()>,
    #[prop(optional)] wide: bool,
    children: Children,
) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    Effect::new(move |_| element.get().map(|dialog| browser::show_dialog(&dialog)));
    view! {
        <dialog node_ref=element class="dialog" class:wide=wide aria-labelledby="dialog-title" on:close=move |_: web_sys::Event| on_close.run(())>
            <h2 id="dialog-title" class="text-base font-semibold wrap-anywhere">{title}</h2>
            {children()}
        </dialog>
    }
}
