//! The card that shows which ConfigMaps and Secrets restart a workload.

use leptos::prelude::*;
use rollcall_model::{
    change::Target,
    config::ConfigKind,
    reload::{Fate, Reloaded, Setting, Source},
    right::{Right, Verb},
    view::{
        Name, Topic,
        configs::{Reloading, Service},
    },
    workload::WorkloadKind,
};

use crate::{
    i18n::{code, describe, t},
    live, paths,
    routes::use_cluster,
    shared::{
        badges::fate_badge,
        lazy::{Deferred, deferred},
        rights::needing,
    },
    ui::{button::action, notice::more, time::age},
};

const NAMED_CONFIGS: usize = 10;

/// Says when the controller is off, or a Reloader runs.
pub fn service_notes() -> impl IntoView {
    let service = live::watch::<Service>(|| Some(Topic::ReloadService));
    move || {
        service.read(|Service { is_on, reloads_all, rival }| {
            let rival = rival.as_ref().map(|name| view! { <p class="card-note text-warn">{t!("warning-reloader", name = name.to_string())}</p> });
            let note = if *is_on { reloads_all.then(|| t!("reload-is-for-all")) } else { Some(t!("reload-is-off")) };
            (note.map(|note| view! { <p class="card-note">{note}</p> }), rival)
        })
    }
}

#[component]
pub fn ReloadCard(kind: WorkloadKind, name: StoredValue<Name>) -> impl IntoView {
    let (cluster, editing) = (use_cluster(), RwSignal::new(None::<(Target, Setting)>));
    let found = live::watch::<Reloading>(move || Some(Topic::Reloading(kind, name.get_value())));
    let config = move |(kind, own, fate): &(ConfigKind, String, Fate)| {
        let href = paths::config(&cluster, *kind, &Name { name: own.clone(), ..name.get_value() });
        view! { <li class="flex items-baseline gap-2"><a class="link font-mono text-xs wrap-anywhere" href=href>{format!("{} {own}", kind.name())}</a> " " {fate_badge(*fate)}</li> }
    };
    let body = move |found: &Reloading| {
        let problem = |problem| view! { <p class="text-bad wrap-anywhere" role="alert">{describe("problem", problem)}</p> };
        view! {
            <div class="flex flex-col gap-2 px-4 py-3">
                {found.problems.iter().map(problem).collect_view()}
                <ul class="flex flex-wrap gap-x-6 gap-y-2 empty:hidden">{found.configs.iter().map(&config).collect_view()}</ul>
                {more(found.more)}
                <p class="text-muted">{found.configs.is_empty().then(|| t!("no-configs-used"))} " " {last_reload(found.last.as_ref())}</p>
            </div>
        }
    };
    let on_close = Callback::new(move |()| editing.set(None));
    let dialog = move |(target, setting)| deferred(Deferred::ReloadDialog(target, setting, on_close));
    view! {
        <section class="card xl:col-span-2" aria-label=t!("reload")>
            <div class="card-heading">
                <h2>{t!("reload")}</h2>
                <span class="mr-auto text-muted">{move || found.read(|found| t!("reload-mode", mode = code(&found.setting.mode())))}</span>
                {needing(
                    Right::new(Verb::Update, kind.cached(), Some(&name.read_value().namespace)).on(&name.read_value().name),
                    action(t!("change-reload"), move || editing.set(found.read(|found| (found.target.clone(), found.setting.clone())))),
                )}
            </div>
            {found.show(body)}
            {service_notes()}
        </section>
        {move || editing.get().map(dialog)}
    }
}

pub fn last_reload(last: Option<&Reloaded>) -> AnyView {
    let Some(last) = last else { return t!("never-reloaded").into_any() };
    let one = |Source { kind, name, keys, .. }: &Source| {
        t!("config-changed", kind = kind.name(), name = name, count = keys.len(), keys = keys.join(", "))
    };
    view! { {t!("last-reload", cause = Vec::from_iter(last.configs.iter().take(NAMED_CONFIGS).map(one)).join("; "))} " (" {age(last.at)} ")" }.into_any()
}
