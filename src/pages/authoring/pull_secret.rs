//! A new pull secret. It joins the manifest, and is created with the DaemonSet.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    api::ObjectId,
    editor::{
        draft::PullSecret,
        form::{Action, BoundField, Format},
        suggest::{Listed, Query, Source},
    },
};
use serde_json::json;

use super::document::Document;
use crate::{
    i18n::{describe, t},
    live::request::fetch,
    routes::use_cluster,
    shared::form::{FormState, suggest},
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
        let reference = json!({ "name": secret.name });
        let is_listed = bound
            .read_value()
            .value(&document.form.read().document)
            .as_array()
            .is_some_and(|listed| listed.contains(&reference));
        if !is_listed {
            form_state.edit(&bound.read_value(), Action::Add(Some(reference)));
        }
        is_open.set(false);
    });
    view! {
        <div class="adder"><button type="button" on:click=move |_| is_open.set(true)>{t!("new-pull-secret")}</button></div>
        <Show when=move || is_open.get()>
            <SecretDialog namespace=untrack(|| document.namespace()) on_add on_close=Callback::new(move |()| is_open.set(false)) />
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
    let flaw = move || Format::DnsSubdomain.flaw(&name.get().into()).filter(|_| !name.read().is_empty());
    let remark = move || match flaw() {
        Some(flaw) => Some(describe("flaw", &flaw)),
        None => existing
            .read()
            .as_ref()
            .is_ok_and(|found| found.items.contains(&name.read()))
            .then(|| t!("secret-exists")),
    };
    let input = |label: String, kind: &'static str, placeholder: &'static str, value: RwSignal<String>| {
        view! {
            <label class="flex flex-col gap-1">
                {label} <input class="input font-mono" type=kind placeholder=placeholder required autocomplete="off" spellcheck="false" bind:value=value />
            </label>
        }
    };
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        if flaw().is_none() {
            on_add.run(PullSecret {
                name: name.get(),
                server: server.read().trim().into(),
                username: username.get(),
                password: password.get(),
            });
        }
    };
    view! {
        <Dialog title=t!("new-pull-secret") on_close>
            <form class="flex flex-col gap-3" on:submit=submit>
                <p class="text-muted">{t!("new-pull-secret-help")}</p>
                {input(t!("secret-name"), "text", "", name)}
                <p class="-mt-2 text-xs text-warn empty:hidden" role="status">{remark}</p>
                {input(t!("registry"), "text", "registry.example", server)}
                {input(t!("username"), "text", "", username)}
                {input(t!("password"), "password", "", password)}
                <div class="action-bar">
                    <button type="button" class="button" on:click=move |_| on_close.run(())>{t!("cancel")}</button>
                    <button type="submit" class="button primary">{t!("add-to-manifest")}</button>
                </div>
            </form>
        </Dialog>
    }
}
