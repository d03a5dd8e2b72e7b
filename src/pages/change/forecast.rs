//! What a plan does to pods.

use leptos::prelude::*;
use rollcall_model::{
    drain::{Fate, PodFate, Preview},
    forecast::{Effect, Forecast, Group},
};

use crate::{
    i18n::{describe, reasons, t},
    pages::placement::{eligible_nodes, more},
    ui::{
        notice::{Tone, badge},
        table::{column, table, wide_column},
    },
};

/// A longer list of pods starts folded.
const FEW_PODS: usize = 4;

pub fn forecast(forecast: &Forecast) -> impl IntoView + use<> {
    let total = |&(effect, count): &(Effect, usize)| {
        badge(tone(effect), t!("effect-total", effect = describe("effect", &effect), count = count))
    };
    let head = vec![
        column(t!("column-effect")),
        column(t!("column-workload")),
        column(t!("column-why")),
        wide_column(t!("column-where")),
    ];
    let rows = forecast.groups.iter().map(row).collect();
    let is_quiet = forecast.totals.is_empty();
    let makes_pods = forecast.totals.iter().any(|(effect, _)| *effect >= Effect::Pending);
    let eligible = forecast
        .eligible
        .iter()
        .map(|(object, eligibility)| eligible_nodes(Some(object.clone()), eligibility));
    view! {
        {(!is_quiet || forecast.eligible.is_empty()).then(|| view! {
            <section class="card" aria-label=t!("forecast")>
                <div class="card-heading last:border-0">
                    <h2 class="mr-auto">{t!("forecast")}</h2>
                    {is_quiet.then(|| t!("forecast-quiet"))}
                    {forecast.totals.iter().map(total).collect_view()}
                </div>
                {(!is_quiet).then(|| view! { <div class="max-h-96 overflow-y-auto">{table(t!("forecast"), head, rows)}</div> })}
                {(forecast.ungrouped() > 0).then(|| view! { <p class="card-note">{more(forecast.ungrouped())}</p> })}
                {makes_pods.then(|| view! { <p class="card-note">{t!("forecast-admission")}</p> })}
            </section>
        })}
        {eligible.collect_view()}
    }
}

fn tone(effect: Effect) -> Tone {
    match effect {
        Effect::Evict | Effect::Remove => Tone::Bad,
        Effect::Pending => Tone::Warn,
        Effect::Replace => Tone::Busy,
        Effect::Start => Tone::Good,
    }
}

fn row(Group { first, count, places }: &Group) -> AnyView {
    let place = |(node, pod): &(String, Option<String>)| {
        let text = pod.as_ref().map_or(node.clone(), |pod| t!("pod-on-node", pod = pod, node = node));
        view! { <span class="chip whitespace-nowrap">{text}</span> " " }
    };
    let all =
        view! { <p class="chips">{places.iter().map(place).collect_view()} {more(count - places.len())}</p> };
    let all = match *count > FEW_PODS {
        true => view! { <details><summary class="link">{t!("pod-count", count = *count)}</summary>{all}</details> }.into_any(),
        false => all.into_any(),
    };
    view! {
        <tr>
            <td>{badge(tone(first.effect), describe("effect", &first.effect))}</td>
            <th scope="row" class="font-mono">
                {format!("{}/{}", first.namespace, first.workload)} " " <span class="block font-sans text-xs text-muted">{first.kind.clone()}</span>
            </th>
            <td class="min-w-48 whitespace-normal wrap-anywhere">{reasons(&first.reasons)}</td>
            <td class="whitespace-normal">{all}</td>
        </tr>
    }
    .into_any()
}

pub fn drain(preview: &Preview) -> impl IntoView + use<> {
    let head = vec![
        column(t!("column-verdict")),
        column(t!("column-pod")),
        column(t!("column-node")),
        wide_column(t!("column-why")),
    ];
    let rows = preview.pods.iter().map(fate).collect();
    let hidden = preview.total - preview.pods.len();
    view! {
        <section class="card" aria-label=t!("drain-verdicts")>
            <div class="card-heading last:border-0">
                <h2 class="mr-auto">{t!("drain-verdicts")}</h2>
                {t!("drain-counts", evicted = preview.evicted, skipped = preview.total - preview.evicted)}
            </div>
            {(preview.total > 0).then(|| view! { <div class="max-h-96 overflow-y-auto">{table(t!("drain-verdicts"), head, rows)}</div> })}
            {(hidden > 0).then(|| view! { <p class="card-note">{more(hidden)}</p> })}
        </section>
    }
}

fn fate(PodFate { pod, node, fate, losses, .. }: &PodFate) -> AnyView {
    let (tone, word) = match fate {
        Fate::NeedsConsent => (Tone::Warn, t!("verdict-consent")),
        Fate::SeveralBudgets { .. } | Fate::Blocked { .. } => (Tone::Bad, t!("verdict-blocked")),
        Fate::Queued { .. } | Fate::Evict => (Tone::Busy, describe("effect", &Effect::Evict)),
        Fate::SkipDaemon | Fate::SkipMirror => (Tone::Quiet, t!("verdict-skip")),
    };
    let own = (losses.is_empty() || !matches!(fate, Fate::Evict | Fate::NeedsConsent))
        .then(|| describe("fate", fate));
    let why: Vec<_> = own.into_iter().chain(losses.iter().map(|loss| describe("loss", loss))).collect();
    view! {
        <tr>
            <td>{badge(tone, word)}</td>
            <th scope="row" class="font-mono">{pod.to_string()}</th>
            <td class="font-mono">{node.clone()}</td>
            <td class="min-w-56 whitespace-normal">{why.join(" ")}</td>
        </tr>
    }
    .into_any()
}
