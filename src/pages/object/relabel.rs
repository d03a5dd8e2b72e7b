//! Labels and annotations, on one object or on many.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    change::Change,
    document::ObjectId,
    form::Form,
    relabel::{Level, Relabel, Survey},
    workload::WorkloadKind,
};

#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    i18n::t,
    live::request::{Answer, fetch},
    routes::use_cluster,
    shared::{form::Sheet, review::Stages},
    ui::{
        button::action,
        dialog::Dialog,
        notice::{Callout, Tone, problem_state},
    },
};

#[server(endpoint = "survey", input = Json)]
async fn take_survey(cluster: String, ids: Vec<ObjectId>) -> Answer<Survey> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.survey(&caller, &ids).await).await)
}

/// A dialog whose editor starts from what these objects have now.
#[component]
pub fn SurveyDialog(
    title: String,
    ids: Vec<ObjectId>,
    on_close: Callback<()>,
    editor: Callback<Survey, AnyView>,
) -> impl IntoView {
    let cluster = use_cluster();
    let found = fetch(Duration::ZERO, move || Some(take_survey(cluster.clone(), ids.clone())));
    view! {
        <Dialog title on_close wide=true>
            {move || match found.get() {
                Ok(survey) => untrack(|| editor.run(survey)),
                Err(problem) => view! { {problem_state(&problem)} <div class="action-bar">{action(t!("close"), move || on_close.run(()))}</div> }.into_any(),
            }}
        </Dialog>
    }
}

#[component]
pub fn RelabelDialog(ids: Vec<ObjectId>, on_close: Callback<()>) -> impl IntoView {
    let (kind, name) = ids.first().map(|id| (id.kind.clone(), id.name.clone())).unwrap_or_default();
    let title = t!("relabel-title", count = ids.len(), name = name, kind = &kind);
    let editor =
        Callback::new(move |survey| view! { <Editor survey kind=kind.clone() on_close /> }.into_any());
    view! { <SurveyDialog title ids on_close editor /> }
}

/// A workload's two levels are separate changes, so that nobody starts a rollout while meaning to set a label.
#[component]
fn Editor(survey: Survey, kind: String, on_close: Callback<()>) -> impl IntoView {
    let (level, has_pods) = (RwSignal::new(Level::Workload), WorkloadKind::named(&kind).is_some());
    let (is_many, survey) = (survey.targets.len() > 1, StoredValue::new(survey));
    let before = move |level| {
        survey.with_value(|survey| if level == Level::Pods { &survey.pods } else { &survey.workload }.clone())
    };
    let [own, pods] = [Level::Workload, Level::Pods].map(|level| {
        Sheet::new(RwSignal::new(Form::of_metadata(before(level))), before(level), String::new().into())
    });
    let sheet = move |level| if level == Level::Pods { pods } else { own };
    let change = Callback::new(move |()| {
        let level = level.get();
        sheet(level).first_flawed_page().is_none().then(|| Change::Relabel {
            targets: survey.read_value().targets.clone(),
            edit: Relabel::between(level, &before(level), &sheet(level).form.read().document),
        })
    });
    let tab = move |own: Level, label: String| {
        view! { <button type="button" aria-pressed=move || (level.get() == own).to_string() on:click=move |_| level.set(own)>{label}</button> }
    };
    let own_label = t!("relabel-own", kind = &kind);
    let help = move || match level.get() {
        _ if !has_pods => (Tone::Quiet, t!("relabel-node-help")),
        Level::Workload => (Tone::Quiet, t!("relabel-own-help", kind = &kind)),
        Level::Pods => (Tone::Warn, t!("relabel-pods-help")),
    };
    view! {
        <Stages change on_close>
            {has_pods.then(|| view! {
                <div class="switch self-start" role="group" aria-label=t!("relabel-level")>{tab(Level::Workload, own_label)} {tab(Level::Pods, t!("relabel-pods"))}</div>
            })}
            {move || {
                let (tone, text) = help();
                view! { <Callout tone>{text}</Callout> }
            }}
            {is_many.then(|| view! { <p class="text-muted">{t!("relabel-many-help")}</p> })}
            <For each=move || [level.get()] key=|level| *level == Level::Pods children=move |level| sheet(level).page(0) />
        </Stages>
    }
}
