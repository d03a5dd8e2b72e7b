//! Naming a template, to save it or to rename it.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        Kind,
        right::{Right, Verb},
    },
    change::Change,
    document::manifest,
    editor::draft::without_secrets,
};

use crate::{
    i18n::{describe, t},
    live::use_connection,
    shared::{
        review::{Edits, FormFrame, Submission},
        rights::requiring_right,
    },
    ui::{
        button::text_button,
        dialog::Dialog,
        notice::{Callout, Tone, badge},
    },
};

#[component]
pub fn SaveTemplateButton(
    text: Callback<(), String>,
    has_repeated_rows: Callback<(), bool>,
) -> impl IntoView {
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
        let text = text.run(());
        let mistake = manifest::read_unfinished(&text).err().map(|finding| {
            let line = finding.place.map_or(1, |place| place.line);
            t!("template-has-mistake", line = line, message = describe("problem", &finding.what))
        });
        let submit_label = if mistake.is_some() { t!("save-template-anyway") } else { t!("save-template") };
        let (text, secrets) = without_secrets(&text);
        let warnings = [
            mistake,
            (!secrets.is_empty()).then(|| t!("template-without-secrets")),
            has_repeated_rows.run(()).then(|| t!("template-without-repeated-rows")),
        ];
        let warning = |text: String| view! { <Callout tone=Tone::Warn>{text}</Callout> };
        let change = Callback::new(move |title| Change::SaveTemplate { title, text: text.clone() });
        view! {
            <TitleDialog
                heading=t!("save-as-template")
                submit_label
                title=String::new()
                change
                on_done=close(true)
                on_close=close(false)
            >
                <p class="text-muted">
                    {t!("templates-home", namespace = use_connection().context_namespace)}
                </p>
                {warnings.into_iter().flatten().map(warning).collect_view()}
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
    let edits = Edits::of(move || title.get());
    let on_submit = Callback::new(move |()| submission.perform(change.run(title.get())));
    view! {
        <Dialog title=heading on_close>
            <FormFrame edits submission submit_label on_submit on_close>
                <label class="flex flex-col gap-1">
                    {t!("template-title")}
                    <input class="input" required autocomplete="off" bind:value=title />
                </label>
                {children.map(|children| children())}
            </FormFrame>
        </Dialog>
    }
}
