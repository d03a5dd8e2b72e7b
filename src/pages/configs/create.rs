//! The page that creates a ConfigMap or a Secret.

use leptos::prelude::*;
use rollcall_model::{
    api::{ConfigKind, Name},
    change::{Change, config::Edit},
};

use super::keys::KeyEditor;
use crate::{
    address::{use_cluster, use_url},
    i18n::t,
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
    let field = |label: String, value: RwSignal<String>| {
        view! {
            <label class="flex flex-1 flex-col gap-1 font-medium">
                {label}
                <input
                    class="input font-mono font-normal"
                    required
                    autocomplete="off"
                    spellcheck="false"
                    maxlength="253"
                    bind:value=value
                />
            </label>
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
                    {field(t!("column-name"), name)} {field(t!("column-namespace"), namespace)}
                </div>
                {keys.editor(None, false.into())}
            </EditAndReview>
        </div>
    }
}
