//! Shortcuts under some of the form's controls.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    api::ObjectId,
    editor::{
        draft,
        form::{Action, BoundField, Format},
        suggest::{Listed, Query, Source},
    },
    object::taint::Taint,
    view::reach::TemplateFit,
};

use super::{document::Document, pull_secret::NewPullSecret};
use crate::{
    address::use_cluster,
    i18n::t,
    live::{Live, request::fetch},
    shared::{
        form::{FormState, suggest},
        review,
    },
    ui::text::breakable,
};

const DEBOUNCE: Duration = Duration::from_millis(250);

pub fn field_shortcuts(document: Document) -> Callback<(FormState, BoundField), Option<AnyView>> {
    Callback::new(move |(form_state, bound): (FormState, BoundField)| match bound.field.key {
        "name" if bound.pointer() == "/metadata/name" && document.edit.read_value().is_none() => {
            Some(taken_name(document).into_any())
        }
        "namespace" if document.edit.read_value().is_none() => Some(new_namespace(document).into_any()),
        "resources" => Some(default_resources(form_state, bound).into_any()),
        "pull-secrets" => Some(view! { <NewPullSecret document form_state list=bound /> }.into_any()),
        "tolerations" => Some(taints(form_state, bound, use_context()?).into_any()),
        _ => None,
    })
}

/// Warns that a workload with this name exists. The plan checks that again.
fn taken_name(document: Document) -> impl IntoView {
    let cluster = use_cluster();
    let id = Memo::new(move |_| ObjectId {
        namespace: Some(document.namespace()),
        ..ObjectId::of(&document.form.read().document)
    });
    let existing = fetch(DEBOUNCE, move || {
        let id = Some(id.get())
            .filter(|id| Format::DnsSubdomain.input_error(&id.name.as_str().into()).is_none())?;
        let request = review::open(cluster.clone(), id.clone());
        Some(async move { Ok(request.await?.map(|_| id)) })
    });
    move || {
        let ObjectId { kind, namespace, .. } = existing.get().ok().filter(|found| *found == *id.read())?;
        let text = t!("name-in-use", kind = kind, namespace = namespace.unwrap_or_default());
        Some(view! {
            <p class="text-xs text-warn" role="status">
                {text}
            </p>
        })
    }
}

fn new_namespace(document: Document) -> impl IntoView {
    let cluster = use_cluster();
    let name = Memo::new(move |_| document.namespace());
    let missing = fetch(DEBOUNCE, move || {
        let name = name.get();
        let source = Source::Names(Listed::Namespaces);
        let request = suggest(
            cluster.clone(),
            Query { source, namespace: String::new(), about: String::new(), typed: name.clone() },
        );
        Some(async move { Ok(request.await?.map(|found| (!found.items.contains(&name)).then_some(name))) })
    });
    let companions = document.companions();
    let is_added = Memo::new(move |_| {
        companions.read().iter().any(|id| id.is("", "Namespace") && id.name == *name.read())
    });
    move || {
        let is_current = |missing: &String| {
            *missing == *name.read() && Format::DnsLabel.input_error(&missing.as_str().into()).is_none()
        };
        let name = missing.get().ok().flatten().filter(is_current)?;
        let text = t!("namespace-absent", name = &name);
        let label = t!("create-namespace");
        let add = move |_| document.change_companions(|draft| draft.add(draft::namespace(&name)));
        Some(if is_added.get() {
            view! { <p class="text-xs text-good">{t!("namespace-added")}</p> }.into_any()
        } else {
            let button = view! {
                <button type="button" on:click=add>
                    {label}
                </button>
            };
            view! { <div class="adder text-xs text-warn">{text} {button}</div> }.into_any()
        })
    }
}

/// A button that fills the CPU and memory requests and limits with their suggested values.
fn default_resources(form_state: FormState, bound: BoundField) -> impl IntoView {
    let amounts = StoredValue::new(bound.children(&form_state.form.read_untracked().document));
    let is_empty = move || {
        amounts.read_value().iter().all(|amount| amount.value(&form_state.form.read().document).is_null())
    };
    let fill = move |_| {
        amounts.read_value().iter().for_each(|amount| form_state.form.write().take_suggestion(amount))
    };
    view! {
        <Show when=is_empty>
            <div class="adder">
                <button type="button" on:click=fill>
                    {t!("use-usual-resources")}
                </button>
            </div>
        </Show>
    }
}

fn taints(form_state: FormState, bound: BoundField, fit: Live<TemplateFit>) -> impl IntoView {
    let untolerated = Memo::new(move |_| fit.read(|fit| fit.untolerated.clone()).unwrap_or_default());
    let bound = StoredValue::new(bound);
    let offer = move |text: String| {
        let label = t!("tolerate", taint = &text);
        let taint = Taint::parse(&text);
        let add = move |_| form_state.edit(&bound.read_value(), Action::Add(Some(taint.toleration())));
        view! {
            <button type="button" class="font-mono" aria-label=label on:click=add>
                {breakable(&text)}
            </button>
        }
    };
    view! {
        <div class="adder text-xs text-muted" hidden=move || untolerated.read().is_empty()>
            {t!("untolerated")}
            {move || untolerated.get().into_iter().map(offer).collect_view()}
        </div>
    }
}
