//! Which nodes a pod can run on, and why it cannot run on the others.

use leptos::prelude::*;
use rollcall_model::{
    api::{UncheckedRule, WorkloadKind},
    object::accepted_gaps::AcceptedGap,
    scheduling::{Eligibility, Reason},
    view::explain::{Group, PortHolder},
};

use crate::{
    i18n::{code, describe_acceptance, reasons, t},
    paths,
    ui::{notice::and_more, text::breakable, time::age},
};

pub fn unchecked_rule_notes(rules: &[UncheckedRule], class: &'static str) -> impl IntoView + use<> {
    let note = |rule| view! { <p class=class>{t!("warning-unsure", doubt = code(rule))}</p> };
    rules.iter().map(note).collect_view()
}

/// Names up to `limit` of the nodes that fit, and says why the others do not.
pub fn fitting_nodes_and_refusals(eligibility: &Eligibility, limit: usize) -> impl IntoView + use<> {
    let node = |name: &String| {
        view! {
            <span class="chip">{name.clone()}</span>
            " "
        }
    };
    let refusal = |(why, count): &(Vec<_>, usize)| view! { <li>{breakable(&t!("nodes-because", count = *count, why = reasons(why)))}</li> };
    let listed: usize = eligibility.refusals.iter().map(|(_, count)| count).sum();
    let nodes = eligibility.nodes.iter().take(limit).map(node).collect_view();
    let unnamed = eligibility.fitting - eligibility.nodes.len().min(limit);
    view! {
        <p class="chips empty:hidden">{nodes} {and_more(unnamed)}</p>
        <ul class="flex flex-col gap-1 text-muted wrap-anywhere">
            {eligibility.refusals.iter().map(refusal).collect_view()}
            {and_more(eligibility.total - eligibility.fitting - listed).map(|rest| view! { <li>{rest}</li> })}
        </ul>
        {unchecked_rule_notes(&eligibility.doubts, "text-muted")}
    }
}

pub fn eligible_nodes(object: Option<String>, eligibility: &Eligibility) -> impl IntoView + use<> {
    view! {
        <section class="card" aria-label=t!("eligible-nodes")>
            <div class="card-heading">
                <h2>{t!("eligible-nodes")}</h2>
                <span class="mr-auto font-mono text-xs text-muted">{object}</span>
                <span class=(
                    "text-warn",
                    eligibility.fitting == 0,
                )>{t!("eligible", fitting = eligibility.fitting, total = eligibility.total)}</span>
            </div>
            <div class="flex flex-col gap-2 px-4 py-3">
                {fitting_nodes_and_refusals(eligibility, usize::MAX)}
            </div>
        </section>
    }
}

/// What there is to say about a group of nodes besides its reasons.
pub fn group_notes(cluster: &str, group: &Group) -> impl IntoView + use<> {
    (
        group.account.accepted.as_ref().map(acceptance_note),
        port_holders(cluster, group),
        latest_warning(group),
    )
}

pub fn acceptance_note(accepted: &AcceptedGap) -> impl IntoView + use<> {
    view! { <p class="text-muted">{describe_acceptance(accepted)}</p> }
}

pub fn port_holders(cluster: &str, group: &Group) -> impl IntoView + use<> {
    let line = |PortHolder { port, pod, node }: &PortHolder| {
        view! {
            <p>
                {t!("port-holder", port = port, node = node)} " "
                <a class="link font-mono" href=paths::workload(cluster, WorkloadKind::Pod, pod)>
                    {pod.to_string()}
                </a>
            </p>
        }
    };
    group.port_holders.iter().map(line).collect_view()
}

/// Shows the cluster's latest warning event about a group of nodes.
fn latest_warning(group: &Group) -> Option<impl IntoView + use<>> {
    let event = group.evidence.clone()?;
    // A refusal is the event's own text already.
    let (lead, message) = match group.account.reasons[..] {
        [Reason::Refused(_)] => (String::new(), t!("last-refusal")),
        _ => (t!("evidence", reason = event.reason), event.message),
    };
    Some(view! {
        <p class="text-xs text-muted wrap-anywhere">
            <span class="font-medium">{lead}</span>
            " "
            {breakable(&message)}
            " ("
            {age(event.last_seen)}
            ")"
        </p>
    })
}
