//! The Charts tab: the CPU and memory of a workload, a pod or a node.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    api::{
        Problem, Resource, WorkloadKind,
        right::{Right, Verb},
    },
    view::{
        events::Subject,
        usage::{Chart, Query, RANGES, Source, Usage},
    },
};

use super::{advice, chart, current};
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::{use_cluster, use_url},
    i18n::{describe, t},
    live::request::{ServerResult, fetch},
    shared::{pod_spec::container_select, rights::requiring_right},
    ui::{
        field::Select,
        notice::{Callout, EmptyState, Tone, problem_state},
        time::format_duration,
    },
};

#[server(endpoint = "usage", input = Json)]
async fn read_usage(cluster: String, query: Query) -> ServerResult<Usage> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.usage(&caller, &query).await).await)
}

#[component]
pub fn UsageTab(of: Subject) -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let subject = StoredValue::new(of);
    let query = Memo::new(move |_| Query {
        subject: subject.get_value(),
        container: url.text("container"),
        range: url.text("range").parse().unwrap_or(RANGES[0]),
    });
    let refresh = Trigger::new();
    let answer = fetch(Duration::ZERO, move || {
        refresh.track();
        Some(read_usage(cluster.clone(), query.get()))
    });
    // The next refresh is timed from each answer, so that a slow Prometheus is never asked twice at once. Long ranges
    // cost it more, and refresh less often.
    Effect::new(move || {
        let wait = Duration::from_secs((query.read().range / 360).clamp(10, 300).into());
        if answer.read().as_ref().err() != Some(&Problem::Loading)
            && let Ok(timer) = set_timeout_with_handle(move || refresh.notify(), wait)
        {
            on_cleanup(move || timer.clear());
        }
    });
    let usage = Memo::new(move |_| answer.get().ok());
    let source = Memo::new(move |_| usage.read().as_ref().and_then(|usage| usage.source.clone()));
    let has_history = Memo::new(move |_| matches!(source.get(), Some(Source::Prometheus(_))));

    let containers =
        Memo::new(move |_| usage.read().as_ref().map(|usage| usage.containers.clone()).unwrap_or_default());
    let ranges =
        move || Vec::from(RANGES.map(|seconds| (seconds.to_string(), format_duration(seconds.into()))));
    let is_advising = RwSignal::new(false);
    let advice_button = move || match subject.get_value() {
        Subject::Workload(kind, name) if kind != WorkloadKind::Pod => Some(requiring_right(
            Right::new(Verb::Update, kind.cached(), Some(&name.namespace)).on(&name.name),
            advice::button(is_advising, has_history),
        )),
        _ => None,
    };
    let source_name = move || {
        source.get().map(|source| match source {
            Source::Prometheus(name) => t!("usage-from-prometheus", name = name),
            Source::MetricsApi => t!("usage-from-api"),
        })
    };
    let close_advice = Callback::new(move |()| is_advising.set(false));
    view! {
        <div class="flex flex-col gap-4">
            {move || answer.read().as_ref().err().map(problem_state)}
            {move || usage.read().as_ref().map(missing_source_notice)}
            <Show when=move || source.read().is_some()>
                <div class="flex flex-wrap items-center gap-x-4 gap-y-2">
                    <Show when=move || has_history.get()>
                        <Select
                            key="range"
                            label=t!("usage-range")
                            options=ranges()
                            default=RANGES[0].to_string()
                        />
                    </Show>
                    <Show when=move || {
                        containers.read().len() > 1
                    }>{container_select(move || containers.get())}</Show>
                    <p class="mr-auto text-muted">{source_name}</p>
                    {advice_button()}
                </div>
                <div class="grid grid-cols-1 gap-4 xl:grid-cols-2">
                    {Resource::ALL.map(|resource| card(resource, usage, has_history, subject))}
                </div>
            </Show>
        </div>
        // The dialog is outside the charts, because a failed refresh removes those.
        <Show when=move || is_advising.get()>{advice::dialog(query.get_untracked(), close_advice)}</Show>
    }
}

/// Says which source of metrics is missing, and how to connect it.
fn missing_source_notice(Usage { source, hitch, .. }: &Usage) -> AnyView {
    let cause =
        hitch.as_ref().map(|problem| view! { <p class="text-muted">{describe("problem", problem)}</p> });
    // Advice on connecting a source would mislead while one is only out of reach.
    let is_outage = matches!(
        hitch,
        Some(
            Problem::Unreachable { .. }
                | Problem::TimedOut { .. }
                | Problem::RequestFailed { .. }
                | Problem::Prometheus { .. }
        )
    );
    match source {
        Some(Source::Prometheus(_)) => ().into_any(),
        _ if is_outage => {
            let title =
                if source.is_some() { t!("usage-history-unreachable") } else { t!("usage-unreachable") };
            view! {
                <Callout tone=Tone::Warn>
                    <strong>{title}</strong>
                    {cause}
                </Callout>
            }
            .into_any()
        }
        Some(Source::MetricsApi) => {
            let tone = if cause.is_some() { Tone::Warn } else { Tone::Quiet };
            view! {
                <Callout tone>
                    <p>
                        <strong>{t!("usage-no-history")}</strong>
                        " "
                        {t!("usage-connect")}
                    </p>
                    {cause}
                </Callout>
            }
            .into_any()
        }
        None => view! {
            <section class="card">
                <EmptyState title=t!("usage-none")>
                    <p>{t!("usage-connect")}</p>
                    <p>{t!("usage-connect-api")}</p>
                    {cause}
                </EmptyState>
            </section>
        }
        .into_any(),
    }
}

fn card(
    resource: Resource,
    usage: Memo<Option<Usage>>,
    has_history: Memo<bool>,
    subject: StoredValue<Subject>,
) -> impl IntoView {
    let title = describe("column", &resource);
    let cluster = use_cluster();
    let resource_chart = Memo::new(move |_| {
        usage.read().as_ref()?.charts.iter().find(|chart| chart.resource == resource).cloned()
    });
    let details = move |chart: &Chart| {
        (current::outliers(&cluster, &subject.read_value(), chart), current::revisions(chart))
    };
    view! {
        <section class="card readings" aria-label=title.clone()>
            <div class="card-heading">
                <h2>{title.clone()}</h2>
            </div>
            {move || {
                resource_chart.read().as_ref().map(|chart| current::figures(chart, &subject.read_value()))
            }}
            <Show when=move || has_history.get()>{chart::history(usage, resource_chart)}</Show>
            {move || resource_chart.read().as_ref().map(&details)}
        </section>
    }
}
