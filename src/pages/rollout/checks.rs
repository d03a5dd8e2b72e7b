//! A guard's metric checks: their charts on the Rollout tab, and their present values in its settings.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    api::{Name, Problem, Resource},
    controller::guard::checks::{Outcome, Reading, Unit},
    object::guard::{Limit, Settings},
    view::case::{Check, Checks},
};

#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::use_cluster,
    i18n::{code, describe, t},
    live::request::{ServerResult, fetch},
    ui::{
        chart::{Drawing, Line, Stroke, TimeChart},
        facts::fact,
        notice::{Callout, Tone, badge},
        table::{column, table, wide_column},
    },
};

const REFRESH: Duration = Duration::from_secs(5);

#[server(endpoint = "checks", input = Json)]
async fn read_checks(cluster: String, daemon_set: Name, wants_all: bool) -> ServerResult<Checks> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| {
        cluster.checks(&caller, &daemon_set, wants_all).await
    })
    .await)
}

/// The charts follow the rollout while `is_open`, and afterwards show the time up to its failure.
#[component]
pub fn CheckCharts(name: StoredValue<Name>, is_open: bool) -> impl IntoView {
    let cluster = use_cluster();
    let refresh = Trigger::new();
    let answer = fetch(Duration::ZERO, move || {
        refresh.track();
        Some(read_checks(cluster.clone(), name.get_value(), false))
    });
    // The next refresh is timed from each answer, so that a slow Prometheus is never asked twice at once.
    Effect::new(move || {
        if answer.read().as_ref().err() != Some(&Problem::Loading)
            && is_open
            && let Ok(timer) = set_timeout_with_handle(move || refresh.notify(), REFRESH)
        {
            on_cleanup(move || timer.clear());
        }
    });
    let checks = Memo::new(move |_| {
        let mut checks = answer.get().ok()?;
        checks.checks.sort_by_key(|check| !is_open && check.reading.outcome != Outcome::Over);
        Some(checks)
    });
    let count = Memo::new(move |_| checks.read().as_ref().map_or(0, |checks| checks.checks.len()));
    let problem = move || answer.get().err().filter(|problem| *problem != Problem::Loading);
    view! {
        {move || {
            problem()
                .map(|problem| {
                    view! {
                        <p class="text-muted">{t!("checks-hidden")} " " {describe("problem", &problem)}</p>
                    }
                })
        }}
        <div class="grid grid-cols-1 gap-4 empty:hidden xl:grid-cols-2">
            {move || (0..count.get()).map(|position| card(checks, position)).collect_view()}
        </div>
    }
}

fn card(checks: Memo<Option<Checks>>, position: usize) -> impl IntoView {
    let check = Memo::new(move |_| checks.read().as_ref()?.checks.get(position).cloned());
    let title = move || check.get().map(|check| t!("check", name = check.reading.name));
    let has_values = Memo::new(move |_| {
        check.read().iter().flat_map(|check| check.updated.iter().chain(&check.others)).any(Option::is_some)
    });
    let drawing = Signal::derive(move || Some(drawing(checks.read().as_ref()?, check.read().as_ref()?)));
    view! {
        <section class="card readings" aria-label=title>
            <div class="card-heading">
                <h2>{title}</h2>
                {move || check.get().map(|check| outcome_badge(check.reading.outcome))}
            </div>
            {move || check.get().map(|check| figures(&check.reading))}
            <Show when=move || has_values.get()>
                <div class="border-t border-line px-2 pt-2 pb-1">
                    <TimeChart drawing />
                </div>
            </Show>
        </section>
    }
}

fn outcome_badge(outcome: Outcome) -> impl IntoView {
    let tone = match outcome {
        Outcome::Within => Tone::Good,
        Outcome::Over => Tone::Bad,
        _ => Tone::Warn,
    };
    badge(tone, t!("check-outcome", outcome = code(&outcome)))
}

fn figures(reading: &Reading) -> impl IntoView + use<> {
    let figure =
        |term: String, value: Option<f64>| view! { <div>{fact(term, written(reading.unit, value))}</div> };
    view! {
        <dl class="figures">
            {figure(judged_label(reading), reading.updated)}
            {reading.is_of_nodes.then(|| figure(t!("case-others"), reading.others))}
            {figure(t!("check-before"), reading.before)} {figure(t!("check-limit"), reading.highest)}
        </dl>
        {reading
            .problem
            .as_ref()
            .map(|problem| view! { <p class="card-note">{describe("problem", problem)}</p> })}
    }
}

fn judged_label(reading: &Reading) -> String {
    if reading.is_of_nodes { t!("case-updated") } else { t!("check-cluster") }
}

fn drawing(checks: &Checks, Check { reading, updated, others }: &Check) -> Drawing {
    let limit = vec![reading.highest.map(|highest| highest as f32); checks.times.len()];
    let lines = [
        Line { label: judged_label(reading), stroke: Stroke::Main, values: updated.clone() },
        Line { label: t!("case-others"), stroke: Stroke::Minor, values: others.clone() },
        Line { label: t!("check-limit"), stroke: Stroke::Ceiling, values: limit },
    ];
    Drawing {
        description: t!("check-chart", name = &reading.name),
        time_label: t!("chart-time"),
        unit: reading.unit,
        times: checks.times.clone(),
        lines: lines.into_iter().filter(|line| !line.values.is_empty()).collect(),
        markers: checks.started.iter().map(|time| (*time, t!("check-started"))).collect(),
    }
}

/// Every check that the console knows, with its value now, so that a limit can be chosen.
#[component]
pub fn KnownChecks(daemon_set: Name, settings: RwSignal<Settings>) -> impl IntoView {
    let cluster = use_cluster();
    let answer = fetch(Duration::ZERO, move || Some(read_checks(cluster.clone(), daemon_set.clone(), true)));
    let row = |Check { reading, .. }: &Check| {
        let limit = match reading.limit {
            Some(Limit::Times(factor)) => format!("{}x", written(Unit::Number, Some(factor))),
            Some(Limit::Value(value)) => written(Unit::Number, Some(value)),
            None => String::new(),
        };
        let present = match (reading.others.or(reading.updated), &reading.problem) {
            (_, Some(problem)) => describe("problem", problem),
            (None, None) => t!("check-outcome", outcome = code(&Outcome::NoData)),
            (value, None) => written(reading.unit, value),
        };
        view! {
            <tr>
                <th scope="row" class="font-mono font-normal">
                    {reading.name.clone()}
                </th>
                <td>{if reading.is_of_nodes { t!("check-of-nodes") } else { t!("check-cluster") }}</td>
                <td class="font-mono">{limit}</td>
                <td class="whitespace-normal">{present}</td>
            </tr>
        }
        .into_any()
    };
    let unknown = move || {
        let known = answer.get().ok()?.checks;
        let name = settings
            .read()
            .check_names()
            .into_iter()
            .find(|name| known.iter().all(|check| check.reading.name != *name))?;
        Some(view! { <Callout tone=Tone::Warn>{t!("check-unknown", name = name)}</Callout> })
    };
    let known = move || match &*answer.read() {
        Ok(checks) => {
            let head = vec![
                column(t!("checks-known")),
                column(t!("check-scope")),
                column(t!("check-default")),
                wide_column(t!("check-present")),
            ];
            view! { <div class="case">{table(t!("checks-known"), head, checks.checks.iter().map(row).collect())}</div> }.into_any()
        }
        Err(Problem::Loading) => ().into_any(),
        Err(problem) => {
            view! { <p class="text-muted">{t!("checks-hidden")} " " {describe("problem", problem)}</p> }
                .into_any()
        }
    };
    (unknown, known)
}

fn written(unit: Unit, value: Option<f64>) -> String {
    match (unit, value) {
        (_, None) => "–".into(),
        (Unit::Cores, Some(cores)) => Resource::Cpu.roughly(cores),
        (Unit::Bytes, Some(bytes)) => Resource::Memory.roughly(bytes),
        (Unit::Number, Some(number)) if number.abs() >= 100.0 => format!("{number:.0}"),
        (Unit::Number, Some(number)) => {
            format!("{number:.4}").trim_end_matches('0').trim_end_matches('.').into()
        }
    }
}
