//! The first tab: counts, the node grid, the pods and the spec.

use leptos::prelude::*;
use rollcall_model::{
    record::{Counts, DaemonSet, Labels},
    view::{Name, detail::Detail},
};

use super::{grid::NodeGrid, pods::PodTable};
use crate::{
    i18n::{describe, t},
    live::Live,
    ui::time::age,
};

#[component]
pub fn OverviewTab(name: StoredValue<Name>, detail: Live<Detail>) -> impl IntoView {
    view! {
        <div class="grid grid-cols-1 gap-4 xl:grid-cols-[minmax(0,1fr)_25rem]">
            <div class="flex flex-col gap-4">
                {detail.show(|detail| counts(detail.daemon_set.counts))}
                <NodeGrid name />
            </div>
            {detail.show(|detail| spec(&detail.daemon_set))}
            <PodTable name />
        </div>
    }
}

fn counts(counts: Counts) -> impl IntoView {
    let figure = |label: String, count: u32, expected: u32| {
        view! {
            <div class="flex-1 px-4 py-3">
                <dt class="whitespace-nowrap text-muted">{label}</dt>
                <dd class="text-xl font-semibold tabular-nums" class=("text-warn", count != expected)>{count}</dd>
            </div>
        }
    };
    view! {
        <dl class="card readings flex divide-x divide-line">
            {figure(t!("column-desired"), counts.desired, counts.desired)}
            {figure(t!("column-current"), counts.current, counts.desired)}
            {figure(t!("column-ready"), counts.ready, counts.desired)}
            {figure(t!("column-updated"), counts.updated, counts.desired)}
            {figure(t!("column-available"), counts.available, counts.desired)}
            {figure(t!("misscheduled"), counts.misscheduled, 0)}
        </dl>
    }
}

fn spec(daemon_set: &DaemonSet) -> impl IntoView + use<> {
    let pairs =
        |labels: &Labels| labels.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>();
    let containers = daemon_set.containers.iter().map(|container| {
        let name = if container.init { t!("init-container", name = &container.name) } else { container.name.clone() };
        view! { <p class="w-full font-mono text-xs"><span class="block text-muted">{name}</span>{container.image.clone()}</p> }
    });
    let tolerations = daemon_set.tolerations.iter().map(|toleration| match toleration.seconds {
        Some(seconds) => t!("tolerated-for", taint = &toleration.taint, seconds = seconds),
        None => toleration.taint.clone(),
    });
    let mut nodes = pairs(&daemon_set.node_selector);
    nodes.extend(daemon_set.has_node_affinity.then(|| t!("node-affinity")));
    view! {
        <section class="card" aria-label=t!("spec")>
            <dl class="facts">
                {fact(t!("containers"), containers.collect_view().into_any())}
                {fact(t!("update-strategy"), describe("strategy", &daemon_set.strategy).into_any())}
                {fact(t!("node-selector"), chips(nodes))}
                {fact(t!("tolerations"), chips(tolerations.collect()))}
                {fact(t!("pod-selector"), chips(daemon_set.selector.clone()))}
                {fact(t!("labels"), chips(pairs(&daemon_set.labels)))}
                {fact(t!("column-age"), age(daemon_set.meta.created).into_any())}
            </dl>
        </section>
    }
}

fn fact(term: String, value: AnyView) -> impl IntoView {
    view! { <dt>{term}</dt><dd>{value}</dd> }
}

fn chips(texts: Vec<String>) -> AnyView {
    if texts.is_empty() {
        return view! { <span class="text-muted">{t!("none")}</span> }.into_any();
    }
    texts.into_iter().map(|text| view! { <span class="chip">{text}</span> }).collect_view().into_any()
}
