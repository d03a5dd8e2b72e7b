//! Maps each lazy view to its component. This is the split point: whatever only `render` reaches goes into the second
//! wasm file.

use leptos::prelude::*;

use crate::{
    pages::{
        authoring,
        cluster::ClustersPage,
        configs,
        daemonsets::CoveragePage,
        logs::{LogsPage, LogsTab},
        nodes::{JoinPage, NodePage, node_dialog},
        object::{DeleteDialog, EventsTab, RelabelDialog, YamlTab},
        palette::Palette,
        pods::{PodPage, PodTable, PodsPage},
        reload::reload_dialog,
        rollout::{Actions, HistoryTab, RolloutTab},
        templates::TemplatesPage,
        usage::UsageTab,
    },
    shared::{
        fixes::fix_dialog,
        lazy::{Deferred, LazyCode},
        scheduling::eligible_nodes,
    },
};

/// Only [`load_lazy_code`] may call this function, or its code would be in the first wasm file.
fn render(what: Deferred) -> AnyView {
    match what {
        Deferred::Clusters => ClustersPage().into_any(),
        Deferred::Create(kind) => authoring::create_page(kind).into_any(),
        Deferred::Edit(kind) => authoring::edit_page(kind).into_any(),
        Deferred::Pods => PodsPage().into_any(),
        Deferred::Pod => PodPage().into_any(),
        Deferred::PodLogs => LogsPage().into_any(),
        Deferred::Configs(kind) => configs::list_page(kind).into_any(),
        Deferred::CreateConfig(kind) => configs::create_page(kind).into_any(),
        Deferred::Config(kind) => configs::detail_page(kind).into_any(),
        Deferred::Coverage => CoveragePage().into_any(),
        Deferred::Node => NodePage().into_any(),
        Deferred::Join => JoinPage().into_any(),
        Deferred::Templates => TemplatesPage().into_any(),
        Deferred::Eligibility(detail) => detail
            .show(|detail| detail.eligibility.as_ref().map(|found| eligible_nodes(None, found)))
            .into_any(),
        Deferred::PodTable(scope) => view! { <PodTable scope /> }.into_any(),
        Deferred::RolloutTab(kind, name, open) => {
            view! { <RolloutTab kind name actions=Actions(open) /> }.into_any()
        }
        Deferred::HistoryTab(kind, name, open) => {
            view! { <HistoryTab kind name actions=Actions(open) /> }.into_any()
        }
        Deferred::LogsTab(kind, name) => view! { <LogsTab kind name /> }.into_any(),
        Deferred::UsageTab(of) => view! { <UsageTab of /> }.into_any(),
        Deferred::EventsTab(of) => view! { <EventsTab of /> }.into_any(),
        Deferred::YamlTab(id, version) => view! { <YamlTab id version /> }.into_any(),
        Deferred::Palette(on_close) => view! { <Palette on_close /> }.into_any(),
        Deferred::RolloutDialog(open) => Actions(open).dialog().into_any(),
        Deferred::NodeDialog(open, on_deleted) => node_dialog(open, on_deleted).into_any(),
        Deferred::RelabelDialog(ids, on_close) => view! { <RelabelDialog ids on_close /> }.into_any(),
        Deferred::DeleteDialog(kind, name, uid, on_close) => {
            view! { <DeleteDialog kind name uid on_close /> }.into_any()
        }
        Deferred::FixDialog(title, change, on_close) => fix_dialog(title, change, on_close).into_any(),
        Deferred::ReloadDialog(target, setting, on_close) => {
            reload_dialog(target, setting, on_close).into_any()
        }
    }
}

#[cfg(all(feature = "hydrate", not(debug_assertions)))]
pub async fn load_lazy_code() -> LazyCode {
    use leptos::wasm_split::{SplitLoaderError, wasm_split};

    #[wasm_split(deferred, wasm_split_path = leptos::wasm_split, fallible)]
    fn split() -> Result<crate::shared::lazy::RenderLazyView, SplitLoaderError> {
        Ok(render)
    }
    split().await.map_or(LazyCode::Failed, LazyCode::Loaded)
}

/// The server has it all, and so has a debug build, which would take long to split.
#[cfg(not(all(feature = "hydrate", not(debug_assertions))))]
pub fn load_lazy_code() -> std::future::Ready<LazyCode> {
    std::future::ready(LazyCode::Loaded(render))
}
