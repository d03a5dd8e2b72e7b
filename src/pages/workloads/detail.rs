//! One workload: its heading and its tabs.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        Name, Target, WorkloadKind,
        right::{
            Right,
            Verb::{Create, Delete, Update},
        },
    },
    change::rollout::Verb,
    view::{events::Subject, queries},
};

use super::overview::OverviewTab;
use crate::{
    address::{object_page, use_cluster, workload_breadcrumbs},
    i18n::t,
    live,
    pages::rollout::RolloutActions,
    paths,
    shared::{
        badges::health_badge,
        lazy::{LazyView, lazy_view},
        rights::{link_requiring_right, requiring_right},
    },
    ui::{heading::PageHeading, notice::problem_state, tabs::tabs, time::now},
};

pub fn detail_page(kind: WorkloadKind) -> impl IntoView {
    object_page(move |name| page(kind, name))
}

fn page(kind: WorkloadKind, name: Name) -> impl IntoView {
    let cluster = use_cluster();
    let edit_address = paths::edit_workload(&cluster, kind, &name);
    let clone_address =
        paths::new_workload(&cluster, kind, &[("namespace", &name.namespace), ("clone", &name.name)]);
    let title = name.name.clone();
    let breadcrumbs = workload_breadcrumbs(&cluster, kind, &name.namespace, None);
    let (tab, tab_links) = tabs(
        paths::workload(&cluster, kind, &name),
        vec![
            ("rollout", t!("tab-rollout")),
            ("history", t!("tab-history")),
            ("logs", t!("logs")),
            ("charts", t!("tab-charts")),
            ("events", t!("tab-events")),
            ("timeline", t!("timeline")),
            ("yaml", t!("tab-yaml")),
        ],
    );
    let name = StoredValue::new(name);
    let id = move || kind.id(&name.read_value());
    let detail = live::watch(move || Some(queries::workload(kind, name.get_value())));
    let problem = Memo::new(move |_| detail.problem());
    let version = Signal::derive(move || detail.read(|detail| detail.resource_version.clone()));
    let deleting = RwSignal::new(None::<String>);
    let relabelling = RwSignal::new(false);
    let subject = move || Subject::Workload(kind, name.get_value());
    let is_missing = move || problem.read().is_some();
    let right_in_namespace = move |verb| Right::new(verb, kind.cached(), Some(&name.read_value().namespace));
    let right_on_workload = move |verb| right_in_namespace(verb).on(&name.read_value().name);
    let link = move |right, href: String, label| {
        link_requiring_right(right, "button", label, move || (!is_missing()).then(|| href.clone()))
    };
    let actions = RolloutActions::new();
    let now = now();
    let target = move || detail.read(|detail| Target { id: id(), uid: detail.uid.clone() });
    let set_image = move |_| {
        if let Some(target) = target()
            && let Some(containers) = detail.read(|detail| detail.spec.containers.clone())
        {
            actions.set_image(target, containers);
        }
    };
    let restart = move |_| {
        if let Some(target) = target() {
            actions.plan(t!("restart"), t!("restart-help"), target, Verb::Restart(now.get()));
        }
    };
    let previous_revision = detail.memo(|detail| detail.previous_revision);
    let cannot_roll_back = move || previous_revision.read().is_none();
    let why_no_roll_back = move || cannot_roll_back().then(|| t!("undo-unavailable"));
    let roll_back = move |_| {
        if let Some((target, number)) = target().zip(previous_revision.get()) {
            actions.roll_back(target, number);
        }
    };
    let start_relabelling = move |_| relabelling.set(true);
    let stop_relabelling = Callback::new(move |()| relabelling.set(false));
    let start_deleting = move |_| deleting.set(detail.read(|detail| detail.uid.clone()));
    let stop_deleting = Callback::new(move |()| deleting.set(None));
    let delete_dialog =
        move |uid| lazy_view(LazyView::DeleteDialog(kind, name.get_value(), uid, stop_deleting));
    let status = move || move || detail.read(|detail| health_badge(kind, detail.health));
    view! {
        <PageHeading title breadcrumbs status>
            {link(right_on_workload(Update), edit_address.clone(), t!("edit"))}
            {link(right_on_workload(Update), format!("{edit_address}?view=yaml"), t!("edit-yaml"))}
            {requiring_right(
                right_on_workload(Update),
                view! {
                    <button type="button" class="button" disabled=is_missing on:click=set_image>
                        {t!("set-image")}
                    </button>
                    <button type="button" class="button" disabled=is_missing on:click=restart>
                        {t!("restart")}
                    </button>
                    <button
                        type="button"
                        class="button"
                        disabled=cannot_roll_back
                        title=why_no_roll_back
                        on:click=roll_back
                    >
                        {t!("undo")}
                    </button>
                    <button type="button" class="button" disabled=is_missing on:click=start_relabelling>
                        {t!("edit-labels")}
                    </button>
                },
            )}
            {link(right_in_namespace(Create), clone_address, t!("clone"))}
            {requiring_right(
                right_on_workload(Delete),
                view! {
                    <button type="button" class="button text-bad" disabled=is_missing on:click=start_deleting>
                        {t!("apply-delete", kind = kind.name())}
                    </button>
                },
            )}
        </PageHeading>
        {tab_links}
        {move || match (problem.get(), tab.get()) {
            (Some(problem), _) => problem_state(&problem).into_any(),
            (_, Some("rollout")) => lazy_view(LazyView::RolloutTab(kind, name, actions.0)).into_any(),
            (_, Some("history")) => lazy_view(LazyView::HistoryTab(kind, name, actions.0)).into_any(),
            (_, Some("logs")) => lazy_view(LazyView::LogsTab(kind, name)).into_any(),
            (_, Some("charts")) => lazy_view(LazyView::UsageTab(subject())).into_any(),
            (_, Some("events")) => lazy_view(LazyView::EventsTab(subject())).into_any(),
            (_, Some("timeline")) => lazy_view(LazyView::TimelineTab(subject())).into_any(),
            (_, Some(_)) => lazy_view(LazyView::YamlTab(id(), version)).into_any(),
            (_, None) => view! { <OverviewTab kind name detail /> }.into_any(),
        }}
        {actions.dialogs()}
        <Show when=move || {
            relabelling.get()
        }>{lazy_view(LazyView::RelabelDialog(vec![id()], stop_relabelling))}</Show>
        {move || deleting.get().map(delete_dialog)}
    }
}
