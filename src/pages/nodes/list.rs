//! The list of nodes.

use leptos::prelude::*;
use rollcall_model::{
    change::Target,
    right::{Right, Verb},
    view::{
        Topic,
        nodes::{Column, List, Only, Query, Row},
    },
};

use super::{
    actions::Care,
    badges::{amounts, badges, meter},
};
use crate::{
    i18n::{code, describe, t},
    live, paths,
    routes::{use_cluster, use_url},
    shared::rights::{left_out, link_needing},
    ui::{
        field::{Select, TextFilter},
        heading::PageHeading,
        notice::EmptyState,
        table::{Selection, column, pager, sort_heading, table, wide_column},
        time::age,
    },
};

#[component]
pub fn NodesPage() -> impl IntoView {
    let (url, cluster, selection) = (use_url(), use_cluster(), Selection::<Target>::new());
    let (join, care) = (
        paths::join(&cluster),
        Care::new(move || selection.items(), Callback::new(move |()| selection.clear())),
    );
    let query = Memo::new(move |_| Query {
        search: url.text("search"),
        selector: url.text("selector"),
        only: url.choice("only"),
        sort: url.choice("sort").unwrap_or_default(),
        descending: url.text("order") == "desc",
        page: url.page(),
    });
    let list = live::watch::<List>(move || Some(Topic::Nodes(query.get())));
    let kinds =
        [Only::Unhealthy, Only::Cordoned, Only::Tainted].map(|only| (code(&only), describe("only", &only)));
    let kinds: Vec<_> = [(String::new(), t!("all-nodes"))].into_iter().chain(kinds).collect();
    let rows = move |List { page, .. }: &List| {
        if page.total == 0 {
            let all = paths::nodes(&cluster);
            return view! { <EmptyState title=t!("no-matches")><a class="button" href=all>{t!("clear-filters")}</a></EmptyState> }.into_any();
        }
        let sorted = |column: Column, numeric| {
            let descending = query.with(|query| (query.sort == column).then_some(query.descending));
            sort_heading(url, &code(&column), describe("column", &column), descending, numeric).into_any()
        };
        let head = vec![
            view! { <td class="w-0">{selection.checkbox(t!("select-all"), page.rows.iter().map(Row::target).collect())}</td> }.into_any(),
            sorted(Column::Name, false),
            sorted(Column::Status, false),
            column(t!("roles")),
            wide_column(t!("taints")),
            sorted(Column::Cpu, true),
            sorted(Column::Memory, true),
            sorted(Column::Pods, true),
            sorted(Column::Age, true),
        ];
        let rows = page.rows.iter().map(|node| row(&cluster, node, selection)).collect();
        (table(t!("nodes"), head, rows), pager(url, page)).into_any()
    };
    view! {
        <PageHeading title=t!("nodes")>{link_needing(Right::tokens(Verb::Create), "button primary", t!("add-node"), move || Some(join.clone()))}</PageHeading>
        <div class="card overflow-clip">
            <div class="card-heading" role="search">
                <Select key="only" label=t!("show") options=kinds />
                <TextFilter key="search" label=t!("search") placeholder=t!("search-nodes") />
                <TextFilter key="selector" label=t!("label-selector") placeholder=t!("node-selector-example") mono=true />
                <span class="ml-auto text-muted" role="status">{move || list.read(|list| t!("node-count", count = list.page.total))}</span>
            </div>
            {list.show(move |list| (rows(list), left_out(&list.left_out)))}
            <p class="card-note">{t!("nodes-note")}</p>
            {selection.bar(move || care.buttons(|| None))}
        </div>
        {care.dialogs()}
    }
}

fn row(cluster: &str, node: &Row, selection: Selection<Target>) -> AnyView {
    let usage = match &node.usage {
        Some([cpu, memory, pods]) => view! {
            <td class="number">{meter(cpu)}</td><td class="number">{meter(memory)}</td><td class="number">{amounts(pods)}</td>
        }
        .into_any(),
        None => view! { <td colspan="3"></td> }.into_any(),
    };
    let taint = |taint: &String| view! { <span class="chip">{taint.clone()}</span> " " };
    view! {
        <tr>
            <td>{selection.checkbox(t!("select-one", name = &node.name), vec![node.target()])}</td>
            <th scope="row"><a class="link font-mono font-medium" href=paths::node(cluster, &node.name)>{node.name.clone()}</a></th>
            <td>{badges(node)}</td>
            <td>{node.roles.join(", ")}</td>
            <td class="min-w-48 whitespace-normal wrap-anywhere"><p class="chips">{node.taints.iter().map(taint).collect_view()}</p></td>
            {usage}
            <td class="number text-muted">{age(node.created)}</td>
        </tr>
    }
    .into_any()
}
