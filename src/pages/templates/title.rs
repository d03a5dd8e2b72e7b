//! Naming a template, to save it or to rename it.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        Kind,
        right::{Right, Verb},
    },
    change::Change,
    editor::draft::without_secrets,
};

use crate::{
    i18n::t,
    live::use_connection,
    shared::{
        review::{Submission, refusal_list},
        rights::requiring_right,
    },
    ui::{
        button::text_button,
        dialog::Dialog,
        notice::{Callout, Tone, badge},
    },
};

#[component]
pub fn SaveTemplateButton(text: Callback<(), String>) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let is_saved = RwSignal::new(false);
    let right = Right::new(Verb::Create, Kind::ConfigMaps, Some(&use_connection().context_namespace));
    let close = move |saved: bool| {
        Callback::new(move |()| {
            is_saved.set(saved);
            is_open.set(false);
        })
    };
    let dialog = move || {
        let (text, secrets) = without_secrets(&text.run(()));
        let change = Callback::new(move |title| Change::SaveTemplate { title, text: text.clone() });
        view! {
            <TitleDialog
                heading=t!("save-as-template")
                submit_label=t!("save-template")
                title=String::new()
                change
                on_done=close(true)
                on_close=close(false)
            >
                <p class="text-muted">
                    {t!("templates-home", namespace = use_connection().context_namespace)}
                </p>
                {(!secrets.is_empty())
                    .then(|| view! { <Callout tone=Tone::Warn>{t!("template-without-secrets")}</Callout> })}
            </TitleDialog>
        }
    };
    view! {
        {requiring_right(right, text_button(t!("save-as-template"), move || is_open.set(true)))}
        <span role="status">{move || is_saved.get().then(|| badge(Tone::Good, t!("template-saved")))}</span>
        <Show when=move || is_open.get()>{dialog()}</Show>
    }
}

#[component]
pub fn TitleDialog(
    heading: String,
    submit_label: String,
    title: String,
    change: Callback<String, Change>,
    on_done: Callback<()>,
    on_close: Callback<()>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let submission = Submission::new();
    let title = RwSignal::new(title);
    submission.on_done(move || on_done.run(()));
    view! {
        <Dialog title=heading on_close>
            <form
                class="flex flex-col gap-3"
                on:submit=move |event| {
                    event.prevent_default();
                    submission.perform(change.run(title.get()));
                }
            >
                <label class="flex flex-col gap-1">
                    {t!("template-title")}
                    <input class="input" required autocomplete="off" bind:value=title />
                </label>
                {children.map(|children| children())}
                {move || refusal_list(&submission.failures(), None)}
                <div class="action-bar">
                    <button type="button" class="button" on:click=move |_| on_close.run(())>
                        {t!("cancel")}
                    </button>
                    <button type="submit" class="button primary" disabled=move || submission.is_busy()>
                        {submit_label}
                    </button>
                </div>
            </form>
        </Dialog>
    }
}
