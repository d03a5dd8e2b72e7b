//! A workload's Logs tab, and the page with one pod's logs.

use leptos::prelude::*;
use rollcall_model::{
    view::{Name, Topic, pods::Detail},
    workload::WorkloadKind,
};

use super::{filters, lines, status, stream::Log};
use crate::{
    i18n::t,
    live,
    routes::{about_object, trail, use_cluster},
    shared::badges::status_badge,
    ui::{field::Toggle, heading::PageHeading},
};

#[component]
pub fn LogsTab(kind: WorkloadKind, name: StoredValue<Name>) -> impl IntoView {
    let query = filters::query(kind, name);
    let log = Log::follow(query);
    let reader = lines::Reader::new(log, query);
    view! {
        <section class="card log-card" aria-label=t!("logs")>
            {filters::controls(kind, log.status)}
            {status::silent(log.status)}
            {reader.lines(kind, name)}
            <div class="card-heading border-t border-b-0">
                {status::summary(kind, log)}
                <Toggle key="timestamps" label=t!("log-timestamps") is_usual=true />
                <Toggle key="wrap" label=t!("log-wrap") is_usual=true />
                {reader.buttons(name)}
            </div>
        </section>
    }
}

#[component]
pub fn LogsPage() -> impl IntoView {
    about_object(page)
}

fn page(name: Name) -> impl IntoView {
    let (cluster, title, name) = (use_cluster(), name.name.clone(), StoredValue::new(name));
    let watched = live::watch::<Detail>(move || Some(Topic::Pod(name.get_value())));
    // A pod that has gone keeps its page, with the lines that were read.
    let pod =
        Memo::new(move |last: Option<&Option<Detail>>| watched.read(Clone::clone).or_else(|| last?.clone()));
    let trail = Signal::derive(move || {
        let (name, owner) = (name.get_value(), pod.get().and_then(|pod| pod.row.owner));
        let owner = owner.and_then(|owner| Some((WorkloadKind::named(&owner.kind)?, owner.name)));
        let (kind, workload) = owner.unwrap_or((WorkloadKind::Pod, name.name));
        trail(&cluster, kind, &name.namespace, Some(workload))
    });
    let status = move || move || watched.read(|pod| status_badge(&pod.row));
    let facts =
        move || pod.get().map(|pod| t!("pod-facts", node = pod.row.node, restarts = pod.row.restarts));
    view! {
        <PageHeading title trail status><span class="text-muted">{facts}</span></PageHeading>
        <LogsTab kind=WorkloadKind::Pod name />
    }
}
