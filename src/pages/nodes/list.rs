//! The list of nodes.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        Target,
        right::{Right, Verb},
    },
    view::{
        nodes::{Column, List, Only, Query, Row, System},
        queries,
    },
};

use super::{
    actions::NodeActions,
    badges::{meter, node_badges, usage_text},
};
use crate::{
    address::{UrlState, use_cluster, use_url},
    i18n::{code, describe, t},
    live, paths,
    shared::rights::{left_out_notes, link_requiring_right},
    ui::{
        field::{Select, TextFilter, Toggle},
        heading::PageHeading,
        notice::no_matches,
        table::{Align, Selection, Sorting, column, pager, sort_heading, table, wide_column},
        text::breakable,
        time::age,
    },
};

const VERSION_KEYS: [&str; 3] = ["kubelet", "os", "kernel"];

#[component]
pub fn NodesPage() -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let selection = Selection::<Target>::new();
    let join = paths::join(&cluster);
    let actions = NodeActions::new(move || selection.items(), Callback::new(move |()| selection.clear()));
    let query = Memo::new(move |_| Query {
        search: url.text("search"),
        selector: url.text("selector"),
        only: url.choice("only"),
        sort: url.choice("sort").unwrap_or_default(),
        descending: url.text("order") == "desc",
        page: url.page(),
        with_system: url.get("versions").is_some(),
        system: System { kubelet: url.text("kubelet"), os: url.text("os"), kernel: url.text("kernel") },
    });
    let list = live::watch(move || Some(queries::nodes(query.get())));
    let filters = [Only::Unhealthy, Only::Cordoned, Only::Tainted, Only::UnreadyAgents]
        .map(|only| (code(&only), describe("only", &only)));
    let filters: Vec<_> = [(String::new(), t!("all-nodes"))].into_iter().chain(filters).collect();
    let rows = move |List { page, .. }: &List| {
        if page.total == 0 {
            return no_matches(paths::nodes(&cluster));
        }
        let sorting = query.with(|query| Sorting { column: query.sort, descending: query.descending });
        let sorted = |column: Column, align| sort_heading(url, column, sorting, align);
        let select_all = selection.checkbox(t!("select-all"), page.rows.iter().map(Row::target).collect());
        let mut head = vec![
            view! { <td class="w-0">{select_all}</td> }.into_any(),
            sorted(Column::Name, Align::Text),
            sorted(Column::Status, Align::Text),
        ];
        if page.rows.iter().any(|node| node.system.is_some()) {
            head.extend([column(t!("kubelet")), column(t!("node-os")), wide_column(t!("node-kernel"))]);
        } else {
            head.extend([column(t!("roles")), wide_column(t!("taints"))]);
            head.extend(
                [Column::Cpu, Column::Memory, Column::Pods].map(|column| sorted(column, Align::Number)),
            );
        }
        head.push(sorted(Column::Age, Align::Number));
        let rows = page.rows.iter().map(|node| row(&cluster, url, node, selection)).collect();
        (table(t!("nodes"), head, rows), pager(url, page)).into_any()
    };
    let add_node =
        link_requiring_right(Right::tokens(Verb::Create), "button primary", t!("add-node"), move || {
            Some(join.clone())
        });
    let total = move || list.read(|list| t!("node-count", count = list.page.total));
    view! {
        <PageHeading title=t!("nodes")>{add_node}</PageHeading>
        <div class="card overflow-clip" class:stale=list.is_stale>
            <div class="card-heading" role="search">
                <Select key="only" label=t!("show") options=filters />
                <TextFilter key="search" label=t!("search") placeholder=t!("search-nodes") />
                <TextFilter
                    key="selector"
                    label=t!("label-selector")
                    placeholder=t!("node-selector-example")
                    mono=true
                />
                <Toggle key="versions" label=t!("node-versions") />
                {move || VERSION_KEYS.map(|key| version_filter(url, key))}
                <span class="ml-auto text-muted" role="status">
                    {total}
                </span>
            </div>
            {list.show(move |list| (rows(list), left_out_notes(&list.left_out)))}
            <p class="card-note">{t!("nodes-note")}</p>
            {selection.bar(move || actions.buttons(|| None))}
        </div>
        {actions.dialogs()}
    }
}

/// Shows a filter by version that is on, as a link that takes it off.
fn version_filter(url: UrlState, key: &str) -> Option<AnyView> {
    let label = t!("node-version-filter", version = url.get(key)?);
    Some(
        view! {
            <a class="button" href=url.with(&[(key, "")])>
                {label}
            </a>
        }
        .into_any(),
    )
}

/// Each version is a link to the nodes that have it.
fn version_cells(url: UrlState, System { kubelet, os, kernel }: &System) -> AnyView {
    let cell = |(key, version): (&str, &String)| {
        let link = (!version.is_empty()).then(|| {
            view! {
                <a class="link font-mono" href=url.with(&[(key, version)])>
                    {version.clone()}
                </a>
            }
        });
        view! { <td>{link}</td> }.into_any()
    };
    Vec::from_iter(VERSION_KEYS.into_iter().zip([kubelet, os, kernel]).map(cell)).into_any()
}

fn usual_cells(node: &Row) -> AnyView {
    let usage = match &node.usage {
        Some([cpu, memory, pods]) => view! {
            <td class="number">{meter(cpu)}</td>
            <td class="number">{meter(memory)}</td>
            <td class="number">{usage_text(pods)}</td>
        }
        .into_any(),
        None => view! { <td colspan="3"></td> }.into_any(),
    };
    let taint = |taint: &String| {
        view! {
            <span class="chip">{breakable(taint)}</span>
            " "
        }
    };
    view! {
        <td>{node.roles.join(", ")}</td>
        <td class="min-w-48 whitespace-normal wrap-anywhere">
            <p class="chips">{node.taints.iter().map(taint).collect_view()}</p>
        </td>
        {usage}
    }
    .into_any()
}

fn row(cluster: &str, url: UrlState, node: &Row, selection: Selection<Target>) -> AnyView {
    view! {
        <tr>
            <td>{selection.checkbox(t!("select-one", name = &node.name), vec![node.target()])}</td>
            <th scope="row">
                <a class="link font-mono font-medium" href=paths::node(cluster, &node.name)>
                    {node.name.clone()}
                </a>
            </th>
            <td>{node_badges(node)}</td>
            {node.system.as_ref().map_or_else(|| usual_cells(node), |system| version_cells(url, system))}
            <td class="number text-muted">{age(node.created)}</td>
        </tr>
    }
    .into_any()
}
