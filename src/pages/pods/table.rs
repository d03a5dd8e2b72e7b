//! A live table of pods, and the cells that the page of one pod shows too.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, WorkloadKind},
    view::{
        pods::{List, Row, Scope},
        queries,
    },
};

use crate::{
    address::{use_cluster, use_url},
    i18n::t,
    live, paths,
    shared::{badges::pod_status_badge, links::pod_links, rights::left_out_notes},
    ui::{
        field::TextFilter,
        notice::EmptyState,
        table::{column, number_column, pager, table, wide_column},
        text::breakable,
        time::age,
    },
};

/// Which of the optional columns are shown. A column that would be the same in every row is left out.
#[derive(Clone, Copy)]
struct Columns {
    /// The namespace is shown together with the owner.
    owner: bool,
    node: bool,
}

impl Columns {
    fn of(scope: &Scope) -> Self {
        Self { owner: !matches!(scope, Scope::Of(..)), node: !matches!(scope, Scope::OnNode(_)) }
    }
}

/// The children are further filters.
#[component]
pub fn PodTable(
    #[prop(into)] scope: Signal<Scope>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let list = live::watch(move || Some(queries::pods(scope.get(), url.text("search"), url.page())));
    let title = move || t!("workloads", kind = WorkloadKind::Pod.name());
    let rows = move |list: &List| {
        if list.page.total == 0 {
            return view! { <EmptyState title=t!("no-pods")>{t!("no-pods-help")}</EmptyState> }.into_any();
        }
        let columns = Columns::of(&scope.read());
        let head = [
            Some(column(t!("column-pod"))),
            columns.owner.then(|| column(t!("column-namespace"))),
            Some(wide_column(t!("column-status"))),
            columns.owner.then(|| column(t!("column-owner"))),
            columns.node.then(|| column(t!("column-node"))),
            Some(number_column(t!("column-restarts"))),
            Some(number_column(t!("column-age"))),
            Some(column(t!("logs"))),
        ];
        let rows = list.page.rows.iter().map(|pod| row(&cluster, pod, columns)).collect();
        (table(title(), head.into_iter().flatten().collect(), rows), pager(url, &list.page)).into_any()
    };
    let heading = move || list.read(|list| t!("pod-count", count = list.page.total)).unwrap_or_else(title);
    view! {
        <section class="card xl:col-span-2" class:stale=list.is_stale>
            <div class="card-heading">
                <h2 class="mr-auto">{heading}</h2>
                {children.map(|children| children())}
                <TextFilter key="search" label=t!("search") placeholder=t!("search-pods") />
            </div>
            {list.show(move |list| (rows(list), left_out_notes(&list.left_out)))}
        </section>
    }
}

fn row(cluster: &str, pod: &Row, columns: Columns) -> AnyView {
    let href = paths::workload(cluster, WorkloadKind::Pod, &pod.name);
    view! {
        <tr>
            <th scope="row">
                <a class="link font-mono" href=href>
                    {pod.name.name.clone()}
                </a>
            </th>
            {columns.owner.then(|| view! { <td class="font-mono">{pod.name.namespace.clone()}</td> })}
            <td class="min-w-40 whitespace-normal">
                {pod_status_badge(pod)}
                {pod
                    .message
                    .clone()
                    .map(|message| {
                        view! { <p class="mt-1 text-xs text-muted wrap-anywhere">{breakable(&message)}</p> }
                    })}
            </td>
            {columns.owner.then(|| view! { <td>{owner(cluster, pod)}</td> })}
            {columns.node.then(|| view! { <td>{node(cluster, pod)}</td> })}
            <td class="number" class=("text-warn", pod.restarts > 0)>
                {pod.restarts}
            </td>
            <td class="number text-muted">{age(pod.created)}</td>
            <td>{pod_links(cluster, &pod.name)}</td>
        </tr>
    }
    .into_any()
}

pub(super) fn owner(cluster: &str, pod: &Row) -> AnyView {
    let Some(owner) = pod.owner.clone() else {
        return view! { <span class="text-muted">{t!("none")}</span> }.into_any();
    };
    let name = Name { namespace: pod.name.namespace.clone(), name: owner.name.clone() };
    let href = WorkloadKind::named(&owner.kind).map(|kind| paths::workload(cluster, kind, &name));
    let link = view! {
        <a class="font-mono" class:link=href.is_some() href=href.clone()>
            {owner.name}
        </a>
    };
    view! {
        <span>
            <span class="text-muted">{owner.kind}</span>
            " "
            {link}
        </span>
    }
    .into_any()
}

pub(super) fn node(cluster: &str, pod: &Row) -> AnyView {
    match pod.node.as_str() {
        "" => view! { <span class="text-muted">{t!("none")}</span> }.into_any(),
        node => view! {
            <a class="link font-mono" href=paths::node(cluster, node)>
                {node.to_owned()}
            </a>
        }
        .into_any(),
    }
}
