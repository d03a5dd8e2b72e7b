//! Labels and annotations, on one object or on many.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    api::{ObjectId, WorkloadKind},
    change::{
        Change,
        relabel::{CurrentMetadata, Level, Relabel},
    },
    editor::form::Form,
};

#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::use_cluster,
    i18n::t,
    live::request::{ServerResult, fetch},
    shared::{
        form::FormState,
        review::{EditAndReview, Edits},
    },
    ui::{
        button::switch_button,
        dialog::{Dialog, dialog_problem},
        notice::{Callout, Tone},
    },
};

const LEVELS: [Level; 2] = [Level::Workload, Level::Pods];

#[server(endpoint = "survey", input = Json)]
async fn read_metadata(cluster: String, ids: Vec<ObjectId>) -> ServerResult<CurrentMetadata> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.survey(&caller, &ids).await).await)
}

/// A dialog whose editor starts from what these objects have now.
#[component]
pub fn MetadataDialog(
    title: String,
    ids: Vec<ObjectId>,
    on_close: Callback<()>,
    editor: Callback<CurrentMetadata, AnyView>,
) -> impl IntoView {
    let cluster = use_cluster();
    let found = fetch(Duration::ZERO, move || Some(read_metadata(cluster.clone(), ids.clone())));
    view! {
        <Dialog title on_close wide=true>
            {move || match found.get() {
                Ok(metadata) => untrack(|| editor.run(metadata)),
                Err(problem) => dialog_problem(&problem, t!("close"), on_close),
            }}
        </Dialog>
    }
}

#[component]
pub fn RelabelDialog(ids: Vec<ObjectId>, on_close: Callback<()>) -> impl IntoView {
    let (kind, name) = ids.first().map(|id| (id.kind.clone(), id.name.clone())).unwrap_or_default();
    let title = t!("relabel-title", count = ids.len(), name = name, kind = &kind);
    let editor =
        Callback::new(move |metadata| view! { <Editor metadata kind=kind.clone() on_close /> }.into_any());
    view! { <MetadataDialog title ids on_close editor /> }
}

/// A workload's two levels are separate tabs, so that nobody starts a rollout while meaning to set a label. The change
/// covers both.
#[component]
fn Editor(metadata: CurrentMetadata, kind: String, on_close: Callback<()>) -> impl IntoView {
    let level = RwSignal::new(Level::Workload);
    let has_pods = WorkloadKind::named(&kind).is_some();
    let is_many = metadata.targets.len() > 1;
    let metadata = StoredValue::new(metadata);
    let before = move |level| {
        metadata.with_value(|metadata| {
            if level == Level::Pods { &metadata.pods } else { &metadata.workload }.clone()
        })
    };
    let [workload, pods] = LEVELS.map(|level| {
        FormState::new(RwSignal::new(Form::of_metadata(before(level))), before(level), String::new().into())
    });
    let form_state = move |level| if level == Level::Pods { pods } else { workload };
    let edit = move |level| Relabel::between(level, &before(level), &form_state(level).form.read().document);
    let edits =
        Edits::of(move || LEVELS.map(|level| (edit(level), form_state(level).form.read().repeated_rows())));
    let change = Callback::new(move |()| {
        let mut shown_first = [level.get()].into_iter().chain(LEVELS);
        if let Some(invalid) = shown_first.find(|&level| form_state(level).first_invalid_page().is_some()) {
            level.set(invalid);
            return None;
        }
        let edits = LEVELS.map(edit).into_iter().filter(|edit| !edit.is_empty()).collect();
        Some(Change::RelabelLevels { targets: metadata.read_value().targets.clone(), edits })
    });
    let tab = move |choice: Level, label: String| {
        switch_button(label, move || level.get() == choice, move || level.set(choice))
    };
    let workload_label = t!("relabel-own", kind = &kind);
    let help = move || match level.get() {
        _ if !has_pods => (Tone::Quiet, t!("relabel-node-help")),
        Level::Workload => (Tone::Quiet, t!("relabel-own-help", kind = &kind)),
        Level::Pods => (Tone::Warn, t!("relabel-pods-help")),
    };
    let help_callout = move || {
        let (tone, text) = help();
        view! { <Callout tone>{text}</Callout> }
    };
    view! {
        <EditAndReview edits change on_close>
            {has_pods
                .then(|| {
                    view! {
                        <div class="switch self-start" role="group" aria-label=t!("relabel-level")>
                            {tab(Level::Workload, workload_label)}
                            {tab(Level::Pods, t!("relabel-pods"))}
                        </div>
                    }
                })}
            {help_callout}
            {is_many.then(|| view! { <p class="text-muted">{t!("relabel-many-help")}</p> })}
            <For
                each=move || [level.get()]
                key=|level| *level == Level::Pods
                children=move |level| form_state(level).page(0)
            />
        </EditAndReview>
    }
}
