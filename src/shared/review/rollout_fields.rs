//! What is asked of a change that starts a rollout: its cause, and whether to guard it.

use leptos::prelude::*;
use rollcall_model::{change::Asks, guard::Settings, problem::Problem, rollout::MAX_CAUSE_CHARACTERS};

use super::Submission;
use crate::i18n::{describe, t};

#[component]
pub fn NoteFields(submission: Submission, asks: Memo<Asks>) -> impl IntoView {
    let note = submission.note;
    let first = note.read_untracked().guard.clone();
    let is_once = RwSignal::new(first.as_ref().map(|guard| guard.once));
    let settings = RwSignal::new(first.unwrap_or_else(|| Settings::usual(true)));
    Effect::new(move || note.write().guard = is_once.get().map(|once| Settings { once, ..settings.get() }));
    let choice = move |value: Option<bool>, label: String| {
        view! { <button type="button" aria-pressed=move || (is_once.get() == value).to_string() on:click=move |_| is_once.set(value)>{label}</button> }
    };
    view! {
        <fieldset class="panel gap-3" disabled=move || submission.is_applying()>
            <div class="flex flex-wrap items-center gap-x-6 gap-y-3">
                <label class="flex min-w-72 flex-1 items-center gap-3 font-medium whitespace-nowrap">
                    {t!("change-cause")}
                    <input
                        class="input w-full font-normal"
                        maxlength=MAX_CAUSE_CHARACTERS
                        placeholder=t!("change-cause-help")
                        value=note.read_untracked().cause.clone()
                        on:input:target=move |event| note.write().cause = event.target().value()
                    />
                </label>
                <div class="switch" role="group" aria-label=t!("guard") hidden=move || !asks.get().guard>
                    {choice(None, t!("guard-no"))} {choice(Some(true), t!("guard-once"))} {choice(Some(false), t!("guard-always"))}
                </div>
            </div>
            <Show when=move || asks.get().guard && is_once.get().is_some()><GuardFields settings /></Show>
        </fieldset>
    }
}

#[component]
pub fn GuardFields(settings: RwSignal<Settings>) -> impl IntoView {
    let flaw = Memo::new(move |_| settings.read().check().err());
    let value = move |name: &str| settings.read_untracked().values.get(name).cloned().unwrap_or_default();
    let set = move |name: &str, value: String| _ = settings.write().values.insert(name.into(), value);
    let labelled = |name: &str, control: AnyView| {
        view! { <label class="flex min-w-0 flex-col gap-1"><span class="text-xs font-medium">{t!("guard-setting", setting = name)}</span> {control}</label> }
    };
    let text = move |name: &'static str| {
        let is_flawed =
            move || matches!(&*flaw.read(), Some(Problem::BadGuard { setting, .. }) if setting == name);
        let input = view! {
            <input
                class="input font-mono"
                autocomplete="off"
                spellcheck="false"
                maxlength="4000"
                placeholder=t!("guard-default", setting = name)
                aria-invalid=move || is_flawed().to_string()
                value=value(name)
                on:input:target=move |event| set(name, event.target().value())
            />
        };
        labelled(name, input.into_any())
    };
    let select = move |name: &'static str, options: [(&'static str, String); 2]| {
        let option = |(own, label): (&'static str, String)| view! { <option value=own selected=value(name) == own>{label}</option> };
        labelled(name, view! { <select class="input" aria-label=t!("guard-setting", setting = name) on:change:target=move |event| set(name, event.target().value())>{options.map(option)}</select> }.into_any())
    };
    view! {
        <div class="grid grid-cols-2 gap-3 lg:grid-cols-4">
            {["waves", "soak", "max-down", "deadline", "canary-nodes", "canary-selector"].map(text)}
            {select("promotion", [("", t!("promotion-auto")), ("manual", t!("promotion-manual"))])}
            {select("on-failure", [("", t!("on-failure-rollback")), ("halt", t!("on-failure-halt"))])}
        </div>
        {move || flaw.get().map(|flaw| view! { <p class="text-bad wrap-anywhere" role="alert">{describe("problem", &flaw)}</p> })}
        <p class="text-xs text-muted">{t!("guard-help")} " " {t!("guard-limits")}</p>
    }
}
