//! Labels and annotations, on one DaemonSet or on many.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    change::Change,
    form::Form,
    relabel::{Level, Relabel, Survey},
    view::Name,
};

#[cfg(feature = "ssr")]
use crate::server::Session;
use crate::{
    i18n::t,
    pages::{
        change::{Review, Submission, refusal_list, results_table},
        form::Sheet,
        remote::{Answer, fetch},
        route::use_cluster,
    },
    ui::{
        dialog::Dialog,
        notice::{Callout, Tone, problem_state},
    },
};

#[server(endpoint = "survey", input = Json)]
async fn take_survey(cluster: String, names: Vec<Name>) -> Answer<Survey> {
    Ok(Session::read(&cluster, async |caller, cluster| cluster.survey(&caller, &names).await).await)
}

#[component]
pub fn RelabelDialog(names: Vec<Name>, on_close: Callback<()>) -> impl IntoView {
    let first = names.first().map(|name| name.name.clone()).unwrap_or_default();
    let (cluster, title) = (use_cluster(), t!("relabel-title", count = names.len(), name = first));
    let found = fetch(Duration::ZERO, move || Some(take_survey(cluster.clone(), names.clone())));
    view! {
        <Dialog title on_close wide=true>
            {move || match found.get() {
                Ok(survey) => view! { <Editor survey on_close /> }.into_any(),
                Err(problem) => view! {
                    {problem_state(&problem)}
                    <div class="action-bar"><button type="button" class="button" on:click=move |_| on_close.run(())>{t!("close")}</button></div>
                }
                .into_any(),
            }}
        </Dialog>
    }
}

/// The two levels are separate changes, so that nobody starts a rollout while meaning to set a label.
#[component]
fn Editor(survey: Survey, on_close: Callback<()>) -> impl IntoView {
    let (cluster, submission, level) =
        (StoredValue::new(use_cluster()), Submission::new(), RwSignal::new(Level::Workload));
    let (is_many, survey) = (survey.targets.len() > 1, StoredValue::new(survey));
    let before = move |level| {
        survey.with_value(|survey| if level == Level::Pods { &survey.pods } else { &survey.workload }.clone())
    };
    let [own, pods] = [Level::Workload, Level::Pods].map(|level| {
        Sheet::new(RwSignal::new(Form::of_metadata(before(level))), before(level), String::new().into())
    });
    let sheet = move |level| if level == Level::Pods { pods } else { own };
    let review = move |_| {
        let level = level.get();
        if sheet(level).first_flawed_page().is_none() {
            let edit = Relabel::between(level, &before(level), &sheet(level).form.read().document);
            submission.review(Change::Relabel { targets: survey.read_value().targets.clone(), edit });
        }
    };
    let tab = move |own: Level, label: String| {
        view! { <button type="button" aria-pressed=move || (level.get() == own).to_string() on:click=move |_| level.set(own)>{label}</button> }
    };
    let close = move |label: String| view! { <button type="button" class="button" on:click=move |_| on_close.run(())>{label}</button> };
    view! {
        <div class="flex flex-col gap-3" hidden=move || !submission.is_drafting()>
            <div class="switch self-start" role="group" aria-label=t!("relabel-level")>
                {tab(Level::Workload, t!("relabel-own"))} {tab(Level::Pods, t!("relabel-pods"))}
            </div>
            {move || match level.get() {
                Level::Workload => view! { <Callout tone=Tone::Quiet>{t!("relabel-own-help")}</Callout> },
                Level::Pods => view! { <Callout tone=Tone::Warn>{t!("relabel-pods-help")}</Callout> },
            }}
            {is_many.then(|| view! { <p class="text-muted">{t!("relabel-many-help")}</p> })}
            <For each=move || [level.get()] key=|level| *level == Level::Pods children=move |level| sheet(level).page(0) />
            {move || refusal_list(&submission.refusal(), None)}
            <div class="action-bar">
                {close(t!("cancel"))}
                <button type="button" class="button primary" disabled=move || submission.is_busy() on:click=review>{t!("review-plan")}</button>
            </div>
        </div>
        <Show when=move || submission.plan().is_some()>
            <Review submission cancel_label=t!("back-to-editor") on_cancel=Callback::new(move |()| submission.reset()) />
        </Show>
        {move || submission.results().map(|results| view! {
            {results_table(&cluster.read_value(), &results)}
            <div class="action-bar">
                <button type="button" class="button" hidden=submission.is_done() on:click=move |_| submission.reset()>{t!("back-to-editor")}</button>
                {close(t!("close"))}
            </div>
        })}
    }
}
