//! The modal dialog.

use leptos::{html, prelude::*};
use rollcall_model::api::Problem;

use super::{button::text_button, notice::problem_state, text::breakable};
use crate::browser;

/// A modal dialog, open for as long as it is rendered. Escape calls `on_close`, after a question if a form in
/// the dialog has unsaved edits.
#[component]
pub fn Dialog(
    title: String,
    on_close: Callback<()>,
    #[prop(optional)] wide: bool,
    children: Children,
) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    Effect::new(move || {
        if let Some(dialog) = element.get() {
            browser::show_dialog(&dialog);
        }
    });
    let close = move |_: web_sys::Event| on_close.run(());
    view! {
        <dialog node_ref=element class="dialog" class:wide=wide aria-labelledby="dialog-title" on:close=close>
            <h2 id="dialog-title" class="text-base font-semibold wrap-anywhere">
                {breakable(&title)}
            </h2>
            {children()}
        </dialog>
    }
}

/// Stands in for the content of a dialog that could not be loaded, with a button that closes it.
pub fn dialog_problem(problem: &Problem, close_label: String, on_close: Callback<()>) -> AnyView {
    view! {
        {problem_state(problem)}
        <div class="action-bar">{text_button(close_label, move || on_close.run(()))}</div>
    }
    .into_any()
}
