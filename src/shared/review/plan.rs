//! The one component that shows every plan.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    change::{Action, ObjectPlan, Plan},
    controller::drain::PodEviction,
};

use super::{
    Submission, drain_preview::drain_preview, findings::finding_list, forecast::forecast,
    reloads::affected_workloads, rollout_fields::RolloutFields,
};
use crate::{
    i18n::{describe, t},
    routes::use_cluster,
    ui::{
        button::CopyButton,
        debounce::debounce,
        diff::diff,
        notice::{Callout, Tone, badge},
    },
};

/// A longer plan starts with the diffs of its nodes and its new objects folded.
const FEW_OBJECTS: usize = 2;
const DEBOUNCE: Duration = Duration::from_millis(300);

#[component]
pub fn PlanReview(
    submission: Submission,
    /// For the button that applies.
    #[prop(optional_no_strip)]
    label: Option<String>,
    cancel_label: String,
    on_cancel: Callback<()>,
) -> impl IntoView {
    let plan = Memo::new(move |_| submission.plan());
    let asks = Memo::new(move |_| plan.read().as_ref().map(|plan| plan.asks).unwrap_or_default());
    debounce(
        DEBOUNCE,
        move || {
            submission.note.track();
            submission.is_busy();
        },
        move || submission.refresh(),
    );
    let typed = RwSignal::new(String::new());
    let name = Memo::new(move |_| plan.read().as_ref()?.confirmation());
    let only = move || {
        let plan = plan.read();
        let [object] = plan.as_ref()?.objects.as_slice() else { return None };
        Some((object.action, object.id.kind.clone()))
    };
    let label = move || match only() {
        _ if label.is_some() => label.clone().unwrap_or_default(),
        Some((Action::Create, kind)) => t!("apply-create", kind = kind),
        Some((Action::Update, kind)) => t!("apply-update", kind = kind),
        Some((Action::Delete, kind)) => t!("apply-delete", kind = kind),
        _ => t!("apply-all"),
    };
    let is = move |test: fn(&Plan) -> bool| plan.read().as_ref().is_some_and(test);
    let lacks_consent = move || {
        is(|plan| plan.drain.as_ref().is_some_and(|drain| PodEviction::check_consent(&drain.pods).is_err()))
    };
    let obstacle = move || match (plan.read().as_ref().map(Plan::changes_anything), name.get()) {
        _ if submission.is_busy() => Some(t!("working")),
        (None, _) => Some(String::new()),
        _ if !submission.is_current() => Some(t!("plan-behind")),
        _ if lacks_consent() => Some(t!("consent-first")),
        (Some(false), _) => Some(t!("nothing-to-apply")),
        (_, Some(name)) if name != typed.read().trim() => Some(t!("type-name-first")),
        _ => None,
    };
    let confirmation = move || {
        name.get().map(|name| {
            view! {
                <label class="flex w-full flex-col gap-1.5 wrap-anywhere">
                    {t!("type-name", name = name)}
                    <input class="input font-mono" autocomplete="off" spellcheck="false" bind:value=typed />
                </label>
            }
        })
    };
    let cluster = use_cluster();
    view! {
        <form
            class="flex flex-col gap-3"
            aria-label=t!("plan")
            aria-busy=move || submission.is_applying().to_string()
            on:submit=move |event| {
                event.prevent_default();
                submission.apply();
            }
        >
            <Show when=move || asks.get().cause><RolloutFields submission asks /></Show>
            {move || plan.read().as_ref().map(|plan| contents(plan, submission))}
            <div class="action-bar">
                {confirmation}
                <p class="cluster-mark mr-auto">{t!("cluster")} " " <strong>{cluster}</strong></p>
                <span class="text-muted" role="status">{obstacle}</span>
                <button type="button" class="button" disabled=move || submission.is_busy() on:click=move |_| on_cancel.run(())>
                    {cancel_label}
                </button>
                <button
                    type="submit"
                    class=move || if is(Plan::is_destructive) { "button danger" } else { "button primary" }
                    disabled=move || obstacle().is_some()
                >
                    {label}
                </button>
            </div>
        </form>
    }
}

fn contents(plan: &Plan, submission: Submission) -> impl IntoView + use<> {
    let warnings = finding_list("warning", &plan.warnings, None);
    let commands = plan.commands.join("\n");
    let is_short = plan.objects.len() <= FEW_OBJECTS;
    view! {
        {(!plan.warnings.is_empty()).then(|| view! { <Callout tone=Tone::Warn>{warnings}</Callout> })}
        {affected_workloads(plan, submission.note)}
        {plan.drain.as_ref().map(drain_preview)}
        {plan.forecast.as_ref().map(forecast)}
        {plan.asks.reveal.then(|| view! {
            <label class="flex items-center gap-2">
                <input type="checkbox" prop:checked=move || submission.note.read().reveal on:change:target=move |event| submission.note.write().reveal = event.target().checked() />
                {t!("reveal-values")}
            </label>
        })}
        {plan.objects.iter().map(|planned| object(planned, is_short)).collect_view()}
        {(!commands.is_empty()).then(|| view! {
            <section class="card" aria-label=t!("kubectl-equivalent")>
                <div class="card-heading">
                    <h2 class="mr-auto">{t!("kubectl-equivalent")}</h2>
                    <CopyButton label=t!("copy-command") text=commands.clone() />
                </div>
                <pre class="max-h-40 overflow-auto px-4 py-3 font-mono text-xs whitespace-pre-wrap wrap-anywhere" tabindex="0">{commands}</pre>
            </section>
        })}
    }
}

fn object(object: &ObjectPlan, is_short: bool) -> impl IntoView + use<> {
    let tone = match object.action {
        Action::Create => Tone::Good,
        Action::Update => Tone::Busy,
        Action::Unchanged => Tone::Quiet,
        Action::Delete => Tone::Bad,
    };
    let is_refused = !object.refusal.is_empty();
    let heading = view! {
        {if is_refused { badge(Tone::Bad, t!("will-fail")) } else { badge(tone, describe("action", &object.action)) }}
        <span class="font-mono wrap-anywhere">{object.id.to_string()}</span>
        {object.impact.map(|impact| view! { <span class="ml-auto font-medium">{describe("impact", &impact)}</span> })}
    };
    if object.diff.is_empty() {
        let causes = is_refused
            .then(|| view! { <div class="px-4 pb-3">{finding_list("problem", &object.refusal, None)}</div> });
        return view! { <div class="card"><div class="card-heading border-0">{heading}</div>{causes}</div> }
            .into_any();
    }
    view! {
        <details class="card" open=is_short || object.action == Action::Update && !object.id.is_node()>
            <summary class="card-heading">{heading}</summary>
            {diff(&object.diff)}
        </details>
    }
    .into_any()
}
