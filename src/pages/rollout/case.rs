//! The updated nodes beside the others, and the pods that came into trouble on them.

use leptos::prelude::*;
use rollcall_model::{
    api::WorkloadKind,
    object::guard::{Count, Doubt, Signal, SignalCounts},
    view::case::{Case, HarmedPod},
};

use crate::{
    i18n::{code, t},
    paths,
    ui::{
        notice::{Callout, Tone, and_more},
        table::{column, table, wide_column},
        time::age,
    },
};

pub fn doubt_note(Doubt { concern, subject, canary, .. }: &Doubt) -> impl IntoView + use<> {
    let why = t!("doubt", concern = code(concern), subject = subject);
    let next = match canary {
        Some(node) => t!("doubt-canary", node = node),
        None if concern.needs_canary() => t!("doubt-no-canary"),
        None => t!("doubt-next", concern = code(concern)),
    };
    view! {
        <Callout tone=Tone::Warn>
            <strong>{why}</strong>
            " "
            {next}
        </Callout>
    }
}

pub fn comparison(cluster: &str, case: &Case) -> impl IntoView + use<> {
    let title = if case.closed.is_some() { t!("case-closed") } else { t!("case-open") };
    let head = vec![column(title), column(t!("case-updated")), wide_column(t!("case-others"))];
    let pods = (!case.pods.is_empty()).then(|| {
        let head = vec![
            column(t!("case-pods")),
            column(t!("column-node")),
            column(t!("case-trouble")),
            wide_column(t!("case-since")),
        ];
        (
            table(t!("case-pods"), head, case.pods.iter().map(|pod| pod_row(cluster, pod)).collect()),
            and_more(case.more_pods),
        )
    });
    let is_counted = |counts: &&SignalCounts| counts.updated.total + counts.others.total > 0;
    let rows = case.signals.iter().filter(is_counted).map(signal_row).collect();
    view! {
        <div class="case">{table(t!("case"), head, rows)}</div>
        {pods.map(|pods| view! { <div class="case">{pods}</div> })}
        {case.is_partial.then(|| view! { <p class="text-xs text-muted">{t!("case-partial")}</p> })}
    }
}

fn signal_row(SignalCounts { signal, updated, others }: &SignalCounts) -> AnyView {
    let is_worse = updated.affected * others.total.max(1) > others.affected * updated.total;
    view! {
        <tr>
            <th scope="row" class="font-normal whitespace-normal sm:whitespace-nowrap">
                {t!("signal", signal = code(signal))}
            </th>
            <td class=("text-bad", is_worse) class=("font-medium", is_worse)>
                {share(*signal, *updated)}
            </td>
            <td>{share(*signal, *others)}</td>
        </tr>
    }
    .into_any()
}

fn share(signal: Signal, Count { affected, total }: Count) -> impl IntoView {
    let text = if total == 0 {
        "–".into()
    } else if signal.is_of_pods() {
        t!("case-of-pods", affected = affected, total = total)
    } else {
        t!("case-of-nodes", affected = affected, total = total)
    };
    view! {
        <span class="flex items-center gap-3 tabular-nums" class=("text-muted", affected == 0)>
            <progress
                class="meter w-24 max-xl:hidden"
                aria-hidden="true"
                max=total.max(1)
                value=affected
            ></progress>
            {text}
        </span>
    }
}

fn pod_row(cluster: &str, HarmedPod { name, node, signal, since, is_gone }: &HarmedPod) -> AnyView {
    let address = (!is_gone).then(|| paths::workload(cluster, WorkloadKind::Pod, name));
    view! {
        <tr>
            <th scope="row" class="font-mono text-xs font-normal">
                <a class:link=address.is_some() href=address.clone()>
                    {name.to_string()}
                </a>
            </th>
            <td class="font-mono text-xs">
                <a class="link" href=paths::node(cluster, node)>
                    {node.clone()}
                </a>
            </td>
            <td>{t!("pod-signal", signal = code(signal))}</td>
            <td class="text-muted">{age(*since)}</td>
        </tr>
    }
    .into_any()
}
