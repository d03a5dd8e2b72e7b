//! Pods by node: the grid's twin, for keyboards and screen readers too.

use leptos::prelude::*;
use rollcall_model::view::{
    Name, Page, Topic,
    fleet::{PodRow, Query, Row},
    state::NodeState,
};

use super::marks::node_state;
use crate::{
    i18n::{code, describe, t},
    live,
    pages::route::use_cluster,
    paths,
    ui::{
        field::{Select, TextFilter},
        notice::EmptyState,
        table::pager,
        time::age,
        url::use_url,
    },
};

#[component]
pub fn PodTable(name: StoredValue<Name>) -> impl IntoView {
    let (url, cluster) = (use_url(), use_cluster());
    let query = move || Query { search: url.text("search"), state: url.choice("state"), page: url.page() };
    let page = live::watch::<Page<Row>>(move || Some(Topic::Pods { of: name.get_value(), query: query() }));
    let states = NodeState::ALL.iter().map(|state| (code(state), describe("node", state)));
    let states: Vec<_> = [(String::new(), t!("all-states"))].into_iter().chain(states).collect();
    let table = move |page: &Page<Row>| {
        if page.total == 0 {
            let all = url.with(&[("search", ""), ("state", "")]);
            return view! { <EmptyState title=t!("no-matches")><a class="button" href=all data-noscroll>{t!("clear-filters")}</a></EmptyState> }
                .into_any();
        }
        let logs = |pod: &str| paths::logs(&cluster, &name.read_value().namespace, pod);
        view! {
            <div class="overflow-x-auto">
                <table class="data-table" aria-label=t!("pods-by-node")>
                    <thead>
                        <tr>
                            <th scope="col">{t!("column-node")}</th>
                            <th scope="col">{t!("column-state")}</th>
                            <th scope="col">{t!("column-pod")}</th>
                            <th scope="col" class="w-1/3">{t!("column-status")}</th>
                            <th scope="col" class="number max-lg:hidden">{t!("column-revision")}</th>
                            <th scope="col" class="number">{t!("column-restarts")}</th>
                            <th scope="col" class="number max-lg:hidden">{t!("column-age")}</th>
                            <th scope="col">{t!("logs")}</th>
                        </tr>
                    </thead>
                    <tbody>{page.rows.iter().flat_map(|row| node_rows(row, &logs)).collect_view()}</tbody>
                </table>
            </div>
            {pager(url, page)}
        }
        .into_any()
    };
    view! {
        <section class="card xl:col-span-2">
            <div class="card-heading">
                <h2 class="mr-auto">{t!("pods-by-node")}</h2>
                <Select key="state" label=t!("column-state") options=states />
                <TextFilter key="search" label=t!("search") placeholder=t!("search-pods") />
            </div>
            {page.show(table)}
        </section>
    }
}

/// A row for each of the node's pods, or one that shows its taints if it has none.
fn node_rows(row: &Row, logs: &dyn Fn(&str) -> String) -> Vec<AnyView> {
    let line = |rest: AnyView| {
        let flags = [row.not_ready.then(|| t!("flag-not-ready")), row.cordoned.then(|| t!("flag-cordoned"))];
        let flags =
            flags.into_iter().flatten().map(|flag| view! { " " <span class="chip ml-1">{flag}</span> });
        view! {
            <tr>
                <th scope="row" class="font-mono">{row.node.clone()} {flags.collect_view()}</th>
                <td>{node_state(row.state)}</td>
                {rest}
            </tr>
        }
        .into_any()
    };
    if row.pods.is_empty() {
        let taints = (!row.taints.is_empty()).then(|| t!("node-taints", taints = row.taints.join(", ")));
        return vec![line(
            view! { <td colspan="6" class="whitespace-normal text-muted">{taints}</td> }.into_any(),
        )];
    }
    row.pods.iter().map(|pod| line(pod_cells(pod, logs(&pod.name)).into_any())).collect()
}

fn pod_cells(pod: &PodRow, logs: String) -> impl IntoView + use<> {
    view! {
        <td class="font-mono">{pod.name.clone()}</td>
        <td class="whitespace-normal">
            {pod.status.clone()}
            {pod.message.clone().map(|message| view! { <p class="text-xs text-muted wrap-anywhere">{message}</p> })}
        </td>
        <td class="number max-lg:hidden">{pod.revision}</td>
        <td class="number" class=("text-warn", pod.restarts > 0)>{pod.restarts}</td>
        <td class="number text-muted max-lg:hidden">{age(pod.created)}</td>
        <td><a class="link" href=logs aria-label=t!("logs-of", pod = &pod.name)>{t!("logs")}</a></td>
    }
}
