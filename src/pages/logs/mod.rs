//! One container's log, followed live.

use std::collections::VecDeque;

use leptos::prelude::*;
use rollcall_model::{
    live::{LogLine, LogQuery, LogState, LogUpdate, Source, Update},
    problem::Problem,
    view::{Name, Topic, pods::Detail},
    workload::WorkloadKind,
};

use super::{
    pods::status_badge,
    route::{about_object, trail, use_cluster},
};
use crate::{
    i18n::{describe, t},
    live,
    ui::{
        field::{Select, Toggle},
        heading::PageHeading,
        notice::{Tone, badge},
        url::use_url,
    },
};

const MAX_LINES: usize = 5000;

#[derive(Default)]
struct Log {
    /// Each with a number that no other line of this page has had.
    lines: VecDeque<(usize, LogLine)>,
    received: usize,
    dropped: usize,
    state: Option<LogState>,
}

impl Log {
    fn take(&mut self, update: LogUpdate) {
        match update {
            LogUpdate::Reset => *self = Self { received: self.received, ..Self::default() },
            LogUpdate::State(state) => self.state = Some(state),
            LogUpdate::Lines(lines) => {
                let first = self.received;
                self.received += lines.len();
                self.lines.extend((first..).zip(lines));
                self.dropped += self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES)).count();
            }
        }
    }
}

#[component]
pub fn LogsPage() -> impl IntoView {
    about_object(page)
}

fn page(name: Name) -> impl IntoView {
    let (url, cluster, title) = (use_url(), use_cluster(), name.name.clone());
    let name = StoredValue::new(name);
    let watched = live::watch::<Detail>(move || Some(Topic::Pod(name.get_value())));
    // A pod that has gone keeps its page, with the lines that were read.
    let pod =
        Memo::new(move |last: Option<&Option<Detail>>| watched.read(Clone::clone).or_else(|| last?.clone()));
    let containers = Memo::new(move |_| pod.get().map(|pod| pod.containers).unwrap_or_default());
    let default = Signal::derive(move || containers.read().first().cloned().unwrap_or_default());
    let options = Signal::derive(move || {
        containers.get().into_iter().map(|name| (name.clone(), name)).collect::<Vec<_>>()
    });
    let trail = Signal::derive(move || {
        let (name, owner) = (name.get_value(), pod.get().and_then(|pod| pod.row.owner));
        let owner = owner.and_then(|owner| Some((WorkloadKind::named(&owner.kind)?, owner.name)));
        let (kind, workload) = owner.unwrap_or((WorkloadKind::Pod, name.name));
        trail(&cluster, kind, &name.namespace, Some(workload))
    });
    let query = Memo::new(move |_| {
        let container = url.get("container").or_else(|| containers.read().first().cloned())?;
        Some(LogQuery { pod: name.get_value(), container, previous: url.get("previous").is_some() })
    });
    let log = RwSignal::new(Log::default());
    live::subscribe(
        move || query.get().map(Source::Logs),
        move |update| {
            if let Update::Logs(update) = update {
                log.write().take(update);
            }
        },
    );

    let state =
        Memo::new(move |_| log.read().state.clone().or_else(|| watched.problem().map(LogState::Failed)));
    let footer = move || match state.get() {
        Some(LogState::Following) => badge(Tone::Good, t!("log-following")).into_any(),
        Some(LogState::Ended) => badge(Tone::Quiet, t!("log-ended")).into_any(),
        Some(LogState::Failed(Problem::Loading)) | None => describe("problem", &Problem::Loading).into_any(),
        Some(LogState::Failed(problem)) => {
            (badge(Tone::Warn, t!("log-failed")), describe("problem", &problem)).into_any()
        }
    };
    let dropped = move || {
        Some(log.read().dropped).filter(|&count| count > 0).map(|count| t!("log-dropped", count = count))
    };
    let status = move || move || watched.read(|pod| status_badge(&pod.row));
    let facts =
        move || pod.get().map(|pod| t!("pod-facts", node = pod.row.node, restarts = pod.row.restarts));
    // Rows look their line up, so that an update copies numbers and not the whole log.
    let numbers = move || log.read().lines.iter().map(|(number, _)| *number).collect::<Vec<_>>();
    let numbered = move |number| {
        let lines = &log.read_untracked().lines;
        Some(line(&lines.get(lines.binary_search_by_key(&number, |(number, _)| *number).ok()?)?.1))
    };
    view! {
        <PageHeading title trail status><span class="text-muted">{facts}</span></PageHeading>
        <section class="card">
            <div class="card-heading">
                <h2 class="mr-auto">{t!("logs")}</h2>
                <Toggle key="previous" label=t!("log-previous") />
                <Select key="container" label=t!("container") options default />
            </div>
            <div class="log readings" role="log" aria-live="off" aria-label=t!("logs") tabindex="0">
                <div><For each=numbers key=|number| *number children=numbered /></div>
            </div>
            <p class="flex items-baseline gap-3 border-t border-line px-4 py-2" role="status">
                {footer} <span class="ml-auto text-muted">{dropped}</span>
            </p>
        </section>
    }
}

fn line(line: &LogLine) -> impl IntoView + use<> {
    let clock = line.time.get(11..19).unwrap_or_default().to_owned();
    let cut =
        (line.cut > 0).then(|| view! { <span class="chip ml-2">{t!("log-cut", bytes = line.cut)}</span> });
    view! { <p><time title=line.time.clone()>{clock}</time><span>{line.text.clone()} {cut}</span></p> }
}
