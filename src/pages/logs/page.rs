//! A workload's Logs tab, and the page with one pod's logs.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, WorkloadKind},
    view::{pods::Detail, queries},
};

use super::{filters, lines, status, stream::LogStream};
use crate::{
    address::{object_page, use_cluster, workload_breadcrumbs},
    i18n::t,
    live,
    shared::badges::pod_status_badge,
    ui::{field::Toggle, heading::PageHeading},
};

#[component]
pub fn LogsTab(kind: WorkloadKind, name: StoredValue<Name>) -> impl IntoView {
    let query = filters::query(kind, name);
    let log = LogStream::follow(query);
    let viewer = lines::LogViewer::new(log, query);
    view! {
        <section class="card log-card" aria-label=t!("logs")>
            {filters::controls(kind, log.status)}
            {status::unreadable_containers(log.status)}
            {viewer.lines(kind, name)}
            <div class="card-heading border-t border-b-0">
                {status::summary(kind, log)}
                <Toggle key="timestamps" label=t!("log-timestamps") is_on_by_default=true />
                <Toggle key="wrap" label=t!("log-wrap") is_on_by_default=true /> {viewer.buttons(name)}
            </div>
        </section>
    }
}

#[component]
pub fn LogsPage() -> impl IntoView {
    object_page(page)
}

fn page(name: Name) -> impl IntoView {
    let cluster = use_cluster();
    let title = name.name.clone();
    let name = StoredValue::new(name);
    let watched = live::watch(move || Some(queries::pod(name.get_value())));
    // A pod that has gone keeps its page, with the lines that were read.
    let pod =
        Memo::new(move |last: Option<&Option<Detail>>| watched.read(Clone::clone).or_else(|| last?.clone()));
    let breadcrumbs = Signal::derive(move || {
        let name = name.get_value();
        let owner = pod.get().and_then(|pod| pod.row.owner);
        let owner = owner.and_then(|owner| Some((WorkloadKind::named(&owner.kind)?, owner.name)));
        let (kind, workload) = owner.unwrap_or((WorkloadKind::Pod, name.name));
        workload_breadcrumbs(&cluster, kind, &name.namespace, Some(workload))
    });
    let status = move || move || watched.read(|pod| pod_status_badge(&pod.row));
    let facts =
        move || pod.get().map(|pod| t!("pod-facts", node = pod.row.node, restarts = pod.row.restarts));
    view! {
        <PageHeading title breadcrumbs status>
            <span class="text-muted">{facts}</span>
        </PageHeading>
        <LogsTab kind=WorkloadKind::Pod name />
    }
}
