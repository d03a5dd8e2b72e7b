//! The page that creates a ConfigMap or a Secret.

use leptos::prelude::*;
use rollcall_model::{
    api::{ConfigKind, Name},
    change::{Change, config::Edit},
    editor::form::{Format, InputError},
};

use super::keys::KeyEditor;
use crate::{
    address::{use_cluster, use_url},
    i18n::{describe, t},
    live::use_default_namespace,
    paths,
    shared::review::{EditAndReview, Edits},
    ui::heading::PageHeading,
};

pub fn create_page(kind: ConfigKind) -> impl IntoView {
    let url = use_url();
    let cluster = StoredValue::new(use_cluster());
    let keys = KeyEditor::new();
    let list = move || paths::configs(&cluster.read_value(), kind);
    let name = RwSignal::new(String::new());
    let namespace = RwSignal::new(untrack(|| url.get("namespace")).unwrap_or_else(use_default_namespace));
    let full_name =
        move || Name { namespace: namespace.read().trim().into(), name: name.read().trim().into() };
    let change = Callback::new(move |()| {
        if mistake(name, Format::DnsSubdomain).or(mistake(namespace, Format::DnsLabel)).is_some() {
            return None;
        }
        Some(Change::Config(Edit {
            id: kind.id(&full_name()),
            uid: None,
            keys: keys.edits(),
            overwrite: false,
        }))
    });
    let on_done =
        Callback::new(move |()| url.go(untrack(|| paths::config(&cluster.read_value(), kind, &full_name()))));
    Effect::new(move || keys.add());
    let edits = Edits::of(move || (full_name(), keys.edits()));
    let field = |label: String, value: RwSignal<String>, format: Format| {
        let error = move || {
            let text = describe("flaw", &mistake(value, format)?);
            Some(view! {
                <p class="text-xs text-bad" role="alert">
                    {text}
                </p>
            })
        };
        view! {
            <div class="flex flex-1 flex-col gap-1">
                <label class="flex flex-col gap-1 font-medium">
                    {label}
                    <input
                        class="input font-mono font-normal"
                        required
                        autocomplete="off"
                        spellcheck="false"
                        maxlength="253"
                        aria-invalid=move || mistake(value, format).is_some().to_string()
                        bind:value=value
                    />
                </label>
                {error}
            </div>
        }
    };
    view! {
        <PageHeading
            title=t!("apply-create", kind = kind.name())
            breadcrumbs=vec![(t!("workloads", kind = kind.name()), list())]
        />
        <div class="max-w-5xl">
            <EditAndReview edits change on_close=Callback::new(move |()| url.go(list())) on_done>
                <div class="flex flex-wrap gap-3">
                    {field(t!("column-name"), name, Format::DnsSubdomain)}
                    {field(t!("column-namespace"), namespace, Format::DnsLabel)}
                </div>
                {keys.editor(None, false.into())}
            </EditAndReview>
        </div>
    }
}

/// An empty field is no mistake yet, and the browser asks for it on submit.
fn mistake(value: RwSignal<String>, format: Format) -> Option<InputError> {
    let text = value.get();
    Some(text.trim()).filter(|text| !text.is_empty()).and_then(|text| format.input_error(&text.into()))
}
