//! Shortcuts under some of the form's controls.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    draft,
    form::{Action, Format, Slot},
    suggest::{Listed, Query, Source},
    taint::Taint,
    view::reach::Reach,
};

use super::{document::Document, pull_secret::NewPullSecret};
use crate::{
    i18n::t,
    live::{Live, request::fetch},
    routes::use_cluster,
    shared::form::{Sheet, suggest},
};

const PAUSE: Duration = Duration::from_millis(250);

pub fn extras(document: Document) -> Callback<(Sheet, Slot), Option<AnyView>> {
    Callback::new(move |(sheet, slot): (Sheet, Slot)| match slot.field.key {
        "namespace" if document.edit.read_value().is_none() => Some(new_namespace(document).into_any()),
        "resources" => Some(usual_resources(sheet, slot).into_any()),
        "pull-secrets" => Some(view! { <NewPullSecret document sheet list=slot /> }.into_any()),
        "tolerations" => Some(taints(sheet, slot, use_context()?).into_any()),
        _ => None,
    })
}

fn new_namespace(document: Document) -> impl IntoView {
    let (cluster, name) = (use_cluster(), Memo::new(move |_| document.namespace()));
    let missing = fetch(PAUSE, move || {
        let (name, source) = (name.get(), Source::Names(Listed::Namespaces));
        let asking = suggest(
            cluster.clone(),
            Query { source, namespace: String::new(), about: String::new(), typed: name.clone() },
        );
        Some(async move { Ok(asking.await?.map(|found| (!found.items.contains(&name)).then_some(name))) })
    });
    let companions = document.companions();
    let is_added = Memo::new(move |_| {
        companions.read().iter().any(|id| id.is("", "Namespace") && id.name == *name.read())
    });
    move || {
        let is_current = |missing: &String| {
            *missing == *name.read() && Format::DnsLabel.flaw(&missing.as_str().into()).is_none()
        };
        let name = missing.get().ok().flatten().filter(is_current)?;
        let (text, label) = (t!("namespace-absent", name = &name), t!("create-namespace"));
        let add = move |_| document.change_companions(|draft| draft.add(draft::namespace(&name)));
        Some(match is_added.get() {
            true => view! { <p class="text-xs text-good">{t!("namespace-added")}</p> }.into_any(),
            false => view! { <div class="adder text-xs text-warn">{text} <button type="button" on:click=add>{label}</button></div> }.into_any(),
        })
    }
}

/// Fills the four amounts with what each of them suggests.
fn usual_resources(sheet: Sheet, slot: Slot) -> impl IntoView {
    let amounts = StoredValue::new(slot.children(&sheet.form.read_untracked().document));
    let is_empty =
        move || amounts.read_value().iter().all(|amount| amount.value(&sheet.form.read().document).is_null());
    let fill =
        move |_| amounts.read_value().iter().for_each(|amount| sheet.form.write().take_suggestion(amount));
    view! { <Show when=is_empty><div class="adder"><button type="button" on:click=fill>{t!("use-usual-resources")}</button></div></Show> }
}

fn taints(sheet: Sheet, slot: Slot, reach: Live<Reach>) -> impl IntoView {
    let untolerated = Memo::new(move |_| reach.read(|reach| reach.untolerated.clone()).unwrap_or_default());
    let slot = StoredValue::new(slot);
    let offer = move |text: String| {
        let (label, taint) = (t!("tolerate", taint = &text), Taint::parse(&text));
        let add = move |_| sheet.edit(&slot.read_value(), Action::Add(Some(taint.toleration())));
        view! { <button type="button" class="font-mono" aria-label=label on:click=add>{text}</button> }
    };
    view! {
        <div class="adder text-xs text-muted" hidden=move || untolerated.read().is_empty()>
            {t!("untolerated")} {move || untolerated.get().into_iter().map(offer).collect_view()}
        </div>
    }
}
