//! Choosing what a workload reloads on.

use leptos::prelude::*;
use rollcall_model::{
    api::{ConfigKind, Target},
    change::{Change, rollout::Verb},
    object::reload::{Mode, Setting},
};

use crate::{
    i18n::{code, t},
    shared::review::{EditAndReview, Edits},
    ui::{button::switch_button, dialog::Dialog},
};

pub fn reload_dialog(target: Target, setting: Setting, on_close: Callback<()>) -> impl IntoView {
    let title = t!("action-title", action = t!("reload"), name = &target.id.name);
    let setting = RwSignal::new(setting);
    let change = Callback::new(move |()| {
        Some(Change::Roll { target: target.clone(), verb: Verb::Reload(setting.get()) })
    });
    let on_change = Callback::new(move |next| setting.set(next));
    view! {
        <Dialog title on_close wide=true>
            <EditAndReview edits=Edits::of(move || setting.get()) change on_close on_done=on_close>
                <ReloadFields setting on_change />
            </EditAndReview>
        </Dialog>
    }
}

#[component]
pub fn ReloadFields(#[prop(into)] setting: Signal<Setting>, on_change: Callback<Setting>) -> impl IntoView {
    // Until a name is typed, the setting itself is the same as off.
    let wants_names = RwSignal::new(false);
    let chosen = Memo::new(move |_| match setting.read().mode() {
        Mode::Off if wants_names.get() => Mode::Named,
        other => other,
    });
    let choice = move |mode: Mode| {
        let choose = move || {
            wants_names.set(mode == Mode::Named);
            on_change.run(setting.get().with_mode(mode));
        };
        switch_button(t!("reload-mode", mode = code(&mode)), move || chosen.get() == mode, choose)
    };
    let names = move |kind: ConfigKind| {
        let set_names = move |text: String| {
            let mut next = setting.get();
            next.names[kind as usize] = text;
            wants_names.set(!next.is_automatic);
            on_change.run(next);
        };
        view! {
            <label class="flex min-w-56 flex-1 flex-col gap-1">
                <span class="text-xs font-medium">{t!("names-of", kind = kind.name())}</span>
                <input
                    class="input font-mono"
                    autocomplete="off"
                    spellcheck="false"
                    placeholder="settings,app-.*"
                    prop:value=move || setting.read().names[kind as usize].clone()
                    on:input:target=move |event| set_names(event.target().value())
                />
            </label>
        }
    };
    let modes = [Mode::Off, Mode::Automatic, Mode::Named];
    let has_names = move || chosen.get() == Mode::Named || setting.read().has_names();
    view! {
        <div class="switch self-start" role="group" aria-label=t!("reload")>
            {modes.map(choice)}
        </div>
        <p class="text-muted">{move || t!("reload-help", mode = code(&chosen.get()))}</p>
        <div class="flex flex-wrap gap-3" hidden=move || !has_names()>
            {ConfigKind::ALL.map(names)}
        </div>
    }
}
