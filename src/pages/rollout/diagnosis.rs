//! Why a rollout is not moving, and what to do.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, WorkloadKind},
    view::{
        diagnosis::{Cause, Stall},
        explain::{Group, NodeVerdict},
        logs::{Query, plain},
        rollout::Rollout,
    },
};

use super::RolloutActions;
use crate::{
    address::use_cluster,
    i18n::{code, describe, describe_node, t},
    live::Live,
    pages::logs::LogStream,
    paths,
    shared::{
        fixes::NodeFixes,
        links::node_links,
        rights::{requiring_right, right_to_update},
        scheduling::port_holders,
        timeline::changes_before,
    },
    ui::{
        button::text_button,
        notice::{Tone, badge},
        text::breakable,
    },
};

const LOG_LINES: u32 = 8;

#[component]
pub fn Diagnosis(rollout: Live<Rollout>, actions: RolloutActions) -> impl IntoView {
    let cluster = use_cluster();
    let fixes = NodeFixes::new();
    let stalls = Memo::new(move |_| rollout.read(|rollout| rollout.stalls.clone()).unwrap_or_default());
    let target = rollout.memo(|rollout| Some(rollout.target.clone()));
    let previous_revision = rollout.memo(|rollout| rollout.previous_revision);
    let buttons = move |stall: &Stall| {
        let target = target.get()?;
        let of_placement = stall
            .placement
            .iter()
            .flat_map(|group| group.fixes.iter().map(|fix| fixes.button(&target, fix, group.targets())));
        let mut buttons = Vec::from_iter(of_placement);
        if let Some(number) = previous_revision.get().filter(|_| stall.suggests_roll_back) {
            let right = right_to_update(&target);
            let roll_back = move || actions.roll_back(target.clone(), number);
            buttons.push(requiring_right(right, text_button(t!("undo-to", number = number), roll_back)));
        }
        Some(buttons)
    };
    let crashing = Memo::new(move |_| {
        let (pod, container) =
            stalls.read().iter().find_map(|stall| stall.pod.clone().zip(stall.container.clone()))?;
        let of = Name { namespace: target.get()?.id.namespace?, name: pod };
        Some(Query {
            kind: WorkloadKind::Pod,
            of,
            container,
            previous: true,
            tail: LOG_LINES,
            ..Query::default()
        })
    });
    let buffer = LogStream::follow(crashing).buffer;
    let lines =
        move || buffer.read().entries.iter().map(|entry| plain(&entry.line.text) + "\n").collect::<String>();
    let item = move |stall: &Stall| {
        let tone = if stall.cause.is_intended() { Tone::Warn } else { Tone::Bad };
        let log = crashing.get().filter(|_| stall.container.is_some()).map(|query| {
            view! {
                <pre
                    class="excerpt"
                    hidden=move || buffer.read().entries.is_empty()
                    tabindex="0"
                    role="group"
                    aria-label=t!("last-lines")
                >
                    {lines}
                </pre>
                <a class="link self-start" href=paths::previous_logs(&cluster, &query)>
                    {t!("logs-of", pod = query.of.name.clone())}
                </a>
            }
        });
        let summary = match stall.cause {
            Cause::DroppedNodes => t!("dropped-nodes", count = stall.count),
            cause => t!("stall-story", cause = code(&cause), count = stall.count),
        };
        let next_step = t!("stall-next", cause = code(&stall.cause));
        view! {
            <li>
                <div>{badge(tone, describe("stall", &stall.cause))}</div>
                <div class="flex flex-col gap-1.5">
                    <p>
                        <strong class="font-medium">{summary}</strong>
                        " "
                        {next_step}
                    </p>
                    {stall
                        .placement
                        .as_ref()
                        .map(|group| (pending_reasons(group), port_holders(&cluster, group)))}
                    {node_links(&cluster, stall.nodes.iter(), stall.node_count)}
                    {stall
                        .detail
                        .clone()
                        .map(|detail| {
                            view! {
                                <p class="font-mono text-xs text-muted wrap-anywhere">{breakable(&detail)}</p>
                            }
                        })}
                    {changes_before(&cluster, &stall.changes_before)}
                    {log}
                </div>
                <div class="flex flex-wrap justify-end gap-2">{buttons(stall)}</div>
            </li>
        }
    };
    view! {
        <section class="card" aria-label=t!("diagnosis") hidden=move || stalls.read().is_empty()>
            <div class="card-heading">
                <h2>{t!("diagnosis")}</h2>
            </div>
            <ul class="verdicts readings">{move || stalls.read().iter().map(&item).collect_view()}</ul>
        </section>
        {fixes.dialog()}
    }
}

/// A refusal is left out, because the cluster's message below says the same. So is a port whose holder is named.
fn pending_reasons(group: &Group) -> Option<impl IntoView + use<>> {
    let is_explained = group.account.standing == NodeVerdict::Pending
        && group.account.reasons.len() > usize::from(!group.port_holders.is_empty());
    is_explained.then(
        || view! { <p>{t!("nodes-because", count = group.count, why = describe_node(&group.account))}</p> },
    )
}
