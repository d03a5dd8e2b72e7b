//! Reloading, wherever it is shown or chosen.

use leptos::prelude::*;
use rollcall_model::{
    change::{Change, Target},
    config::ConfigKind,
    reload::{Fate, Reloaded, Setting, Source},
    right::{self, Right},
    rollout::Verb,
    view::{
        Name, Topic,
        configs::{Reloading, Service},
    },
    workload::WorkloadKind,
};

use super::{change::Stages, placement::more, route::use_cluster};
use crate::{
    i18n::{describe, t},
    live,
    pages::{
        deferred::{Deferred, deferred},
        rights::needing,
    },
    paths,
    ui::{
        button::action,
        dialog::Dialog,
        notice::{Tone, badge},
        time::age,
    },
};

const NAMED_CONFIGS: usize = 10;

pub fn fate_badge(fate: Fate) -> impl IntoView {
    let tone = match fate {
        Fate::Restarts => Tone::Busy,
        Fate::Off | Fate::Filtered => Tone::Warn,
        Fate::Stays => Tone::Quiet,
        Fate::Breaks => Tone::Bad,
    };
    badge(tone, describe("reload", &fate))
}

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
                <span class="mr-auto text-muted">{move || found.read(|found| t!("reload-mode", mode = mode(&found.setting)))}</span>
                {needing(
                    Right::new(right::Verb::Update, kind.cached(), Some(&name.read_value().namespace)).on(&name.read_value().name),
                    action(t!("change-reload"), move || editing.set(found.read(|found| (found.target.clone(), found.setting.clone())))),
                )}
            </div>
            {found.show(body)}
            {service_notes()}
        </section>
        {move || editing.get().map(dialog)}
    }
}

pub fn reload_dialog(target: Target, setting: Setting, on_close: Callback<()>) -> impl IntoView {
    let (title, setting) =
        (t!("action-title", action = t!("reload"), name = &target.id.name), RwSignal::new(setting));
    let change = Callback::new(move |()| {
        Some(Change::Roll { target: target.clone(), verb: Verb::Reload(setting.get()) })
    });
    view! {
        <Dialog title on_close wide=true>
            <Stages change on_close on_done=on_close><ReloadFields setting on_change=Callback::new(move |next| setting.set(next)) /></Stages>
        </Dialog>
    }
}

pub fn last_reload(last: Option<&Reloaded>) -> AnyView {
    let Some(last) = last else { return t!("never-reloaded").into_any() };
    let one = |Source { kind, name, keys, .. }: &Source| {
        t!("config-changed", kind = kind.name(), name = name, count = keys.len(), keys = keys.join(", "))
    };
    view! { {t!("last-reload", cause = Vec::from_iter(last.configs.iter().take(NAMED_CONFIGS).map(one)).join("; "))} " (" {age(last.at)} ")" }.into_any()
}

fn mode(setting: &Setting) -> &'static str {
    match setting {
        Setting { is_automatic: true, .. } => "automatic",
        Setting { names, .. } if names.iter().any(|list| !list.is_empty()) => "named",
        _ => "off",
    }
}

#[component]
pub fn ReloadFields(#[prop(into)] setting: Signal<Setting>, on_change: Callback<Setting>) -> impl IntoView {
    // Until a name is typed, the setting itself is the same as off.
    let wants_names = RwSignal::new(false);
    let chosen = Memo::new(move |_| match mode(&setting.read()) {
        "off" if wants_names.get() => "named",
        other => other,
    });
    let choice = move |own: &'static str| {
        let choose = move |_| {
            let names = if own == "named" { setting.get().names } else { Default::default() };
            wants_names.set(own == "named");
            on_change.run(Setting { is_automatic: own == "automatic", names });
        };
        view! { <button type="button" aria-pressed=move || (chosen.get() == own).to_string() on:click=choose>{t!("reload-mode", mode = own)}</button> }
    };
    let names = move |kind: ConfigKind| {
        let retype = move |text: String| {
            let mut next = setting.get();
            next.names[kind as usize] = text;
            wants_names.set(!next.is_automatic);
            on_change.run(next);
        };
        view! {
            <label class="flex min-w-56 flex-1 flex-col gap-1">
                <span class="text-xs font-medium">{t!("names-of", kind = kind.name())}</span>
                <input class="input font-mono" autocomplete="off" spellcheck="false" placeholder="settings,app-.*" prop:value=move || setting.read().names[kind as usize].clone() on:input:target=move |event| retype(event.target().value()) />
            </label>
        }
    };
    let has_names =
        move || chosen.get() == "named" || setting.read().names.iter().any(|list| !list.is_empty());
    view! {
        <div class="switch self-start" role="group" aria-label=t!("reload")>{["off", "automatic", "named"].map(choice)}</div>
        <p class="text-muted">{move || t!("reload-help", mode = chosen.get())}</p>
        <div class="flex flex-wrap gap-3" hidden=move || !has_names()>{ConfigKind::ALL.map(names)}</div>
    }
}
