//! The events of a workload with its pods, or of a node.

use leptos::prelude::*;
use rollcall_model::view::{
    events::{Events, Row, Subject},
    queries,
};

use crate::{
    address::{use_cluster, use_url},
    i18n::t,
    live,
    shared::{links::node_links, rights::left_out_notes},
    ui::{
        notice::{EmptyState, Tone, badge},
        table::{column, number_column, pager, table, wide_column},
        text::breakable,
        time::age,
    },
};

#[component]
pub fn EventsTab(of: Subject) -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let events = live::watch(move || Some(queries::events(of.clone(), url.page())));
    let rows = move |events: &Events| {
        if events.page.total == 0 {
            return view! { <EmptyState title=t!("no-events")>{t!("no-events-help")}</EmptyState> }
                .into_any();
        }
        let head = vec![
            number_column(t!("column-last-seen")),
            column(t!("column-reason")),
            column(t!("column-object")),
            wide_column(t!("column-message")),
            number_column(t!("column-count")),
        ];
        (
            table(
                t!("tab-events"),
                head,
                events.page.rows.iter().map(|found| row(&cluster, found)).collect(),
            ),
            pager(url, &events.page),
        )
            .into_any()
    };
    view! {
        <section class="card" class:stale=events.is_stale>
            {events.show(move |events| (rows(events), left_out_notes(&events.left_out)))}
        </section>
    }
}

fn row(cluster: &str, Row { latest: event, count, objects, nodes, node_count }: &Row) -> AnyView {
    let others = (*objects > 1).then(|| {
        let text = t!("event-others", count = objects - 1);
        view! { <span class="block font-sans text-xs text-muted">{text}</span> }
    });
    let nodes = (!event.about.starts_with("Node/")).then(|| node_links(cluster, nodes.iter(), *node_count));
    view! {
        <tr>
            <td class="number text-muted">{age(event.last_seen)}</td>
            <td>{badge(if event.warning { Tone::Warn } else { Tone::Quiet }, event.reason.clone())}</td>
            <td class="font-mono">{event.about.clone()} {others}</td>
            <td class="min-w-48 whitespace-normal wrap-anywhere">
                <p>{breakable(&event.message)}</p>
                {nodes}
            </td>
            <td class="number">{*count}</td>
        </tr>
    }
    .into_any()
}
