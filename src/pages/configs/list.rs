//! The list of ConfigMaps or of Secrets.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        ConfigKind,
        right::{Right, Verb},
    },
    view::{
        configs::{List, Row},
        queries,
    },
};

use super::cells::{format_size, workload_link};
use crate::{
    address::{use_cluster, use_url},
    i18n::t,
    live::{self, use_default_namespace},
    pages::reload::reload_controller_notes,
    paths,
    shared::rights::{left_out_notes, link_requiring_right},
    ui::{
        field::TextFilter,
        heading::PageHeading,
        notice::{Tone, and_more, badge, no_matches},
        table::{column, number_column, pager, table, wide_column},
        time::age,
    },
};

pub fn list_page(kind: ConfigKind) -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let title = t!("workloads", kind = kind.name());
    let list = live::watch(move || {
        Some(queries::configs(kind, url.get("namespace"), url.text("search"), url.page()))
    });
    let all = paths::configs(&cluster, kind);
    let label = title.clone();
    let new = format!("{all}/new");
    let create_href =
        move || paths::with_query(new.clone(), [("namespace", url.text("namespace").as_str())].into_iter());
    let rows = move |List { page, .. }: &List| {
        if page.total == 0 {
            return no_matches(all.clone());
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
            table(label.clone(), head, page.rows.iter().map(|config| row(&cluster, kind, config)).collect()),
            pager(url, page),
        )
            .into_any()
    };
    let create_link = move || {
        let namespace = url.get("namespace").unwrap_or_else(use_default_namespace);
        let right = Right::new(Verb::Create, kind.cached(), Some(&namespace));
        let create_href = create_href.clone();
        link_requiring_right(right, "button primary", t!("apply-create", kind = kind.name()), move || {
            Some(create_href())
        })
    };
    let total = move || list.read(|list| t!("workload-count", count = list.page.total, kind = kind.name()));
    view! {
        <PageHeading title>{create_link}</PageHeading>
        <div class="card" class:stale=list.is_stale>
            <div class="card-heading" role="search">
                <TextFilter
                    key="namespace"
                    label=t!("column-namespace")
                    placeholder=t!("all-namespaces")
                    mono=true
                />
                <TextFilter key="search" label=t!("search") placeholder=t!("search") />
                <span class="ml-auto text-muted" role="status">
                    {total}
                </span>
            </div>
            {list.show(move |list| (rows(list), left_out_notes(&list.left_out)))}
            {reload_controller_notes()}
        </div>
    }
}

fn row(cluster: &str, kind: ConfigKind, row: &Row) -> AnyView {
    let users = row.users.iter().map(|user| (workload_link(cluster, user), " ")).collect_view();
    view! {
        <tr>
            <th scope="row" class="max-lg:min-w-44 max-lg:whitespace-normal max-lg:wrap-anywhere">
                <a class="link font-mono font-medium" href=paths::config(cluster, kind, &row.name)>
                    {row.name.name.clone()}
                </a>
                " "
                {row.is_immutable.then(|| badge(Tone::Quiet, t!("immutable")))}
                <span class="block text-xs text-muted">
                    {(row.secret_type != "Opaque").then(|| row.secret_type.clone())}
                </span>
            </th>
            <td class="font-mono">{row.name.namespace.clone()}</td>
            <td>
                <p class="chips gap-x-4">{users} {and_more(row.user_count - row.users.len())}</p>
            </td>
            <td class="number">{row.keys}</td>
            <td class="number text-muted">{format_size(row.bytes)}</td>
            <td class="number text-muted">{age(row.created)}</td>
        </tr>
    }
    .into_any()
}
