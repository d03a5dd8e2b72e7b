//! Maps each lazy view to its component. This is the split point: whatever only `render` reaches goes into the second
//! wasm file.

use leptos::prelude::*;
use rollcall_model::change::Fix;

use crate::{
    i18n::describe,
    pages::{
        authoring,
        cluster::ClustersPage,
        compare::ComparePage,
        configs,
        daemonsets::{AcceptGapDialog, CoveragePage},
        fleet::FleetPage,
        logs::{LogsPage, LogsTab},
        nodes::{JoinPage, MakingRoom, NodePage, node_dialog},
        object::{DeleteDialog, EventsTab, RelabelDialog, YamlTab},
        palette::Palette,
        pods::{PodPage, PodTable, PodsPage},
        reload::{StalePodsNote, reload_dialog},
        rollout::{HistoryTab, RolloutActions, RolloutTab},
        templates::TemplatesPage,
        timeline::{TimelineCard, TimelinePage},
        usage::UsageTab,
    },
    shared::{
        lazy::{LazyCode, LazyView},
        open_dialog::ChosenFix,
        review::fix_dialog,
        scheduling::eligible_nodes,
    },
};

/// Only [`load_lazy_code`] may call this function, or its code would be in the first wasm file.
fn render(view: LazyView) -> AnyView {
    match view {
        LazyView::Clusters => ClustersPage().into_any(),
        LazyView::Compare => ComparePage().into_any(),
        LazyView::Create(kind) => authoring::create_page(kind).into_any(),
        LazyView::Edit(kind) => authoring::edit_page(kind).into_any(),
        LazyView::Pods => PodsPage().into_any(),
        LazyView::Pod => PodPage().into_any(),
        LazyView::PodLogs => LogsPage().into_any(),
        LazyView::Configs(kind) => configs::list_page(kind).into_any(),
        LazyView::CreateConfig(kind) => configs::create_page(kind).into_any(),
        LazyView::Config(kind) => configs::detail_page(kind).into_any(),
        LazyView::Coverage => CoveragePage().into_any(),
        LazyView::Fleet => FleetPage().into_any(),
        LazyView::Timeline => TimelinePage().into_any(),
        LazyView::Node => NodePage().into_any(),
        LazyView::Join => JoinPage().into_any(),
        LazyView::Templates => TemplatesPage().into_any(),
        LazyView::Eligibility(detail) => detail
            .show(|detail| detail.eligibility.as_ref().map(|found| eligible_nodes(None, found)))
            .into_any(),
        LazyView::MakingRoom(name) => view! { <MakingRoom name /> }.into_any(),
        LazyView::PodTable(scope) => view! { <PodTable scope /> }.into_any(),
        LazyView::StalePods(kind, name) => view! { <StalePodsNote kind name /> }.into_any(),
        LazyView::RolloutTab(kind, name, open) => {
            view! { <RolloutTab kind name actions=RolloutActions(open) /> }.into_any()
        }
        LazyView::HistoryTab(kind, name, open) => {
            view! { <HistoryTab kind name actions=RolloutActions(open) /> }.into_any()
        }
        LazyView::LogsTab(kind, name) => view! { <LogsTab kind name /> }.into_any(),
        LazyView::UsageTab(of) => view! { <UsageTab of /> }.into_any(),
        LazyView::EventsTab(of) => view! { <EventsTab of /> }.into_any(),
        LazyView::TimelineTab(of) => view! { <TimelineCard of=Some(of) /> }.into_any(),
        LazyView::YamlTab(id, version) => view! { <YamlTab id version /> }.into_any(),
        LazyView::Palette(on_close) => view! { <Palette on_close /> }.into_any(),
        LazyView::RolloutDialog(open) => RolloutActions(open).dialog().into_any(),
        LazyView::NodeDialog(open, on_deleted) => node_dialog(open, on_deleted).into_any(),
        LazyView::RelabelDialog(ids, on_close) => view! { <RelabelDialog ids on_close /> }.into_any(),
        LazyView::DeleteDialog(kind, name, uid, on_close) => {
            view! { <DeleteDialog kind name uid on_close /> }.into_any()
        }
        LazyView::FixDialog(ChosenFix { fix: Fix::AcceptGap { gap, .. }, daemon_set, .. }, on_close) => {
            view! { <AcceptGapDialog daemon_set gap on_close /> }.into_any()
        }
        LazyView::FixDialog(ChosenFix { fix, daemon_set, nodes }, on_close) => {
            fix_dialog(describe("fix", &fix), fix.change(daemon_set, nodes), on_close).into_any()
        }
        LazyView::ReloadDialog(target, setting, on_close) => {
            reload_dialog(target, setting, on_close).into_any()
        }
    }
}

#[cfg(not(feature = "ssr"))]
pub async fn load_lazy_code() -> LazyCode {
    match crate::i18n::load_lazy_messages().await {
        Ok(()) => load_second_file().await,
        Err(_) => LazyCode::Failed,
    }
}

#[cfg(all(not(feature = "ssr"), not(debug_assertions)))]
async fn load_second_file() -> LazyCode {
    use leptos::wasm_split::{SplitLoaderError, wasm_split};

    #[wasm_split(deferred, wasm_split_path = leptos::wasm_split, fallible)]
    fn split() -> Result<crate::shared::lazy::RenderLazyView, SplitLoaderError> {
        Ok(render)
    }
    split().await.map_or(LazyCode::Failed, LazyCode::Loaded)
}

/// A debug build for the browser is not split, because splitting it would take long.
#[cfg(all(not(feature = "ssr"), debug_assertions))]
fn load_second_file() -> std::future::Ready<LazyCode> {
    std::future::ready(LazyCode::Loaded(render))
}

#[cfg(feature = "ssr")]
pub fn load_lazy_code() -> std::future::Ready<LazyCode> {
    std::future::ready(LazyCode::Loaded(render))
}
