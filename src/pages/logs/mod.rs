//! The logs of a workload or a pod, merged and followed live.

mod filters;
mod lines;
mod status;

use leptos::prelude::*;
use rollcall_model::{
    live::Source,
    logs::{Batch, Buffer, Query, Status},
    problem::Problem,
    view::{Name, Topic, pods::Detail},
    workload::WorkloadKind,
};

use super::{
    pods::status_badge,
    route::{about_object, trail, use_cluster},
};
use crate::{
    i18n::t,
    live,
    ui::{field::Toggle, heading::PageHeading},
};

#[derive(Clone, Copy)]
pub struct Log {
    pub buffer: RwSignal<Buffer>,
    status: RwSignal<Result<Status, Problem>>,
}

impl Log {
    /// It starts anew with each query, and goes on where it was after a lost socket.
    pub fn follow(query: Memo<Option<Query>>) -> Self {
        let this = Self { buffer: RwSignal::default(), status: RwSignal::new(Err(Problem::Loading)) };
        let last = StoredValue::new(None);
        let source = move || {
            let query = query.get()?;
            if last.write_value().replace(query.clone()).as_ref() != Some(&query) {
                this.buffer.set(Buffer::default());
                this.status.set(Err(Problem::Loading));
            }
            Some(Source::Logs(Box::new(query), this.buffer.read_untracked().resume()))
        };
        live::subscribe(source, move |mut batch: Batch| {
            batch.status.take().into_iter().for_each(|status| this.status.set(status));
            this.buffer.write().take(batch);
        });
        this
    }
}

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
