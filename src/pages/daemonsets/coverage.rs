//! The coverage page: a table of every DaemonSet against groups of nodes.

use leptos::prelude::*;
use rollcall_model::{
    api::{Kind, WorkloadKind},
    view::{
        coverage::{Cell, Coverage, Row},
        queries,
    },
};

use super::grid::{GroupBy, group_label, group_title};
use crate::{
    address::{use_cluster, use_url},
    i18n::{describe_node, t},
    live, paths,
    shared::{badges::live_badge, rights::left_out_notes},
    ui::{
        heading::PageHeading,
        notice::{EmptyState, Tone, badge},
        table::{column, pager, table, wide_column},
        text::breakable,
    },
};

const KINDS: [Kind; 3] = [Kind::DaemonSets, Kind::Pods, Kind::Nodes];

#[component]
pub fn CoveragePage() -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let coverage = live::watch(move || Some(queries::coverage(group_label(url), url.page())));
    let keys = Memo::new(move |_| coverage.read(|coverage| coverage.label_keys.clone()).unwrap_or_default());
    let summary = move || {
        coverage.read(|Coverage { with_gaps, page, left_out, .. }| {
            if live::is_any_stale(&KINDS) {
                t!("coverage-stale")
            } else if left_out.is_empty() {
                t!("coverage-summary", count = *with_gaps, total = page.total)
            } else {
                t!("coverage-partial", count = *with_gaps, total = page.total)
            }
        })
    };
    let matrix = move |coverage: &Coverage| {
        if coverage.page.total == 0 && !coverage.left_out.is_empty() {
            return ().into_any();
        }
        if coverage.page.total == 0 {
            let kind = WorkloadKind::DaemonSet.name();
            let help = t!("no-workloads-help", kind = kind);
            return view! { <EmptyState title=t!("no-workloads", kind = kind)>{help}</EmptyState> }
                .into_any();
        }
        let groups = coverage.groups.iter().map(|(name, count)| {
            let nodes = t!("node-count", count = *count);
            view! {
                <th scope="col">
                    <span class="block font-mono text-ink">{group_title(name)}</span>
                    " "
                    {nodes}
                </th>
            }
            .into_any()
        });
        let head = [column(WorkloadKind::DaemonSet.name().into())]
            .into_iter()
            .chain(groups)
            .chain([wide_column(t!("coverage-worst"))]);
        let rows = coverage.page.rows.iter().map(|found| row(&cluster, &url.text("group"), found)).collect();
        (table(t!("coverage"), head.collect(), rows), pager(url, &coverage.page)).into_any()
    };
    view! {
        <PageHeading title=t!("coverage") />
        <section class="card" class:stale=coverage.is_stale>
            <div class="card-heading">
                <p class="mr-auto font-medium" role="status">
                    {summary}
                </p>
                <GroupBy keys />
            </div>
            {coverage.show(move |coverage| (matrix(coverage), left_out_notes(&coverage.left_out)))}
            <p class="card-note">{t!("coverage-help")}</p>
        </section>
    }
}

fn row(cluster: &str, group: &str, row: &Row) -> AnyView {
    let address = paths::with_query(
        paths::workload(cluster, WorkloadKind::DaemonSet, &row.name),
        [("group", group)].into_iter(),
    );
    let cell = |&Cell { covered, gaps, accepted }: &Cell| {
        let figure = t!("coverage-cell", covered = covered, wanted = covered + gaps);
        let shown = match (covered, gaps) {
            (0, 0) if accepted > 0 => ().into_any(),
            (0, 0) => {
                view! { <span class="text-xs text-muted">{t!("standing-not-selected")}</span> }.into_any()
            }
            (_, 0) => live_badge(&KINDS, Tone::Good, figure).into_any(),
            (0, _) => badge(Tone::Bad, figure).into_any(),
            _ => badge(Tone::Warn, figure).into_any(),
        };
        let accepted = (accepted > 0).then(|| {
            view! {
                " "
                <span class="block text-xs text-muted">{t!("coverage-accepted", count = accepted)}</span>
            }
        });
        view! { <td class="tabular-nums">{shown} {accepted}</td> }
    };
    let worst = row.worst.as_ref().map(|(worst, count)| {
        let rest = (row.gaps > *count).then(|| t!("coverage-rest", count = row.gaps - count));
        view! {
            {breakable(&t!("nodes-because", count = *count, why = describe_node(worst)))}
            " "
            <span class="block text-xs text-muted">{rest}</span>
        }
    });
    view! {
        <tr>
            <th scope="row" class="font-mono">
                <a class="link font-medium" href=address>
                    {row.name.name.clone()}
                </a>
                " "
                <span class="block text-xs text-muted">{row.name.namespace.clone()}</span>
            </th>
            {row.cells.iter().map(cell).collect_view()}
            <td class="min-w-64 whitespace-normal">
                {row.lacks_nodes.then(|| view! { <p>{badge(Tone::Bad, t!("gap-no-nodes"))}</p> })} {worst}
            </td>
        </tr>
    }
    .into_any()
}
