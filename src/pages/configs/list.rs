//! The list of one kind.

use leptos::prelude::*;
use rollcall_model::{
    config::ConfigKind,
    right::{Right, Verb},
    view::{
        Topic,
        configs::{List, Row},
    },
};

use super::cells::{size, user_link};
use crate::{
    i18n::t,
    live::{self, use_default_namespace},
    pages::reload::service_notes,
    paths,
    routes::{use_cluster, use_url},
    shared::rights::{left_out, link_needing},
    ui::{
        field::TextFilter,
        heading::PageHeading,
        notice::{EmptyState, Tone, badge, more},
        table::{column, number_column, pager, table, wide_column},
        time::age,
    },
};

pub fn list_page(kind: ConfigKind) -> impl IntoView {
    let (url, cluster, title) = (use_url(), use_cluster(), t!("workloads", kind = kind.name()));
    let list = live::watch::<List>(move || {
        Some(Topic::Configs {
            kind,
            namespace: url.get("namespace"),
            search: url.text("search"),
            page: url.page(),
        })
    });
    let (all, label) = (paths::configs(&cluster, kind), title.clone());
    let new = format!("{all}/new");
    let create =
        move || paths::with_query(new.clone(), [("namespace", url.text("namespace").as_str())].into_iter());
    let rows = move |List { page, .. }: &List| {
        if page.total == 0 {
            let all = all.clone();
            return view! { <EmptyState title=t!("no-matches")><a class="button" href=all>{t!("clear-filters")}</a></EmptyState> }.into_any();
        }
        let head = vec![
            column(t!("column-name")),
            column(t!("column-namespace")),
            wide_column(t!("used-by")),
            number_column(t!("keys")),
            number_column(t!("column-size")),
            number_column(t!("column-age")),
        ];
        (
            table(label.clone(), head, page.rows.iter().map(|found| row(&cluster, kind, found)).collect()),
            pager(url, page),
        )
            .into_any()
    };
    view! {
        <PageHeading title>{move || {
            let right = Right::new(Verb::Create, kind.cached(), Some(&url.get("namespace").unwrap_or_else(use_default_namespace)));
            let create = create.clone();
            link_needing(right, "button primary", t!("apply-create", kind = kind.name()), move || Some(create()))
        }}</PageHeading>
        <div class="card">
            <div class="card-heading" role="search">
                <TextFilter key="namespace" label=t!("column-namespace") placeholder=t!("all-namespaces") mono=true />
                <TextFilter key="search" label=t!("search") placeholder=t!("search") />
                <span class="ml-auto text-muted" role="status">{move || list.read(|list| t!("workload-count", count = list.page.total, kind = kind.name()))}</span>
            </div>
            {list.show(move |list| (rows(list), left_out(&list.left_out)))}
            {service_notes()}
        </div>
    }
}

fn row(cluster: &str, kind: ConfigKind, row: &Row) -> AnyView {
    let users = row.users.iter().map(|user| (user_link(cluster, user), " ")).collect_view();
    view! {
        <tr>
            <th scope="row" class="max-lg:min-w-44 max-lg:whitespace-normal max-lg:wrap-anywhere">
                <a class="link font-mono font-medium" href=paths::config(cluster, kind, &row.name)>{row.name.name.clone()}</a> " "
                {row.is_immutable.then(|| badge(Tone::Quiet, t!("immutable")))}
                <span class="block text-xs text-muted">{(row.secret_type != "Opaque").then(|| row.secret_type.clone())}</span>
            </th>
            <td class="font-mono">{row.name.namespace.clone()}</td>
            <td><p class="chips gap-x-4">{users} {more(row.user_count - row.users.len())}</p></td>
            <td class="number">{row.keys}</td>
            <td class="number text-muted">{size(row.bytes)}</td>
            <td class="number text-muted">{age(row.created)}</td>
        </tr>
    }
    .into_any()
}
