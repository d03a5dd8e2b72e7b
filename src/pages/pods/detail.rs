//! The page of one pod.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        Name, WorkloadKind,
        right::{Right, Verb},
    },
    view::{events::Subject, pods::Detail, queries},
};

use super::table::{node, owner};
use crate::{
    address::{object_page, use_cluster, workload_breadcrumbs},
    i18n::t,
    live,
    pages::{
        object::{DeleteDialog, EventsTab, YamlTab},
        shell::TerminalTab,
        usage::UsageTab,
    },
    paths,
    shared::{
        badges::pod_status_badge,
        pod_spec::spec_facts,
        rights::{link_requiring_right, requiring_right},
        scheduling::eligible_nodes,
        timeline::changes_before,
    },
    ui::{facts::fact, heading::PageHeading, notice::problem_state, tabs::tabs, text::breakable, time::age},
};

#[component]
pub fn PodPage() -> impl IntoView {
    object_page(page)
}

fn page(name: Name) -> impl IntoView {
    let cluster = use_cluster();
    let kind = WorkloadKind::Pod;
    let title = name.name.clone();
    let breadcrumbs = workload_breadcrumbs(&cluster, kind, &name.namespace, None);
    let logs = paths::logs(&cluster, &name);
    let (tab, tab_links) = tabs(
        paths::workload(&cluster, kind, &name),
        vec![
            ("charts", t!("tab-charts")),
            ("events", t!("tab-events")),
            ("terminal", t!("terminal")),
            ("yaml", t!("tab-yaml")),
        ],
    );
    let name = StoredValue::new(name);
    let cluster = StoredValue::new(cluster);
    let detail = live::watch(move || Some(queries::pod(name.get_value())));
    let problem = Memo::new(move |_| detail.problem());
    // The cache has no resourceVersion for pods, because it changes with every status update. These fields stand in
    // for it.
    let version = Signal::derive(move || {
        detail.read(|detail| serde_json::json!([detail.uid, detail.spec, detail.row.node]).to_string())
    });
    let subject = move || Subject::Workload(kind, name.get_value());
    let deleting = RwSignal::new(None::<String>);
    let status = move || move || detail.read(|detail| pod_status_badge(&detail.row));
    let Name { namespace, name: pod_name } = name.get_value();
    let logs_right = Right::logs(&namespace).on(&pod_name);
    let delete_right = Right::new(Verb::Delete, kind.cached(), Some(&namespace)).on(&pod_name);
    let start_deleting = move |_| deleting.set(detail.read(|detail| detail.uid.clone()));
    let delete_button = move || {
        view! {
            <button
                type="button"
                class="button text-bad"
                disabled=move || problem.read().is_some()
                on:click=start_deleting
            >
                {t!("apply-delete", kind = kind.name())}
            </button>
        }
    };
    let on_close = Callback::new(move |()| deleting.set(None));
    view! {
        <PageHeading title breadcrumbs status>
            {link_requiring_right(logs_right, "button", t!("logs"), move || Some(logs.clone()))}
            {requiring_right(delete_right, delete_button())}
        </PageHeading>
        {tab_links}
        {move || match (problem.get(), tab.get()) {
            (Some(problem), _) => problem_state(&problem).into_any(),
            (_, Some("charts")) => view! { <UsageTab of=subject() /> }.into_any(),
            (_, Some("events")) => view! { <EventsTab of=subject() /> }.into_any(),
            (_, Some("terminal")) => view! { <TerminalTab name detail /> }.into_any(),
            (_, Some(_)) => view! { <YamlTab id=kind.id(&name.read_value()) version /> }.into_any(),
            (_, None) => {
                view! {
                    <div class:stale=detail
                        .is_stale>{detail.show(move |detail| overview(&cluster.read_value(), detail))}</div>
                }
                    .into_any()
            }
        }}
        {move || deleting.get().map(|uid| view! { <DeleteDialog kind name=name.get_value() uid on_close /> })}
    }
}

fn overview(
    cluster: &str,
    Detail { row, spec, eligibility, changes_before: changes, .. }: &Detail,
) -> impl IntoView + use<> {
    view! {
        <div class="flex flex-col gap-4">
            {changes_before(cluster, changes).map(|list| view! { <div class="card p-4">{list}</div> })}
            <section class="card" aria-label=t!("spec")>
                <dl class="facts">
                    {row
                        .message
                        .clone()
                        .map(|message| fact(t!("column-message"), view! { <p>{breakable(&message)}</p> }))}
                    {fact(t!("column-node"), node(cluster, row))}
                    {fact(t!("column-owner"), owner(cluster, row))} {spec_facts(spec)}
                    {fact(t!("column-restarts"), row.restarts)} {fact(t!("column-age"), age(row.created))}
                </dl>
            </section> {eligibility.as_ref().map(|found| eligible_nodes(None, found))}
        </div>
    }
}
