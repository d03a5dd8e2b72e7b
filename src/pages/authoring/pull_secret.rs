//! The dialog that adds a pull secret to the manifest, so that it is created together with the workload.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    api::ObjectId,
    editor::{
        draft::PullSecret,
        form::{Action, BoundField},
        pull_secret::{NameMessage, accept, missing_reference, name_message},
        suggest::{Listed, Query, Source},
    },
};

use super::document::Document;
use crate::{
    address::use_cluster,
    i18n::{describe, t},
    live::request::fetch,
    shared::{
        form::{FormState, suggest},
        review::{Edits, FormFrame},
    },
    ui::dialog::Dialog,
};

const DEBOUNCE: Duration = Duration::from_millis(250);

#[component]
pub fn NewPullSecret(document: Document, form_state: FormState, list: BoundField) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let bound = StoredValue::new(list);
    let on_add = Callback::new(move |secret: PullSecret| {
        let namespace = ObjectId::of(&document.form.read().document).namespace;
        document.change_companions(|draft| draft.add(secret.object(namespace)));
        let reference =
            missing_reference(&secret.name, bound.read_value().value(&document.form.read().document));
        if let Some(reference) = reference {
            form_state.edit(&bound.read_value(), Action::Add(Some(reference)));
        }
        is_open.set(false);
    });
    view! {
        <div class="adder">
            <button type="button" on:click=move |_| is_open.set(true)>
                {t!("new-pull-secret")}
            </button>
        </div>
        <Show when=move || is_open.get()>
            <SecretDialog
                namespace=untrack(|| document.namespace())
                on_add
                on_close=Callback::new(move |()| is_open.set(false))
            />
        </Show>
    }
}

#[component]
fn SecretDialog(namespace: String, on_add: Callback<PullSecret>, on_close: Callback<()>) -> impl IntoView {
    let cluster = use_cluster();
    let [name, server, username, password] = [(); 4].map(|()| RwSignal::new(String::new()));
    let existing = fetch(DEBOUNCE, move || {
        let query = Query {
            source: Source::Names(Listed::Secrets),
            namespace: namespace.clone(),
            about: String::new(),
            typed: name.get(),
        };
        Some(suggest(cluster.clone(), query))
    });
    let message = move || {
        let existing = existing.get().map(|found| found.items).unwrap_or_default();
        name_message(&name.read(), &existing).map(|message| match message {
            NameMessage::Invalid(error) => describe("flaw", &error),
            NameMessage::Exists => t!("secret-exists"),
        })
    };
    let input = |label: String, kind: &'static str, placeholder: &'static str, value: RwSignal<String>| {
        view! {
            <label class="flex flex-col gap-1">
                {label}
                <input
                    class="input font-mono"
                    type=kind
                    placeholder=placeholder
                    required
                    autocomplete="off"
                    spellcheck="false"
                    bind:value=value
                />
            </label>
        }
    };
    let edits = Edits::of(move || [name, server, username, password].map(|value| value.get()));
    let on_submit = Callback::new(move |()| {
        let typed = PullSecret {
            name: name.get(),
            server: server.get(),
            username: username.get(),
            password: password.get(),
        };
        if let Ok(secret) = accept(typed) {
            on_add.run(secret);
        }
    });
    view! {
        <Dialog title=t!("new-pull-secret") on_close>
            <FormFrame edits submit_label=t!("add-to-manifest") on_submit on_close>
                <p class="text-muted">{t!("new-pull-secret-help")}</p>
                {input(t!("secret-name"), "text", "", name)}
                <p class="-mt-2 text-xs text-warn empty:hidden" role="status">
                    {message}
                </p>
                {input(t!("registry"), "text", "registry.example", server)}
                {input(t!("username"), "text", "", username)}
                {input(t!("password"), "password", "", password)}
            </FormFrame>
        </Dialog>
    }
}
