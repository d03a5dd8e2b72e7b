//! What a plan does to pods.

use leptos::prelude::*;
use rollcall_model::change::forecast::{Effect, Forecast, Group, ShareChange};

use crate::{
    i18n::{describe, reasons, t},
    shared::{pools::describe_share_change, scheduling::eligible_nodes},
    ui::{
        notice::{Tone, and_more, badge},
        table::{column, table, wide_column},
        text::breakable,
    },
};

/// A longer list of pods starts folded.
const MAX_UNFOLDED_PODS: usize = 4;
const MAX_UNFOLDED_POOLS: usize = 3;

pub fn forecast(forecast: &Forecast) -> impl IntoView + use<> {
    let total = |&(effect, count): &(Effect, usize)| {
        badge(tone(effect), t!("effect-total", effect = describe("effect", &effect), count = count))
    };
    // The column with the most to say takes the spare width.
    let has_reasons = forecast.groups.iter().any(|group| !group.first.reasons.is_empty());
    let heading = |label, is_wide| if is_wide { wide_column(label) } else { column(label) };
    let head = vec![
        column(t!("column-effect")),
        column(t!("column-workload")),
        heading(t!("column-why"), has_reasons),
        heading(t!("column-where"), !has_reasons),
    ];
    let rows = forecast.groups.iter().map(row).collect();
    let affects_no_pods = forecast.totals.is_empty();
    let quiet = if forecast.is_partial { t!("forecast-cannot-tell") } else { t!("forecast-quiet") };
    let eligible = forecast
        .eligible
        .iter()
        .map(|(object, eligibility)| eligible_nodes(Some(object.clone()), eligibility));
    view! {
        {(!affects_no_pods || forecast.eligible.is_empty())
            .then(|| {
                view! {
                    <section class="card" aria-label=t!("forecast")>
                        <div class="card-heading last:border-0">
                            <h2 class="mr-auto">{t!("forecast")}</h2>
                            {affects_no_pods.then_some(quiet)}
                            {forecast.totals.iter().map(total).collect_view()}
                        </div>
                        {(!affects_no_pods).then(|| table(t!("forecast"), head, rows))}
                        {(forecast.ungrouped() > 0)
                            .then(|| view! { <p class="card-note">{and_more(forecast.ungrouped())}</p> })}
                        {shares(&forecast.shares)}
                    </section>
                }
            })}
        {eligible.collect_view()}
    }
}

fn shares(changes: &[ShareChange]) -> impl IntoView + use<> {
    let lines = |changes: &[ShareChange]| {
        changes
            .iter()
            .map(|change| view! { <p>{breakable(&describe_share_change(change))}</p> })
            .collect_view()
    };
    let (largest, others) = changes.split_at(changes.len().min(MAX_UNFOLDED_POOLS));
    let folded = (!others.is_empty()).then(|| {
        view! {
            <details>
                <summary class="link">{t!("and-more", count = others.len())}</summary>
                {lines(others)}
            </details>
        }
    });
    (!changes.is_empty()).then(|| view! { <div class="card-note">{lines(largest)} {folded}</div> })
}

fn tone(effect: Effect) -> Tone {
    match effect {
        Effect::Evict | Effect::Remove | Effect::Refused => Tone::Bad,
        Effect::Pending => Tone::Warn,
        Effect::Replace => Tone::Busy,
        Effect::Start => Tone::Good,
    }
}

fn row(Group { first, count, places }: &Group) -> AnyView {
    let place = |(node, pod): &(String, Option<String>)| {
        let text = pod.as_ref().map_or(node.clone(), |pod| t!("pod-on-node", pod = pod, node = node));
        view! {
            <span class="chip">{text}</span>
            " "
        }
    };
    let all = view! { <p class="chips">{places.iter().map(place).collect_view()} {and_more(count - places.len())}</p> };
    let all = if *count > MAX_UNFOLDED_PODS {
        let summary = t!("pod-count", count = *count);
        view! {
            <details>
                <summary class="link whitespace-nowrap">{summary}</summary>
                {all}
            </details>
        }
        .into_any()
    } else {
        all.into_any()
    };
    view! {
        <tr>
            <td>{badge(tone(first.effect), describe("effect", &first.effect))}</td>
            <th scope="row" class="font-mono">
                {format!("{}/{}", first.namespace, first.workload)}
                " "
                <span class="block font-sans text-xs text-muted">{first.kind.clone()}</span>
            </th>
            <td class="whitespace-normal wrap-break-word not-empty:min-w-56">
                {breakable(&reasons(&first.reasons))}
            </td>
            <td class="whitespace-normal lg:has-[>.chips]:min-w-80">{all}</td>
        </tr>
    }
    .into_any()
}
