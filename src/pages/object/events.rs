//! The events of a workload and its pods.

use leptos::prelude::*;
use rollcall_model::{
    record::Event,
    view::{Name, Topic, detail::Events},
    workload::WorkloadKind,
};

use crate::{
    i18n::t,
    live,
    pages::marks::left_out,
    ui::{
        notice::{EmptyState, Tone, badge},
        table::{column, number_column, pager, table, wide_column},
        time::age,
        url::use_url,
    },
};

#[component]
pub fn EventsTab(kind: WorkloadKind, name: StoredValue<Name>) -> impl IntoView {
    let url = use_url();
    let events =
        live::watch::<Events>(move || Some(Topic::Events { kind, of: name.get_value(), page: url.page() }));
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
        (table(t!("tab-events"), head, events.page.rows.iter().map(row).collect()), pager(url, &events.page))
            .into_any()
    };
    view! { <section class="card">{events.show(move |events| (rows(events), left_out(&events.left_out)))}</section> }
}

fn row(event: &Event) -> AnyView {
    view! {
        <tr>
            <td class="number text-muted">{age(event.last_seen)}</td>
            <td>{badge(if event.warning { Tone::Warn } else { Tone::Quiet }, event.reason.clone())}</td>
            <td class="font-mono">{event.about.clone()}</td>
            <td class="min-w-64 whitespace-normal wrap-anywhere">{event.message.clone()}</td>
            <td class="number">{event.count}</td>
        </tr>
    }
    .into_any()
}
