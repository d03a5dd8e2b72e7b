//! What a drain does with each pod.

use leptos::prelude::*;
use rollcall_model::{
    change::forecast::Effect,
    controller::drain::{EvictionVerdict, PodEviction, Preview},
};

use crate::{
    i18n::{describe, t},
    ui::{
        notice::{Tone, and_more, badge},
        table::{column, table, wide_column},
    },
};

pub fn drain_preview(preview: &Preview) -> impl IntoView + use<> {
    let head = vec![
        column(t!("column-verdict")),
        column(t!("column-pod")),
        column(t!("column-node")),
        wide_column(t!("column-why")),
    ];
    let rows = preview.pods.iter().map(pod_row).collect();
    let hidden = preview.total - preview.pods.len();
    view! {
        <section class="card" aria-label=t!("drain-verdicts")>
            <div class="card-heading last:border-0">
                <h2 class="mr-auto">{t!("drain-verdicts")}</h2>
                {t!(
                    "drain-counts", evicted = preview.evicted - preview.blocked - preview.without_consent, consent = preview.without_consent, blocked = preview.blocked, skipped = preview.total - preview.evicted
                )}
            </div>
            {(preview.total > 0)
                .then(|| {
                    view! {
                        <div class="max-h-96 overflow-y-auto">{table(t!("drain-verdicts"), head, rows)}</div>
                    }
                })}
            {(hidden > 0).then(|| view! { <p class="card-note">{and_more(hidden)}</p> })}
        </section>
    }
}

fn pod_row(PodEviction { pod, node, fate, losses, .. }: &PodEviction) -> AnyView {
    let (tone, word) = match fate {
        EvictionVerdict::NeedsConsent => (Tone::Warn, t!("verdict-consent")),
        EvictionVerdict::SeveralBudgets { .. } | EvictionVerdict::Blocked { .. } => {
            (Tone::Bad, t!("verdict-blocked"))
        }
        EvictionVerdict::Queued { .. } | EvictionVerdict::Evict => {
            (Tone::Busy, describe("effect", &Effect::Evict))
        }
        EvictionVerdict::SkipDaemon | EvictionVerdict::SkipMirror => (Tone::Quiet, t!("verdict-skip")),
    };
    let fate_text = (losses.is_empty()
        || !matches!(fate, EvictionVerdict::Evict | EvictionVerdict::NeedsConsent))
    .then(|| describe("fate", fate));
    let why: Vec<_> = fate_text.into_iter().chain(losses.iter().map(|loss| describe("loss", loss))).collect();
    view! {
        <tr>
            <td>{badge(tone, word)}</td>
            <th scope="row" class="font-mono">
                {pod.to_string()}
            </th>
            <td class="font-mono">{node.clone()}</td>
            <td class="min-w-56 whitespace-normal">{why.join(" ")}</td>
        </tr>
    }
    .into_any()
}
