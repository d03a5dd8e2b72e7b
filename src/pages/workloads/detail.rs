//! One workload: its heading and its tabs.

use leptos::prelude::*;
use rollcall_model::{
    change::Target,
    right::{
        Right,
        Verb::{Create, Delete, Update},
    },
    rollout::Verb,
    view::{Name, Topic, detail::Detail, events::Subject},
    workload::WorkloadKind,
};

use super::overview::OverviewTab;
use crate::{
    i18n::t,
    live,
    pages::rollout::Actions,
    paths,
    routes::{about_object, trail, use_cluster},
    shared::{
        badges::health_badge,
        lazy::{Deferred, deferred},
        rights::{link_needing, needing},
    },
    ui::{heading::PageHeading, notice::problem_state, tabs::tabs, time::now},
};

pub fn detail_page(kind: WorkloadKind) -> impl IntoView {
    about_object(move |name| page(kind, name))
}

fn page(kind: WorkloadKind, name: Name) -> impl IntoView {
    let cluster = use_cluster();
    let edit_address = paths::edit_workload(&cluster, kind, &name);
    let clone_address =
        paths::new_workload(&cluster, kind, &[("namespace", &name.namespace), ("clone", &name.name)]);
    let (title, trail) = (name.name.clone(), trail(&cluster, kind, &name.namespace, None));
    let (tab, tab_links) = tabs(
        paths::workload(&cluster, kind, &name),
        vec![
            ("rollout", t!("tab-rollout")),
            ("history", t!("tab-history")),
            ("logs", t!("logs")),
            ("charts", t!("tab-charts")),
            ("events", t!("tab-events")),
            ("yaml", t!("tab-yaml")),
        ],
    );
    let name = StoredValue::new(name);
    let id = move || kind.id(&name.read_value());
    let detail = live::watch::<Detail>(move || Some(Topic::Workload(kind, name.get_value())));
    let problem = Memo::new(move |_| detail.problem());
    let version = Signal::derive(move || detail.read(|detail| detail.resource_version.clone()));
    let (deleting, relabelling) = (RwSignal::new(None::<String>), RwSignal::new(false));
    let of = move || Subject::Workload(kind, name.get_value());
    let is_missing = move || problem.read().is_some();
    let to = move |verb| Right::new(verb, kind.cached(), Some(&name.read_value().namespace));
    let on_it = move |verb| to(verb).on(&name.read_value().name);
    let link = move |right, href: String, label| {
        link_needing(right, "button", label, move || (!is_missing()).then(|| href.clone()))
    };
    let (actions, now) = (Actions::new(), now());
    let target = move || detail.read(|detail| Target { id: id(), uid: detail.uid.clone() });
    let set_image = move |_| {
        _ = target()
            .zip(detail.read(|detail| detail.spec.containers.clone()))
            .map(|(target, containers)| actions.set_image(target, containers))
    };
    let restart = move |_| {
        _ = target()
            .map(|target| actions.plan(t!("restart"), t!("restart-help"), target, Verb::Restart(now.get())))
    };
    let status = move || move || detail.read(|detail| health_badge(detail.health));
    view! {
        <PageHeading title trail status>
            {link(on_it(Update), edit_address.clone(), t!("edit"))}
            {link(on_it(Update), format!("{edit_address}?view=yaml"), t!("edit-yaml"))}
            {needing(on_it(Update), view! {
                <button type="button" class="button" disabled=is_missing on:click=set_image>{t!("set-image")}</button>
                <button type="button" class="button" disabled=is_missing on:click=restart>{t!("restart")}</button>
                <button type="button" class="button" disabled=is_missing on:click=move |_| relabelling.set(true)>{t!("edit-labels")}</button>
            })}
            {link(to(Create), clone_address, t!("clone"))}
            {needing(on_it(Delete), view! {
                <button type="button" class="button text-bad" disabled=is_missing on:click=move |_| deleting.set(detail.read(|detail| detail.uid.clone()))>
                    {t!("apply-delete", kind = kind.name())}
                </button>
            })}
        </PageHeading>
        {tab_links}
        {move || match (problem.get(), tab.get()) {
            (Some(problem), _) => problem_state(&problem).into_any(),
            (_, Some("rollout")) => deferred(Deferred::RolloutTab(kind, name, actions.0)).into_any(),
            (_, Some("history")) => deferred(Deferred::HistoryTab(kind, name, actions.0)).into_any(),
            (_, Some("logs")) => deferred(Deferred::LogsTab(kind, name)).into_any(),
            (_, Some("charts")) => deferred(Deferred::UsageTab(of())).into_any(),
            (_, Some("events")) => deferred(Deferred::EventsTab(of())).into_any(),
            (_, Some(_)) => deferred(Deferred::YamlTab(id(), version)).into_any(),
            (_, None) => view! { <OverviewTab kind name detail /> }.into_any(),
        }}
        {actions.dialogs()}
        <Show when=move || relabelling.get()>
            {deferred(Deferred::RelabelDialog(vec![id()], Callback::new(move |()| relabelling.set(false))))}
        </Show>
        {move || deleting.get().map(|uid| deferred(Deferred::DeleteDialog(kind, name.get_value(), uid, Callback::new(move |()| deleting.set(None)))))}
    }
}
