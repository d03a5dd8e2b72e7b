//! The page that lists built-in and saved templates.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    access::Kind,
    change::{Change, Propagation},
    right::{Right, Verb},
    template::{BUILT_IN, Saved},
    workload::WorkloadKind,
};

use super::title::TitleDialog;
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    i18n::{describe, t, text},
    live::{
        request::{Answer, fetch},
        use_connection,
    },
    paths,
    routes::{use_cluster, use_url},
    shared::{
        review::{Review, Submission, refusal_list},
        rights::needing,
    },
    ui::{
        dialog::Dialog,
        heading::PageHeading,
        notice::{EmptyState, problem_state},
    },
};

#[server(endpoint = "templates", input = Json)]
pub async fn list_templates(cluster: String) -> Answer<Vec<Saved>> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.templates(&caller).await).await)
}

#[derive(Clone)]
enum Task {
    Rename(Saved),
    Delete(Saved),
}

#[component]
pub fn TemplatesPage() -> impl IntoView {
    let (url, cluster, task) = (use_url(), StoredValue::new(use_cluster()), RwSignal::new(None::<Task>));
    let saved =
        fetch(Duration::ZERO, move || task.read().is_none().then(|| list_templates(cluster.get_value())));
    let start = move |kind: &str, name: &str| {
        paths::new_workload(
            &cluster.read_value(),
            WorkloadKind::DaemonSet,
            &[("namespace", &url.text("namespace")), (kind, name)],
        )
    };
    let built_in = move |(key, _): (&'static str, &str)| {
        view! {
            <a class="card flex flex-col gap-1 p-4 hover:border-accent" href=move || start("template", key)>
                <strong class="text-accent">{text(&format!("template-{key}"), Vec::new())}</strong>
                <span class="text-muted">{text(&format!("template-{key}-help"), Vec::new())}</span>
            </a>
        }
    };
    let row = move |saved: &Saved| {
        let action = |label: String, spoken: String, wanted: Task| {
            let verb = if matches!(wanted, Task::Delete(_)) { Verb::Delete } else { Verb::Update };
            needing(
                Right::new(verb, Kind::ConfigMaps, saved.target.id.namespace.as_deref()),
                view! { <button type="button" class="button" aria-label=spoken on:click=move |_| task.set(Some(wanted.clone()))>{label}</button> },
            )
        };
        let href = saved.text.is_ok().then(|| start("saved", &saved.target.id.name));
        view! {
            <tr>
                <th scope="row" class="w-full whitespace-normal wrap-anywhere">
                    <a class="font-medium" class:link=href.is_some() href=href.clone()>{saved.title.clone()}</a>
                    {saved.text.as_ref().err().map(|problem| view! { <p class="text-warn">{describe("problem", problem)}</p> })}
                </th>
                <td class="font-mono text-muted max-lg:hidden">{saved.target.id.name.clone()}</td>
                <td class="space-x-2">
                    {action(t!("rename"), t!("rename-title", title = &saved.title), Task::Rename(saved.clone()))}
                    {action(t!("action-delete"), t!("delete-template", title = &saved.title), Task::Delete(saved.clone()))}
                </td>
            </tr>
        }
    };
    let table = move || {
        match &*saved.read() {
        Ok(all) if all.is_empty() => view! { <EmptyState title=t!("no-templates")>{t!("no-templates-help")}</EmptyState> }.into_any(),
        Ok(all) => view! { <table class="data-table -mt-px" aria-label=t!("my-templates")><tbody>{all.iter().map(row).collect_view()}</tbody></table> }.into_any(),
        Err(problem) => problem_state(problem).into_any(),
    }
    };
    let on_close = Callback::new(move |()| task.set(None));
    let dialog = move || {
        task.get().map(|task| match task {
            Task::Delete(saved) => view! { <DeleteDialog saved on_close /> }.into_any(),
            Task::Rename(Saved { target, title, .. }) => {
                let change = Callback::new(move |title| Change::RenameTemplate { template: target.clone(), title });
                view! { <TitleDialog heading=t!("rename-title", title = &title) action=t!("rename-template") title change on_done=on_close on_close /> }.into_any()
            }
        })
    };
    view! {
        <PageHeading title=t!("templates") />
        <h2 class="mb-2">{t!("built-in-templates")}</h2>
        <div class="mb-6 grid grid-cols-[repeat(auto-fill,minmax(13rem,1fr))] gap-3">{BUILT_IN.map(built_in)}</div>
        <section class="card">
            <div class="card-heading">
                <h2 class="mr-auto">{t!("my-templates")}</h2>
                <p class="text-muted">{t!("templates-home", namespace = use_connection().context_namespace)}</p>
            </div>
            {table}
        </section>
        {dialog}
    }
}

#[component]
fn DeleteDialog(saved: Saved, on_close: Callback<()>) -> impl IntoView {
    let submission = Submission::new();
    submission.review(Change::Delete { target: saved.target, propagation: Propagation::Background });
    Effect::new(move |_| submission.is_done().then(|| on_close.run(())));
    view! {
        <Dialog title=t!("delete-template", title = saved.title) on_close>
            <p class="text-muted">{t!("delete-template-help")}</p>
            {move || refusal_list(&submission.failures(), None)}
            <Review submission cancel_label=t!("cancel") on_cancel=on_close />
        </Dialog>
    }
}
