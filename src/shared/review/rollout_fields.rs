//! What is asked of a change that starts a rollout: its cause, and whether to guard it.

use leptos::prelude::*;
use rollcall_model::{
    api::{Problem, keys::MAX_CAUSE_CHARACTERS},
    change::NoteOptions,
    object::guard::Settings,
};

use super::Submission;
use crate::{
    i18n::{describe, t},
    ui::{button::switch_button, text::breakable},
};

/// Which rollouts to guard.
#[derive(Clone, Copy, PartialEq)]
enum GuardChoice {
    Never,
    Once,
    Always,
}

#[component]
pub fn RolloutFields(submission: Submission, asks: Memo<NoteOptions>) -> impl IntoView {
    let note = submission.note;
    let initial = note.read_untracked().guard.clone();
    let chosen = RwSignal::new(match &initial {
        None => GuardChoice::Never,
        Some(Settings { once: true, .. }) => GuardChoice::Once,
        Some(_) => GuardChoice::Always,
    });
    let settings = RwSignal::new(initial.unwrap_or_else(|| Settings::usual(true)));
    Effect::new(move || {
        let guard = match chosen.get() {
            GuardChoice::Never => None,
            GuardChoice::Once => Some(Settings { once: true, ..settings.get() }),
            GuardChoice::Always => Some(Settings { once: false, ..settings.get() }),
        };
        note.write().guard = guard;
    });
    let choice = move |value: GuardChoice, label: String| {
        switch_button(label, move || chosen.get() == value, move || chosen.set(value))
    };
    let is_guarded = move || asks.get().guard && chosen.get() != GuardChoice::Never;
    view! {
        <fieldset class="panel gap-3" disabled=move || submission.is_applying()>
            <div class="flex flex-wrap items-center gap-x-6 gap-y-3">
                <label
                    class="flex min-w-72 flex-1 items-center gap-3 font-medium whitespace-nowrap"
                    hidden=move || !asks.get().cause
                >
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
                    {choice(GuardChoice::Never, t!("guard-no"))}
                    {choice(GuardChoice::Once, t!("guard-once"))}
                    {choice(GuardChoice::Always, t!("guard-always"))}
                </div>
            </div>
            <Show when=is_guarded>
                <GuardFields settings />
                <p class="text-xs font-medium" hidden=move || asks.get().cause>
                    {t!("guard-of-config")}
                </p>
            </Show>
        </fieldset>
    }
}

#[component]
pub fn GuardFields(settings: RwSignal<Settings>) -> impl IntoView {
    let invalid_setting = Memo::new(move |_| settings.read().check().err());
    let value = move |name: &str| settings.read_untracked().values.get(name).cloned().unwrap_or_default();
    let set = move |name: &str, value: String| _ = settings.write().values.insert(name.into(), value);
    let problem_of = move |name: &str| {
        invalid_setting
            .get()
            .filter(|problem| matches!(problem, Problem::BadGuard { setting, .. } if setting == name))
    };
    let labelled = move |name: &'static str, control: AnyView| {
        let error = move || {
            let text = breakable(&describe("problem", &problem_of(name)?));
            Some(view! {
                <p class="text-xs text-bad" role="alert">
                    {text}
                </p>
            })
        };
        let label = t!("guard-setting", setting = name);
        view! {
            <div class="flex min-w-0 flex-col gap-1">
                <label class="flex flex-col gap-1">
                    <span class="text-xs font-medium">{label}</span>
                    {control}
                </label>
                {error}
                <p class="text-xs text-muted">{t!("guard-setting-help", setting = name)}</p>
            </div>
        }
    };
    let text = move |name: &'static str| {
        let is_invalid = move || problem_of(name).is_some();
        let input = view! {
            <input
                class="input font-mono"
                autocomplete="off"
                spellcheck="false"
                maxlength="4000"
                placeholder=t!("guard-default", setting = name)
                aria-invalid=move || is_invalid().to_string()
                value=value(name)
                on:input:target=move |event| set(name, event.target().value())
            />
        };
        labelled(name, input.into_any())
    };
    let select = move |name: &'static str, options: [(&'static str, String); 2]| {
        let option = |(choice, label): (&'static str, String)| {
            view! {
                <option value=choice selected=value(name) == choice>
                    {label}
                </option>
            }
        };
        let select = view! {
            <select
                class="input"
                aria-label=t!("guard-setting", setting = name)
                on:change:target=move |event| set(name, event.target().value())
            >
                {options.map(option)}
            </select>
        };
        labelled(name, select.into_any())
    };
    view! {
        <p class="text-muted">{t!("guard-help")}</p>
        <div class="grid gap-3 sm:grid-cols-2 lg:grid-cols-4">
            {["waves", "soak", "max-down", "deadline", "canary-nodes", "canary-selector"].map(text)}
            {select("promotion", [("", t!("promotion-auto")), ("manual", t!("promotion-manual"))])}
            {select("on-failure", [("", t!("on-failure-rollback")), ("halt", t!("on-failure-halt"))])}
            {text("restarts")}
            {select("neighbours", [("", t!("neighbours-compare")), ("ignore", t!("neighbours-ignore"))])}
            {text("checks")} {select("enforce", [("", t!("enforce-no")), ("true", t!("enforce-yes"))])}
        </div>
    }
}
