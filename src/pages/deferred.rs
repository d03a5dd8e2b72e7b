//! What the lists and a workload's first tab can do without. Its code is a wasm file of its own, which is loaded when
//! the user first touches the page.

use leptos::{ev, prelude::*, task::spawn_local};
use rollcall_model::{
    change::{Change, Target},
    config::ConfigKind,
    document::ObjectId,
    problem::Problem,
    reload::Setting,
    view::{Name, detail::Detail, events::Subject, pods::Scope},
    workload::WorkloadKind,
};

use super::{
    authoring,
    cluster::ClustersPage,
    configs,
    daemonsets::CoveragePage,
    fix::fix_dialog,
    logs::{LogsPage, LogsTab},
    nodes::{Care, JoinPage, NodePage},
    object::{DeleteDialog, EventsTab, RelabelDialog, YamlTab},
    palette::Palette,
    placement::eligible_nodes,
    pods::{PodPage, PodTable, PodsPage},
    reload::reload_dialog,
    rollout::{Actions, HistoryTab, RolloutTab},
    templates::TemplatesPage,
    usage::UsageTab,
};
use crate::{
    i18n::t,
    live::{Live, Seed},
    ui::{button::action, notice::problem_state},
};

type Close = Callback<()>;

#[derive(Clone)]
pub enum Deferred {
    Clusters,
    Create(WorkloadKind),
    Edit(WorkloadKind),
    Pods,
    Pod,
    PodLogs,
    Configs(ConfigKind),
    CreateConfig(ConfigKind),
    Config(ConfigKind),
    Coverage,
    Node,
    Join,
    Templates,

    Eligibility(Live<Detail>),
    PodTable(Scope),
    RolloutTab(WorkloadKind, StoredValue<Name>, Actions),
    HistoryTab(WorkloadKind, StoredValue<Name>, Actions),
    LogsTab(WorkloadKind, StoredValue<Name>),
    UsageTab(Subject),
    EventsTab(Subject),
    YamlTab(ObjectId, Signal<Option<String>>),

    Palette(Close),
    RolloutDialog(Actions),
    CareDialog(Care),
    RelabelDialog(Vec<ObjectId>, Close),
    DeleteDialog(WorkloadKind, Name, String, Close),
    FixDialog(String, Change, Close),
    ReloadDialog(Target, Setting, Close),
}

/// Only [`load`] may name it, or its code would be in the first file.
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
        Deferred::RolloutTab(kind, name, actions) => view! { <RolloutTab kind name actions /> }.into_any(),
        Deferred::HistoryTab(kind, name, actions) => view! { <HistoryTab kind name actions /> }.into_any(),
        Deferred::LogsTab(kind, name) => view! { <LogsTab kind name /> }.into_any(),
        Deferred::UsageTab(of) => view! { <UsageTab of /> }.into_any(),
        Deferred::EventsTab(of) => view! { <EventsTab of /> }.into_any(),
        Deferred::YamlTab(id, version) => view! { <YamlTab id version /> }.into_any(),
        Deferred::Palette(on_close) => view! { <Palette on_close /> }.into_any(),
        Deferred::RolloutDialog(actions) => actions.dialog().into_any(),
        Deferred::CareDialog(care) => care.dialog().into_any(),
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

pub type Code = Result<fn(Deferred) -> AnyView, Problem>;

#[cfg(all(feature = "hydrate", not(debug_assertions)))]
pub async fn load() -> Code {
    use leptos::wasm_split::{SplitLoaderError, wasm_split};

    #[wasm_split(deferred, wasm_split_path = leptos::wasm_split, fallible)]
    fn split() -> Result<fn(Deferred) -> AnyView, SplitLoaderError> {
        Ok(render)
    }
    split().await.map_err(|_| Problem::CodeUnavailable)
}

/// The server has it all, and so has a debug build, which would take long to split.
#[cfg(not(all(feature = "hydrate", not(debug_assertions))))]
pub fn load() -> std::future::Ready<Code> {
    std::future::ready(Ok(render))
}

#[derive(Clone, Copy)]
struct Loaded(RwSignal<Code>);

/// Call once, above the routes.
pub fn provide(code: Code) {
    let loaded = Loaded(RwSignal::new(code));
    provide_context(loaded);
    Effect::new(move || {
        let ahead = move || {
            (loaded.0.read_untracked().as_ref().err() == Some(&Problem::Loading)).then(|| loaded.fetch())
        };
        window_event_listener(ev::pointerover, move |_| _ = ahead());
        window_event_listener(ev::keydown, move |_| _ = ahead());
    });
}

impl Loaded {
    fn fetch(self) {
        spawn_local(async move {
            let code = load().await;
            // What has been rendered must not start again.
            if self.0.read_untracked().is_err() {
                self.0.set(code);
            }
        });
    }
}

pub fn deferred(what: Deferred) -> Option<impl IntoView> {
    with_context(Seed::note_deferred);
    let loaded = use_context::<Loaded>()?;
    Effect::new(move || loaded.fetch());
    Some(move || {
        match loaded.0.get() {
        Ok(render) => untrack(|| render(what.clone())),
        Err(Problem::Loading) => problem_state(&Problem::Loading).into_any(),
        Err(problem) => view! { <div class="flex flex-col items-center">{problem_state(&problem)} {action(t!("try-again"), move || loaded.fetch())}</div> }.into_any(),
    }
    })
}
