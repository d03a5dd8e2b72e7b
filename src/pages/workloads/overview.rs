//! A workload's first tab: counts, nodes, pods and the spec.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, WorkloadKind},
    object::Counts,
    view::{detail::Detail, pods::Scope},
};

use crate::{
    i18n::t,
    live::Live,
    pages::{
        daemonsets::{NodeExplanations, NodeGrid, PodsByNode},
        reload::ReloadCard,
    },
    shared::{
        lazy::{LazyView, lazy_view},
        pod_spec::{describe_strategy, older_pods_note, spec_facts},
    },
    ui::{
        facts::{chips, fact},
        time::age,
    },
};

#[component]
pub fn OverviewTab(kind: WorkloadKind, name: StoredValue<Name>, detail: Live<Detail>) -> impl IntoView {
    let (nodes, pods) = match kind {
        WorkloadKind::DaemonSet => (
            view! { <NodeGrid name /> }.into_any(),
            view! {
                <NodeExplanations name />
                <ReloadCard kind name />
                <PodsByNode name />
            }
            .into_any(),
        ),
        _ => (
            lazy_view(LazyView::Eligibility(detail)).into_any(),
            view! {
                <ReloadCard kind name />
                {lazy_view(LazyView::PodTable(Scope::Of(kind, name.get_value())))}
            }
            .into_any(),
        ),
    };
    // The spec is drawn again only when it changes, and not with each update of the status.
    let without_status = |detail: &Detail| Detail {
        resource_version: String::new(),
        counts: Counts::default(),
        previous_revision: None,
        ..detail.clone()
    };
    view! {
        <div class="overview">
            <div class="flex flex-col gap-4" class:stale=detail.is_stale>
                {detail.show_part(|detail| detail.counts, move |found| counts(kind, *found))}
                {nodes}
            </div>
            {detail.show_part(without_status, spec)}
            {pods}
        </div>
    }
}

fn counts(kind: WorkloadKind, counts: Counts) -> impl IntoView {
    let figure = |label: String, count: u32, expected: u32| {
        view! {
            <div class="flex-1 px-4 py-3">
                <dt class="whitespace-nowrap text-muted">{label}</dt>
                <dd class="text-xl font-semibold tabular-nums" class=("text-warn", count != expected)>
                    {count}
                </dd>
            </div>
        }
    };
    view! {
        <dl class="card readings flex divide-line max-sm:grid max-sm:grid-cols-3 sm:divide-x">
            {figure(t!("column-desired"), counts.desired, counts.desired)}
            {figure(t!("column-current"), counts.current, counts.desired)}
            {figure(t!("column-ready"), counts.ready, counts.desired)}
            {figure(t!("column-updated"), counts.updated, counts.desired)}
            {figure(t!("column-available"), counts.available, counts.desired)}
            {(kind == WorkloadKind::DaemonSet).then(|| figure(t!("misscheduled"), counts.misscheduled, 0))}
        </dl>
    }
}

fn spec(detail: &Detail) -> impl IntoView + use<> {
    view! {
        <section class="card" aria-label=t!("spec")>
            <dl class="facts">
                {detail.older_pods.as_ref().map(|older| fact(t!("running-now"), older_pods_note(older)))}
                {spec_facts(&detail.spec)} {fact(t!("pod-selector"), chips(detail.selector.clone()))}
                {fact(t!("update-strategy"), describe_strategy(&detail.strategy))}
                {fact(t!("column-age"), age(detail.created))}
            </dl>
        </section>
    }
}
