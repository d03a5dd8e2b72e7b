//! The filters of a log. They are kept in the URL.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, Problem, WorkloadKind},
    view::logs::{MAX_LINES, Query, Status},
};

use crate::{
    address::{UrlState, use_url},
    i18n::t,
    shared::pod_spec::container_select,
    ui::{
        debounce::debounced_memo,
        field::{Select, TextFilter, Toggle},
        time::format_duration,
    },
};

/// Typing is debounced, because each new query opens every container's log again.
const DEBOUNCE: Duration = Duration::from_millis(300);

pub fn query(kind: WorkloadKind, name: StoredValue<Name>) -> Memo<Option<Query>> {
    let url = use_url();
    let current = move || {
        Some(Query {
            kind,
            of: name.get_value(),
            node: url.text("node"),
            container: url.text("container"),
            revision: url.text("revision").parse().ok(),
            text: url.text("text"),
            is_regex: url.get("regex").is_some(),
            previous: url.get("previous").is_some(),
            since: url.text("since").parse().ok(),
            tail: url.text("tail").parse().unwrap_or(default_tail_lines(kind, url)),
        })
    };
    debounced_memo(DEBOUNCE, move || _ = current(), move || untrack(current))
}

fn default_tail_lines(kind: WorkloadKind, url: UrlState) -> u32 {
    match kind {
        _ if url.get("since").is_some() => MAX_LINES as u32,
        WorkloadKind::Pod => 1000,
        _ if url.get("text").is_some() => 1000,
        _ => 100,
    }
}

pub fn controls(kind: WorkloadKind, status: RwSignal<Result<Status, Problem>>) -> impl IntoView {
    let url = use_url();
    // The choices stay while a new query is on its way.
    let choices = Memo::new(move |last: Option<&(Vec<String>, Vec<i64>)>| {
        let known =
            status.read().as_ref().ok().map(|status| (status.containers.clone(), status.revisions.clone()));
        known.or(last.cloned()).unwrap_or_default()
    });
    let revisions = Signal::derive(move || {
        let numbers = choices.get().1.into_iter().map(|number| (number.to_string(), number.to_string()));
        Vec::from_iter([(String::new(), t!("all"))].into_iter().chain(numbers))
    });
    let periods =
        [300, 900, 3600, 21_600, 86_400].map(|seconds| (seconds.to_string(), format_duration(seconds)));
    let periods = Vec::from_iter([(String::new(), t!("log-any-time"))].into_iter().chain(periods));
    let tails = Vec::from([10, 100, 1000, MAX_LINES].map(|lines| (lines.to_string(), lines.to_string())));
    let default_tail = Signal::derive(move || default_tail_lines(kind, url).to_string());
    let workload_filters = (kind != WorkloadKind::Pod).then(|| {
        view! {
            <span class="*:w-32">
                <TextFilter key="node" label=t!("column-node") placeholder=t!("log-any-node") mono=true />
            </span>
            <Select key="revision" label=t!("column-revision") options=revisions />
        }
    });
    view! {
        <div class="card-heading">
            <span class="min-w-32 flex-1 *:w-full">
                <TextFilter key="text" label=t!("log-text") placeholder=t!("log-text") mono=true />
            </span>
            <Toggle key="regex" label=t!("log-regex") />
            {workload_filters}
            {container_select(move || choices.get().0)}
            <Select key="since" label=t!("log-since") options=periods />
            <Select key="tail" label=t!("log-tail") options=tails default=default_tail />
            <Toggle key="previous" label=t!("log-previous") />
        </div>
    }
}
