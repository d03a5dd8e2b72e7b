//! A workload's first tab: counts, nodes, pods and the spec.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, WorkloadKind},
    object::Counts,
    view::{detail::Detail, older_pods::OlderPods, pods::Scope},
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
    let older_pods = detail.memo(|detail| detail.older_pods.clone());
    // The spec is drawn again only when it changes, and not with each update of the status.
    let without_status = |detail: &Detail| Detail {
        resource_version: String::new(),
        counts: Counts::default(),
        previous_revision: None,
        older_pods: None,
        ..detail.clone()
    };
    view! {
        <div class="overview">
            <div class="flex flex-col gap-4" class:stale=detail.is_stale>
                {counts(kind, detail)}
                {nodes}
            </div>
            {detail.show_part(without_status, move |found| spec(found, older_pods))}
            {pods}
        </div>
    }
}

fn counts(kind: WorkloadKind, detail: Live<Detail>) -> impl IntoView {
    let counts = detail.memo(|detail| Some(detail.counts));
    let figure = |label: String, count: fn(Counts) -> u32, expected: fn(Counts) -> u32| {
        let is_unexpected = move || counts.get().is_some_and(|counts| count(counts) != expected(counts));
        view! {
            <div class="flex-1 px-4 py-3">
                <dt class="whitespace-nowrap text-muted">{label}</dt>
                <dd class="text-xl font-semibold tabular-nums" class=("text-warn", is_unexpected)>
                    {move || counts.get().map(count)}
                </dd>
            </div>
        }
    };
    let desired = |counts: Counts| counts.desired;
    let misscheduled = || figure(t!("misscheduled"), |counts| counts.misscheduled, |_| 0);
    view! {
        <dl class="card readings flex divide-line max-sm:grid max-sm:grid-cols-3 sm:divide-x">
            {figure(t!("column-desired"), desired, desired)}
            {figure(t!("column-current"), |counts| counts.current, desired)}
            {figure(t!("column-ready"), |counts| counts.ready, desired)}
            {figure(t!("column-updated"), |counts| counts.updated, desired)}
            {figure(t!("column-available"), |counts| counts.available, desired)}
            {(kind == WorkloadKind::DaemonSet).then(misscheduled)}
        </dl>
    }
}

fn spec(detail: &Detail, older_pods: Memo<Option<OlderPods>>) -> impl IntoView + use<> {
    let running_now = move || older_pods.get().map(|older| fact(t!("running-now"), older_pods_note(&older)));
    view! {
        <section class="card" aria-label=t!("spec")>
            <dl class="facts">
                {running_now} {spec_facts(&detail.spec)}
                {fact(t!("pod-selector"), chips(detail.selector.clone()))}
                {fact(t!("update-strategy"), describe_strategy(&detail.strategy))}
                {fact(t!("column-age"), age(detail.created))}
            </dl>
        </section>
    }
}
