//! The page that lists built-in and saved templates.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    api::{
        Kind, WorkloadKind,
        right::{Right, Verb},
    },
    change::{Change, Propagation},
    editor::template::{BUILT_IN, Saved},
};

use super::title::TitleDialog;
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::{use_cluster, use_url},
    i18n::{describe, t, text},
    live::{
        request::{ServerResult, fetch},
        use_connection,
    },
    paths,
    shared::{
        review::{PlanDialog, Submission},
        rights::requiring_right,
    },
    ui::{
        heading::PageHeading,
        notice::{EmptyState, problem_state},
    },
};

#[server(endpoint = "templates", input = Json)]
pub async fn list_templates(cluster: String) -> ServerResult<Vec<Saved>> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.templates(&caller).await).await)
}

#[derive(Clone)]
enum TemplateDialog {
    Rename(Saved),
    Delete(Saved),
}

#[component]
pub fn TemplatesPage() -> impl IntoView {
    let url = use_url();
    let cluster = StoredValue::new(use_cluster());
    let open_dialog = RwSignal::new(None::<TemplateDialog>);
    let saved = fetch(Duration::ZERO, move || {
        open_dialog.read().is_none().then(|| list_templates(cluster.get_value()))
    });
    let editor_href = move |kind: &str, name: &str| {
        paths::new_workload(
            &cluster.read_value(),
            WorkloadKind::DaemonSet,
            &[("namespace", &url.text("namespace")), (kind, name)],
        )
    };
    let built_in = move |(key, _): (&'static str, &str)| {
        view! {
            <a
                class="card flex flex-col gap-1 p-4 hover:border-accent"
                href=move || editor_href("template", key)
            >
                <strong class="text-accent">{text(&format!("template-{key}"), Vec::new())}</strong>
                <span class="text-muted">{text(&format!("template-{key}-help"), Vec::new())}</span>
            </a>
        }
    };
    let row = move |saved: &Saved| {
        let button = |label: String, aria_label: String, wanted: TemplateDialog| {
            let verb = if matches!(wanted, TemplateDialog::Delete(_)) { Verb::Delete } else { Verb::Update };
            let right = Right::new(verb, Kind::ConfigMaps, saved.target.id.namespace.as_deref());
            let open = move |_| open_dialog.set(Some(wanted.clone()));
            requiring_right(
                right,
                view! {
                    <button type="button" class="button" aria-label=aria_label on:click=open>
                        {label}
                    </button>
                },
            )
        };
        let href = saved.text.is_ok().then(|| editor_href("saved", &saved.target.id.name));
        view! {
            <tr>
                <th scope="row" class="w-full whitespace-normal wrap-anywhere">
                    <a class="font-medium" class:link=href.is_some() href=href.clone()>
                        {saved.title.clone()}
                    </a>
                    {saved
                        .text
                        .as_ref()
                        .err()
                        .map(|problem| view! { <p class="text-warn">{describe("problem", problem)}</p> })}
                </th>
                <td class="font-mono text-muted max-lg:hidden">{saved.target.id.name.clone()}</td>
                <td class="space-x-2">
                    {button(
                        t!("rename"),
                        t!("rename-title", title = &saved.title),
                        TemplateDialog::Rename(saved.clone()),
                    )}
                    {button(
                        t!("action-delete"),
                        t!("delete-template", title = &saved.title),
                        TemplateDialog::Delete(saved.clone()),
                    )}
                </td>
            </tr>
        }
    };
    let table = move || match &*saved.read() {
        Ok(all) if all.is_empty() => {
            view! { <EmptyState title=t!("no-templates")>{t!("no-templates-help")}</EmptyState> }.into_any()
        }
        Ok(all) => {
            let rows = all.iter().map(row).collect_view();
            view! {
                <table class="data-table -mt-px" aria-label=t!("my-templates")>
                    <tbody>{rows}</tbody>
                </table>
            }
            .into_any()
        }
        Err(problem) => problem_state(problem).into_any(),
    };
    let on_close = Callback::new(move |()| open_dialog.set(None));
    let dialog = move || {
        open_dialog.get().map(|open_dialog| match open_dialog {
            TemplateDialog::Delete(saved) => view! { <DeleteDialog saved on_close /> }.into_any(),
            TemplateDialog::Rename(Saved { target, title, .. }) => {
                let change =
                    Callback::new(move |title| Change::RenameTemplate { template: target.clone(), title });
                let heading = t!("rename-title", title = &title);
                let submit_label = t!("rename-template");
                view! { <TitleDialog heading submit_label title change on_done=on_close on_close /> }
                    .into_any()
            }
        })
    };
    view! {
        <PageHeading title=t!("templates") />
        <h2 class="mb-2">{t!("built-in-templates")}</h2>
        <div class="mb-6 grid grid-cols-[repeat(auto-fill,minmax(13rem,1fr))] gap-3">
            {BUILT_IN.map(built_in)}
        </div>
        <section class="card">
            <div class="card-heading">
                <h2 class="mr-auto">{t!("my-templates")}</h2>
                <p class="text-muted">
                    {t!("templates-home", namespace = use_connection().context_namespace)}
                </p>
            </div>
            {table}
        </section>
        {dialog}
    }
}

#[component]
fn DeleteDialog(saved: Saved, on_close: Callback<()>) -> impl IntoView {
    let submission = Submission::new();
    let change = Change::Delete { target: saved.target, propagation: Propagation::Background };
    submission.on_done(move || on_close.run(()));
    view! {
        <PlanDialog title=t!("delete-template", title = saved.title) submission change on_close>
            <p class="text-muted">{t!("delete-template-help")}</p>
        </PlanDialog>
    }
}
