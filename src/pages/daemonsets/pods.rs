//! The table of a DaemonSet's pods by node. It holds what the grid shows, in a form that keyboards and screen readers
//! can use.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, Target, WorkloadKind},
    view::{
        Page,
        fleet::{PodRow, Query, Row},
        queries,
        state::NodeState,
    },
};

use crate::{
    address::{use_cluster, use_url},
    i18n::{code, describe, describe_node, t},
    live, paths,
    shared::{badges::node_state_badge, links::pod_links},
    ui::{
        field::{Select, TextFilter},
        notice::EmptyState,
        table::{Selection, pager},
        text::breakable,
        time::age,
    },
};

pub(super) const PODS_BY_NODE_ID: &str = "pods-by-node";

/// While `selection` is set, outdated pods can be ticked. The children are shown under the table.
#[component]
pub fn PodsByNode(
    name: StoredValue<Name>,
    #[prop(optional, into)] selection: Signal<Option<Selection<Target>>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let query = move || Query {
        search: url.text("search"),
        state: url.choice("state"),
        revision: url.text("revision").parse().ok(),
        page: url.page(),
    };
    let page = live::watch(move || Some(queries::pods_by_node(name.get_value(), query())));
    let states = NodeState::ALL.iter().map(|state| (code(state), describe("node", state)));
    let states: Vec<_> = [(String::new(), t!("all-states"))].into_iter().chain(states).collect();
    let table = move |&is_empty: &bool| {
        if is_empty {
            let all = url.with(&[("search", ""), ("state", ""), ("revision", "")]);
            return view! {
                <EmptyState title=t!("no-matches")>
                    <a class="button" href=all data-noscroll>
                        {t!("clear-filters")}
                    </a>
                </EmptyState>
            }
            .into_any();
        }
        let cluster = cluster.clone();
        let rows = move |row: &Row| node_rows(&cluster, &name.read_value().namespace, row, selection.get());
        view! {
            <div class="below-the-fold overflow-x-auto">
                <table class="data-table" aria-label=t!("pods-by-node")>
                    <thead>
                        <tr>
                            <th scope="col">{t!("column-node")}</th>
                            <th scope="col">{t!("column-state")}</th>
                            <th scope="col">{t!("column-pod")}</th>
                            <th scope="col" class="w-1/3">
                                {t!("column-status")}
                            </th>
                            <th scope="col" class="number max-lg:hidden">
                                {t!("column-revision")}
                            </th>
                            <th scope="col" class="number">
                                {t!("column-restarts")}
                            </th>
                            <th scope="col" class="number max-lg:hidden">
                                {t!("column-age")}
                            </th>
                            <th scope="col">{t!("logs")}</th>
                        </tr>
                    </thead>
                    <tbody>{page.each(|page| &page.rows, rows)}</tbody>
                </table>
            </div>
            {page.show_part(Page::outline, move |page| pager(url, page))}
        }
        .into_any()
    };
    view! {
        <section id=PODS_BY_NODE_ID class="card overflow-clip xl:col-span-2" class:stale=page.is_stale>
            <div class="card-heading">
                <h2 class="mr-auto">{t!("pods-by-node")}</h2>
                <Show when=move || url.get("revision").is_some()>
                    <Select
                        key="revision"
                        label=t!("column-revision")
                        options=vec![(String::new(), t!("all-revisions"))]
                    />
                </Show>
                <Select key="state" label=t!("column-state") options=states />
                <TextFilter key="search" label=t!("search") placeholder=t!("search-pods") />
            </div>
            {page.show_part(|page| page.total == 0, table)}
            {children.map(|children| children())}
        </section>
    }
}

/// A row for each of the node's pods, or one that says why it has none.
fn node_rows(
    cluster: &str,
    namespace: &str,
    row: &Row,
    selection: Option<Selection<Target>>,
) -> Vec<AnyView> {
    let line = |outdated: Option<Target>, rest: AnyView| {
        let checkbox = selection.map(|selection| {
            let checkbox =
                outdated.map(|pod| selection.checkbox(t!("select-one", name = &row.node), vec![pod]));
            view! { <span class="inline-block w-6">{checkbox}</span> }
        });
        let flags = [row.not_ready.then(|| t!("flag-not-ready")), row.cordoned.then(|| t!("flag-cordoned"))];
        let flags = flags.into_iter().flatten().map(|flag| {
            view! {
                " "
                <span class="chip ml-1">{flag}</span>
            }
        });
        let link = view! {
            <a class="link" href=paths::node(cluster, &row.node)>
                {row.node.clone()}
            </a>
        };
        view! {
            <tr>
                <th scope="row" class="font-mono">
                    {checkbox}
                    {link}
                    {flags.collect_view()}
                </th>
                <td>{node_state_badge(row.state)}</td>
                {rest}
            </tr>
        }
        .into_any()
    };
    if row.pods.is_empty() {
        let why = row.account.as_ref().map(|account| breakable(&describe_node(account)));
        return vec![line(
            None,
            view! { <td colspan="6" class="whitespace-normal text-muted">{why}</td> }.into_any(),
        )];
    }
    row.pods
        .iter()
        .map(|pod| line(pod.outdated.clone(), pod_cells(cluster, namespace, pod).into_any()))
        .collect()
}

fn pod_cells(cluster: &str, namespace: &str, pod: &PodRow) -> impl IntoView + use<> {
    let name = Name { namespace: namespace.into(), name: pod.name.clone() };
    view! {
        <td>
            <a class="link font-mono" href=paths::workload(cluster, WorkloadKind::Pod, &name)>
                {pod.name.clone()}
            </a>
        </td>
        <td class="whitespace-normal">
            {pod.status.clone()}
            {pod
                .message
                .clone()
                .map(|message| {
                    view! { <p class="text-xs text-muted wrap-anywhere">{breakable(&message)}</p> }
                })}
        </td>
        <td class="number max-lg:hidden">{pod.revision}</td>
        <td class="number" class=("text-warn", pod.restarts > 0)>
            {pod.restarts}
        </td>
        <td class="number text-muted max-lg:hidden">{age(pod.created)}</td>
        <td>{pod_links(cluster, &name)}</td>
    }
}
