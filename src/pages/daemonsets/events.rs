//! The events of a DaemonSet and its pods.

use leptos::prelude::*;
use rollcall_model::{
    record::Event,
    view::{Name, Topic, detail::Events},
};

use super::marks::left_out;
use crate::{
    i18n::t,
    live,
    ui::{
        notice::{EmptyState, Tone, badge},
        table::pager,
        time::age,
        url::use_url,
    },
};

#[component]
pub fn EventsTab(name: StoredValue<Name>) -> impl IntoView {
    let url = use_url();
    let events =
        live::watch::<Events>(move || Some(Topic::Events { of: name.get_value(), page: url.page() }));
    let table = move |events: &Events| {
        if events.page.total == 0 {
            return view! { <EmptyState title=t!("no-events")>{t!("no-events-help")}</EmptyState> }
                .into_any();
        }
        view! {
            <div class="overflow-x-auto">
                <table class="data-table" aria-label=t!("tab-events")>
                    <thead>
                        <tr>
                            <th scope="col" class="number">{t!("column-last-seen")}</th>
                            <th scope="col">{t!("column-reason")}</th>
                            <th scope="col">{t!("column-object")}</th>
                            <th scope="col" class="w-full">{t!("column-message")}</th>
                            <th scope="col" class="number">{t!("column-count")}</th>
                        </tr>
                    </thead>
                    <tbody>{events.page.rows.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
            {pager(url, &events.page)}
        }
        .into_any()
    };
    view! { <section class="card">{events.show(move |events| (table(events), left_out(&events.left_out)))}</section> }
}

fn row(event: &Event) -> impl IntoView + use<> {
    view! {
        <tr>
            <td class="number text-muted">{age(event.last_seen)}</td>
            <td>{badge(if event.warning { Tone::Warn } else { Tone::Quiet }, event.reason.clone())}</td>
            <td class="font-mono">{event.about.clone()}</td>
            <td class="min-w-64 whitespace-normal wrap-anywhere">{event.message.clone()}</td>
            <td class="number">{event.count}</td>
        </tr>
    }
}
