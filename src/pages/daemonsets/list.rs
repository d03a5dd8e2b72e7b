//! The list of DaemonSets.

use leptos::prelude::*;
use rollcall_model::view::{
    Name, Page, Topic,
    list::{Column, List, Query, Row},
};

use super::{marks::health_badge, relabel::RelabelDialog};
use crate::{
    i18n::{code, describe, t},
    live,
    pages::route::use_cluster,
    paths,
    ui::{
        field::{Select, TextFilter},
        heading::PageHeading,
        notice::{Callout, EmptyState, Tone, problem_state},
        table::{Selection, pager, sort_heading},
        time::age,
        url::{UrlState, use_url},
    },
};

#[component]
pub fn ListPage() -> impl IntoView {
    let (url, cluster) = (use_url(), StoredValue::new(use_cluster()));
    let query = Memo::new(move |_| Query {
        namespace: url.get("namespace"),
        search: url.text("search"),
        selector: url.text("selector"),
        sort: url.choice("sort").unwrap_or_default(),
        descending: url.text("order") == "desc",
        page: url.page(),
    });
    let list = live::watch::<List>(move || Some(Topic::DaemonSets(query.get())));
    let limited = Memo::new(move |_| list.read(|list| list.limited) == Some(true));
    let namespaces = Memo::new(move |_| {
        let known = list.read(|list| list.namespaces.clone()).into_iter().flatten();
        [(String::new(), t!("all-namespaces"))]
            .into_iter()
            .chain(known.map(|name| (name.clone(), name)))
            .collect()
    });
    let total = move || {
        list.read(|list| list.page.as_ref().ok().map(|page| t!("daemonset-count", count = page.total)))
    };
    let create = move |view: &'static str| {
        move || {
            paths::new_daemon_set(
                &cluster.read_value(),
                &[("namespace", &url.text("namespace")), ("view", view)],
            )
        }
    };
    let (selection, relabelling) = (Selection::<Name>::new(), RwSignal::new(false));
    let selected = move || {
        (selection.count() > 0).then(|| view! {
            <div class="card-heading bg-accent/6">
                <span class="font-medium" role="status">{t!("selected-count", count = selection.count())}</span>
                <button type="button" class="button" on:click=move |_| relabelling.set(true)>{t!("edit-labels")}</button>
                <button type="button" class="button plain" on:click=move |_| selection.clear()>{t!("clear-selection")}</button>
            </div>
        })
    };
    view! {
        <PageHeading title=t!("daemonsets")>
            <a class="button" href=create("yaml")>{t!("create-from-yaml")}</a>
            <a class="button primary" href=create("")>{t!("create-daemonset")}</a>
        </PageHeading>
        <Show when=move || limited.get()><NamespacePrompt /></Show>
        <div class="card overflow-clip">
            <div class="card-heading" role="search">
                <Select key="namespace" label=t!("column-namespace") options=namespaces />
                <TextFilter key="search" label=t!("search") placeholder=t!("search-daemonsets") />
                <TextFilter key="selector" label=t!("label-selector") placeholder=t!("label-selector-example") mono=true />
                <span class="ml-auto text-muted" role="status">{total}</span>
            </div>
            {list.show(move |list| match &list.page {
                Ok(page) if page.total == 0 => empty(&cluster.read_value(), &query.read()).into_any(),
                Ok(page) => table(&cluster.read_value(), url, &query.read(), page, selection).into_any(),
                Err(problem) => problem_state(problem).into_any(),
            })}
            <div class="selection-bar">{selected}</div>
        </div>
        <Show when=move || relabelling.get()>
            <RelabelDialog names=untrack(|| selection.items()) on_close=Callback::new(move |()| relabelling.set(false)) />
        </Show>
    }
}

/// A user who cannot list across the cluster usually cannot list namespaces either, so they name theirs.
#[component]
fn NamespacePrompt() -> impl IntoView {
    let (url, typed) = (use_url(), RwSignal::new(String::new()));
    view! {
        <form
            class="mb-3"
            on:submit=move |event| {
                event.prevent_default();
                url.set(&[("namespace", typed.read().trim())]);
            }
        >
            <Callout tone=Tone::Quiet>
                <div class="flex flex-wrap items-center gap-2">
                    <p class="mr-auto">{t!("limited-namespaces")}</p>
                    <input class="input font-mono" aria-label=t!("other-namespace") placeholder=t!("other-namespace") maxlength="63" bind:value=typed />
                    <button type="submit" class="button">{t!("open-namespace")}</button>
                </div>
            </Callout>
        </form>
    }
}

fn empty(cluster: &str, query: &Query) -> impl IntoView + use<> {
    let all = paths::daemon_sets(cluster);
    if query.namespace.is_none() && query.search.is_empty() && query.selector.is_empty() {
        view! { <EmptyState title=t!("no-daemonsets")>{t!("no-daemonsets-help")}</EmptyState> }
    } else {
        view! { <EmptyState title=t!("no-matches")><a class="button" href=all>{t!("clear-filters")}</a></EmptyState> }
    }
}

fn table(
    cluster: &str,
    url: UrlState,
    query: &Query,
    page: &Page<Row>,
    selection: Selection<Name>,
) -> impl IntoView + use<> {
    let heading = |column: Column, numeric| {
        let descending = (query.sort == column).then_some(query.descending);
        sort_heading(url, &code(&column), describe("column", &column), descending, numeric)
    };
    let counts = [Column::Desired, Column::Current, Column::Ready, Column::Updated, Column::Available];
    view! {
        <div class="overflow-x-auto">
            <table class="data-table" aria-label=t!("daemonsets")>
                <thead>
                    <tr>
                        <td class="w-0">{selection.checkbox(t!("select-all"), page.rows.iter().map(|row| row.name.clone()).collect())}</td>
                        {[Column::Name, Column::Namespace, Column::Status].map(|column| heading(column, false))}
                        {counts.map(|column| heading(column, true))}
                        <th scope="col" class="max-xl:hidden">{t!("column-images")}</th>
                        {heading(Column::Age, true)}
                    </tr>
                </thead>
                <tbody>{page.rows.iter().map(|found| row(cluster, found, selection)).collect_view()}</tbody>
            </table>
        </div>
        {pager(url, page)}
    }
}

fn row(cluster: &str, row: &Row, selection: Selection<Name>) -> impl IntoView + use<> {
    let counts = row.counts;
    let count = |count: u32| view! { <td class=if count < counts.desired { "number font-semibold text-warn" } else { "number" }>{count}</td> };
    let images = row.images.join(", ");
    view! {
        <tr>
            <td>{selection.checkbox(t!("select-one", name = format!("{}/{}", row.name.namespace, row.name.name)), vec![row.name.clone()])}</td>
            <th scope="row"><a class="link font-mono font-medium" href=paths::daemon_set(cluster, &row.name)>{row.name.name.clone()}</a></th>
            <td class="font-mono">{row.name.namespace.clone()}</td>
            <td>{health_badge(row.health)}</td>
            {[counts.desired, counts.current, counts.ready, counts.updated, counts.available].map(count)}
            <td class="w-1/3 max-w-0 truncate font-mono text-muted max-xl:hidden" title=images.clone()>{images.clone()}</td>
            <td class="number text-muted">{age(row.created)}</td>
        </tr>
    }
}
