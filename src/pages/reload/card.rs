//! The card that shows which ConfigMaps and Secrets restart a workload.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        ConfigKind, Name, Target, WorkloadKind,
        right::{Right, Verb},
    },
    change::reload::ReloadOutcome,
    object::reload::{LastReload, Setting, Source},
    view::{
        configs::{ReloadController, Reloading},
        queries,
    },
};

use crate::{
    address::use_cluster,
    i18n::{code, describe, t},
    live, paths,
    shared::{
        badges::reload_badge,
        lazy::{LazyView, lazy_view},
        rights::requiring_right,
    },
    ui::{button::text_button, notice::and_more, time::age},
};

const NAMED_CONFIGS: usize = 10;

/// Says so if the reload controller is off, or if Stakater's Reloader also runs in the cluster.
pub fn reload_controller_notes() -> impl IntoView {
    let controller = live::watch(|| Some(queries::reload_controller()));
    move || {
        controller.read(|ReloadController { is_on, reloads_all, rival }| {
            let rival = rival.as_ref().map(|name| {
                let warning = t!("warning-reloader", name = name.to_string());
                view! { <p class="card-note text-warn">{warning}</p> }
            });
            let note =
                if *is_on { reloads_all.then(|| t!("reload-is-for-all")) } else { Some(t!("reload-is-off")) };
            (note.map(|note| view! { <p class="card-note">{note}</p> }), rival)
        })
    }
}

#[component]
pub fn ReloadCard(kind: WorkloadKind, name: StoredValue<Name>) -> impl IntoView {
    let cluster = use_cluster();
    let editing = RwSignal::new(None::<(Target, Setting)>);
    let reloading = live::watch(move || Some(queries::reloading(kind, name.get_value())));
    let config = move |(kind, config_name, outcome): &(ConfigKind, String, ReloadOutcome)| {
        let href = paths::config(&cluster, *kind, &Name { name: config_name.clone(), ..name.get_value() });
        let label = format!("{} {config_name}", kind.name());
        let link = view! {
            <a class="link font-mono text-xs wrap-anywhere" href=href>
                {label}
            </a>
        };
        view! { <li class="flex items-baseline gap-2">{link} " " {reload_badge(*outcome)}</li> }
    };
    let body = move |reloading: &Reloading| {
        let problem = |problem| {
            view! {
                <p class="text-bad wrap-anywhere" role="alert">
                    {describe("problem", problem)}
                </p>
            }
        };
        let unchecked = Vec::from_iter(reloading.unchecked.iter().map(code)).join(", ");
        let unchecked = (!unchecked.is_empty()).then(|| t!("stale-pods-unchecked", kinds = unchecked));
        view! {
            <div class="flex flex-col gap-2 px-4 py-3">
                {reloading.problems.iter().map(problem).collect_view()}
                <ul class="flex flex-wrap gap-x-6 gap-y-2 empty:hidden">
                    {reloading.configs.iter().map(&config).collect_view()}
                </ul> {and_more(reloading.more)}
                <p class="text-muted">
                    {reloading.configs.is_empty().then(|| t!("no-configs-used"))} " "
                    {last_reload(reloading.last.as_ref())} " " {unchecked}
                </p>
            </div>
        }
    };
    let on_close = Callback::new(move |()| editing.set(None));
    let dialog = move |(target, setting)| lazy_view(LazyView::ReloadDialog(target, setting, on_close));
    let has_stale_pods = move || reloading.read(|reloading| reloading.has_stale_pods) == Some(true);
    let mode = move || reloading.read(|reloading| t!("reload-mode", mode = code(&reloading.setting.mode())));
    let edit = move || {
        editing.set(reloading.read(|reloading| (reloading.target.clone(), reloading.setting.clone())))
    };
    let right =
        name.with_value(|name| Right::new(Verb::Update, kind.cached(), Some(&name.namespace)).on(&name.name));
    view! {
        <section class="card xl:col-span-2" class:stale=reloading.is_stale aria-label=t!("reload")>
            <div class="card-heading">
                <h2>{t!("reload")}</h2>
                <span class="mr-auto text-muted">{mode}</span>
                {requiring_right(right, text_button(t!("change-reload"), edit))}
            </div>
            <Show when=has_stale_pods>{lazy_view(LazyView::StalePods(kind, name))}</Show>
            {reloading.show(body)}
            {reload_controller_notes()}
        </section>
        {move || editing.get().map(dialog)}
    }
}

pub fn last_reload(last: Option<&LastReload>) -> AnyView {
    let Some(last) = last else { return t!("never-reloaded").into_any() };
    let describe_source = |Source { kind, name, keys, .. }: &Source| {
        t!("config-changed", kind = kind.name(), name = name, count = keys.len(), keys = keys.join(", "))
    };
    let cause = Vec::from_iter(last.configs.iter().take(NAMED_CONFIGS).map(describe_source)).join("; ");
    view! {
        {t!("last-reload", cause = cause)}
        " ("
        {age(last.at)}
        ")"
    }
    .into_any()
}
