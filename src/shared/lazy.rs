//! Asking for a view whose code is in the second wasm file. That file holds everything that the lists and a workload's
//! first tab can do without, and is loaded when the user first touches the page.
//!
//! This module only names the views. It must not import them, or their code would move into the first file.

use std::pin::Pin;

use leptos::{ev, prelude::*, task::spawn_local};
use rollcall_model::{
    api::{ConfigKind, Name, ObjectId, Problem, Target, WorkloadKind},
    object::reload::Setting,
    view::{detail::Detail, events::Subject, pods::Scope},
};

use super::open_dialog::{ChosenFix, OpenNodeDialog, OpenRolloutDialog};
use crate::{
    i18n::t,
    live::{InitialData, Live},
    ui::{button::text_button, notice::problem_state},
};

type Close = Callback<()>;

/// Each variant is rendered by `app/lazy_registry.rs`.
#[derive(Clone)]
pub enum LazyView {
    Clusters,
    Compare,
    Create(WorkloadKind),
    Edit(WorkloadKind),
    Pods,
    Pod,
    PodLogs,
    Configs(ConfigKind),
    CreateConfig(ConfigKind),
    Config(ConfigKind),
    Coverage,
    Fleet,
    Timeline,
    Node,
    Join,
    Templates,

    Eligibility(Live<Detail>),
    MakingRoom(StoredValue<Name>),
    PodTable(Scope),
    StalePods(WorkloadKind, StoredValue<Name>),
    RolloutTab(WorkloadKind, StoredValue<Name>, OpenRolloutDialog),
    HistoryTab(WorkloadKind, StoredValue<Name>, OpenRolloutDialog),
    LogsTab(WorkloadKind, StoredValue<Name>),
    UsageTab(Subject),
    EventsTab(Subject),
    TimelineTab(Subject),
    YamlTab(ObjectId, Signal<Option<String>>),

    Palette(Close),
    RolloutDialog(OpenRolloutDialog),
    NodeDialog(OpenNodeDialog, Callback<()>),
    RelabelDialog(Vec<ObjectId>, Close),
    DeleteDialog(WorkloadKind, Name, String, Close),
    FixDialog(ChosenFix, Close),
    ReloadDialog(Target, Setting, Close),
}

/// The one function of the second wasm file.
pub type RenderLazyView = fn(LazyView) -> AnyView;

#[derive(Clone, Copy)]
#[allow(dead_code, reason = "only a browser can wait for the code, or fail to get it")]
pub enum LazyCode {
    Pending,
    Loaded(RenderLazyView),
    Failed,
}

pub type LoadLazyCode = fn() -> Pin<Box<dyn Future<Output = LazyCode>>>;

#[derive(Clone, Copy)]
struct Loader {
    code: RwSignal<LazyCode>,
    load: LoadLazyCode,
    is_loading: StoredValue<bool>,
}

/// Call this once, above the routes.
pub fn provide_lazy_code(code: LazyCode, load: LoadLazyCode) {
    let loader = Loader { code: RwSignal::new(code), load, is_loading: StoredValue::new(false) };
    provide_context(loader);
    Effect::new(move || {
        window_event_listener(ev::pointerover, move |_| loader.preload());
        window_event_listener(ev::keydown, move |_| loader.preload());
    });
}

impl Loader {
    /// After a failure this does nothing, or every move of the pointer would send a request.
    fn preload(self) {
        if matches!(self.code.get_untracked(), LazyCode::Pending) {
            self.fetch();
        }
    }

    fn fetch(self) {
        if self.is_loading.get_value() || matches!(self.code.get_untracked(), LazyCode::Loaded(_)) {
            return;
        }
        self.is_loading.set_value(true);
        spawn_local(async move {
            let code = (self.load)().await;
            self.is_loading.set_value(false);
            self.code.set(code);
        });
    }
}

/// Renders `view` once its code has arrived.
pub fn lazy_view(view: LazyView) -> Option<impl IntoView> {
    with_context(InitialData::note_lazy_view);
    let loader = use_context::<Loader>()?;
    Effect::new(move || loader.fetch());
    Some(move || match loader.code.get() {
        LazyCode::Loaded(render) => untrack(|| render(view.clone())),
        LazyCode::Pending => problem_state(&Problem::Loading).into_any(),
        LazyCode::Failed => {
            let retry = text_button(t!("try-again"), move || loader.fetch());
            view! { <div class="flex flex-col items-center">{problem_state(&Problem::CodeUnavailable)} {retry}</div> }.into_any()
        }
    })
}
