//! The table, with a live column for each cluster.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, Problem, WorkloadKind},
    view::{
        compare::{self, Cell, Inventory, Row, Summary},
        queries,
    },
};

use super::templates::diff_address;
use crate::{
    address::{UrlState, use_url},
    i18n::{describe, t},
    live::{self, Live, SocketState},
    paths,
    shared::{badges::health_badge, pod_spec::describe_strategy, versions::versions},
    ui::{
        notice::{Callout, Tone, badge},
        table::{column, table},
        text::breakable,
    },
};

#[component]
pub fn Comparison(contexts: Vec<String>) -> impl IntoView {
    let url = use_url();
    let follow = |context: &String| live::watch_in(context.clone(), || Some(queries::inventory()));
    let columns = Vec::from_iter(contexts.iter().map(follow));
    let socket = live::use_socket_state();
    move || {
        if socket.get() != SocketState::Open {
            return view! {
                <div class="p-3">
                    <Callout tone=Tone::Warn>{t!("compare-disconnected")}</Callout>
                </div>
            }
            .into_any();
        }
        let inventories = Vec::from_iter(columns.iter().map(|column| column.read(Clone::clone)));
        let rows = compare::rows(&Vec::from_iter(inventories.iter().map(Option::as_ref)));
        let headings = contexts.iter().zip(&columns).map(|(context, inventory)| heading(context, *inventory));
        let head = [column(WorkloadKind::DaemonSet.name().into())].into_iter().chain(headings);
        let differing = rows.iter().filter(|row| !row.differences.is_empty()).count();
        let is_complete =
            inventories.iter().all(|found| found.as_ref().is_some_and(|found| !found.is_partial));
        let summary = if is_complete {
            t!("compare-summary", count = differing, total = rows.len())
        } else {
            t!("compare-summary-partial", count = differing, total = rows.len())
        };
        view! {
            <p class="px-4 py-2 font-medium" role="status">
                {summary}
            </p>
            {table(
                t!("compare-clusters"),
                head.collect(),
                rows.iter().map(|found| row(url, &contexts, found)).collect(),
            )}
            <p class="card-note">{t!("compare-help")}</p>
        }
        .into_any()
    }
}

fn heading(context: &str, inventory: Live<Inventory>) -> AnyView {
    let (class, note) = match (inventory.problem(), inventory.read(|found| (found.nodes, found.is_partial))) {
        (_, Some((nodes, false))) => ("", t!("node-count", count = nodes)),
        (_, Some((_, true))) => ("text-warn", t!("compare-partial")),
        (None | Some(Problem::Loading), _) => ("", describe("problem", &Problem::Loading)),
        (Some(problem), _) => ("text-bad", describe("problem", &problem)),
    };
    view! {
        <th scope="col" class="w-96 align-top">
            <a class="link font-mono" href=paths::home(context) rel="external">
                {breakable(context)}
            </a>
            " "
            <span class=format!("block max-w-72 whitespace-normal {class}")>{breakable(&note)}</span>
        </th>
    }
    .into_any()
}

fn row(url: UrlState, contexts: &[String], Row { name, cells, differences }: &Row<'_>) -> AnyView {
    let first = contexts.iter().zip(cells).find_map(|(context, cell)| Some((context, cell.summary()?)));
    let cell = |(context, cell): (&String, &Cell<'_>)| {
        let content = match cell {
            Cell::Found(summary) => {
                let other = first.filter(|(_, first)| first.template_digest != summary.template_digest);
                let diff_link = other.map(|(other, _)| {
                    view! {
                        <a class="link text-xs" href=diff_address(url, name, other, context) data-noscroll>
                            {t!("compare-templates")}
                        </a>
                    }
                });
                (found(context, name, summary), diff_link).into_any()
            }
            Cell::Absent => badge(Tone::Warn, t!("compare-absent")).into_any(),
            Cell::Unknown => badge(Tone::Quiet, t!("cannot-tell")).into_any(),
        };
        view! { <td class="align-top">{content}</td> }
    };
    let difference = |difference| {
        view! {
            <span class="block font-sans text-xs text-warn">{describe("difference", difference)}</span>
            " "
        }
    };
    view! {
        <tr>
            <th scope="row" class="align-top font-mono">
                <span class="font-medium">{name.name.clone()}</span>
                " "
                <span class="block text-xs text-muted">{name.namespace.clone()}</span>
                " "
                {differences.iter().map(difference).collect_view()}
            </th>
            {contexts.iter().zip(cells).map(cell).collect_view()}
        </tr>
    }
    .into_any()
}

fn found(context: &str, name: &Name, summary: &Summary) -> AnyView {
    let (kind, Summary { health, coverage, strategy, phase, .. }) = (WorkloadKind::DaemonSet, summary);
    let guard = match (summary.waves(), phase) {
        (None, _) => t!("compare-unguarded"),
        (Some(_), None) => describe_strategy(strategy),
        (Some(_), Some(phase)) => format!("{} · {}", describe_strategy(strategy), describe("phase", phase)),
    };
    view! {
        <p class="mb-1">{health_badge(kind, *health)}</p>
        <p>
            <a
                class="link"
                class=("text-warn", coverage.gaps > 0)
                href=paths::workload(context, kind, name)
                rel="external"
            >
                {t!(
                    "compare-coverage", covered = coverage.covered, wanted = coverage.covered + coverage.gaps
                )}
            </a>
        </p>
        {versions(&summary.versions)}
        <p class="text-xs whitespace-normal text-muted">{guard}</p>
    }
    .into_any()
}
