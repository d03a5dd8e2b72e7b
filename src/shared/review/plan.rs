//! The one component that shows every plan.

use std::time::Duration;

use leptos::{ev::SubmitEvent, prelude::*};
use rollcall_model::{
    api::ObjectId,
    change::{
        Action, ObjectPlan, Plan,
        review::{ApplyBlocker, ApplyLabel, apply_label, starts_unfolded, taken_name},
    },
};

use super::{
    Submission, drain_preview::drain_preview, findings::finding_list, forecast::forecast,
    frame::unsaved_question, reloads::affected_workloads, rollout_fields::RolloutFields,
};
use crate::{
    address::use_cluster,
    i18n::{describe, t},
    ui::{
        button::CopyButton,
        debounce::debounce,
        diff::diff,
        notice::{Callout, Tone, badge},
        text::breakable,
    },
};

const DEBOUNCE: Duration = Duration::from_millis(300);

#[component]
pub fn PlanReview(
    submission: Submission,
    /// The label of the button that applies the plan. By default it names the verb and the kind.
    #[prop(optional_no_strip)]
    label: Option<String>,
    cancel_label: String,
    on_cancel: Callback<()>,
    /// The object that the user means to create. If it exists, the user is told, and has to confirm.
    #[prop(optional_no_strip)]
    creates: Option<ObjectId>,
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
    let taken = Memo::new(move |_| taken_name(plan.read().as_ref()?, creates.as_ref()?));
    let name = Memo::new(move |_| plan.read().as_ref()?.confirmation().or(taken.get().map(|id| id.name)));
    // Consent is given to the harm that one plan shows, and its pin stands for that.
    let consented_pin = RwSignal::new(None::<String>);
    let pin = move || plan.read().as_ref().map(|plan| plan.pin.clone());
    let consent = Memo::new(move |_| match plan.read().as_ref()? {
        plan if plan.preempts() => Some(t!("consent-preempt")),
        plan => plan.moves_only_replica().then(|| t!("consent-only-replica")),
    });
    let has_consent = move || consented_pin.get() == pin();
    let label = move || label.clone().unwrap_or_else(|| default_label(plan.read().as_ref()));
    let blocker = move || {
        let lacks_consent = consent.read().is_some() && !has_consent();
        let is_unconfirmed = name.get().is_some_and(|name| name != typed.read().trim());
        submission
            .apply_blocker(&typed.read())
            .or(lacks_consent.then_some(ApplyBlocker::NeedsConsent))
            .or(is_unconfirmed.then_some(ApplyBlocker::NotConfirmed))
    };
    let button_class = move || {
        if plan.read().as_ref().is_some_and(Plan::is_destructive) {
            "button danger"
        } else {
            "button primary"
        }
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        submission.apply();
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
            data-unsaved=move || unsaved_question(submission.has_unsaved_note())
            on:submit=submit
        >
            <Show when=move || asks.get().cause || asks.get().guard>
                <RolloutFields submission asks />
            </Show>
            {move || {
                taken
                    .get()
                    .map(|id| {
                        view! {
                            <Callout tone=Tone::Bad>{t!("name-taken", object = id.to_string())}</Callout>
                        }
                    })
            }}
            {move || plan.read().as_ref().map(|plan| contents(plan, submission))}
            <div class="action-bar">
                <Show when=move || consent.read().is_some()>
                    <label class="flex w-full items-center gap-2 font-medium">
                        <input
                            type="checkbox"
                            prop:checked=has_consent
                            on:change:target=move |event| {
                                consented_pin.set(pin().filter(|_| event.target().checked()))
                            }
                        />
                        {consent}
                    </label>
                </Show>
                {confirmation}
                <p class="cluster-mark mr-auto">{t!("cluster")} " " <strong>{breakable(&cluster)}</strong></p>
                <span class="text-muted" role="status">
                    {move || blocker().map(blocker_text)}
                </span>
                <button
                    type="button"
                    class="button"
                    disabled=move || submission.is_busy()
                    on:click=move |_| on_cancel.run(())
                >
                    {cancel_label}
                </button>
                <button type="submit" class=button_class disabled=move || blocker().is_some()>
                    {label}
                </button>
            </div>
        </form>
    }
}

fn default_label(plan: Option<&Plan>) -> String {
    match plan.map_or(ApplyLabel::All, apply_label) {
        ApplyLabel::Create { kind } => t!("apply-create", kind = kind),
        ApplyLabel::Update { kind } => t!("apply-update", kind = kind),
        ApplyLabel::Delete { kind } => t!("apply-delete", kind = kind),
        ApplyLabel::All => t!("apply-all"),
    }
}

fn blocker_text(blocker: ApplyBlocker) -> String {
    match blocker {
        ApplyBlocker::Waiting => t!("working"),
        ApplyBlocker::NoPlan => String::new(),
        ApplyBlocker::PlanOutdated => t!("plan-behind"),
        ApplyBlocker::NeedsConsent => t!("consent-first"),
        ApplyBlocker::NothingToApply => t!("nothing-to-apply"),
        ApplyBlocker::NotConfirmed => t!("type-name-first"),
    }
}

fn contents(plan: &Plan, submission: Submission) -> impl IntoView + use<> {
    let warnings = |tone, is_severe| {
        let found =
            Vec::from_iter(plan.warnings.iter().filter(|found| found.what.is_severe() == is_severe).cloned());
        let list = finding_list("warning", &found, None);
        (!found.is_empty()).then(|| view! { <Callout tone>{list}</Callout> })
    };
    let commands = plan.commands.join("\n");
    let is_revealed = move || submission.note.read().reveal;
    let set_revealed = move |is_on| submission.note.write().reveal = is_on;
    view! {
        {warnings(Tone::Bad, true)}
        {warnings(Tone::Warn, false)}
        {affected_workloads(plan, submission.note)}
        {plan.drain.as_ref().map(drain_preview)}
        {plan.forecast.as_ref().map(forecast)}
        {plan
            .asks
            .reveal
            .then(|| {
                view! {
                    <label class="flex items-center gap-2">
                        <input
                            type="checkbox"
                            prop:checked=is_revealed
                            on:change:target=move |event| set_revealed(event.target().checked())
                        />
                        {t!("reveal-values")}
                    </label>
                }
            })}
        {plan.objects.iter().map(|planned| object(planned, starts_unfolded(plan, planned))).collect_view()}
        {(!commands.is_empty())
            .then(|| {
                view! {
                    <section class="card" aria-label=t!("kubectl-equivalent")>
                        <div class="card-heading">
                            <h2 class="mr-auto">{t!("kubectl-equivalent")}</h2>
                            <CopyButton label=t!("copy-command") text=commands.clone() />
                        </div>
                        <pre
                            class="max-h-40 overflow-auto px-4 py-3 font-mono text-xs whitespace-pre-wrap wrap-anywhere"
                            tabindex="0"
                        >
                            {breakable(&commands)}
                        </pre>
                    </section>
                }
            })}
    }
}

fn object(object: &ObjectPlan, is_open: bool) -> impl IntoView + use<> {
    let tone = match object.action {
        Action::Create => Tone::Good,
        Action::Update => Tone::Busy,
        Action::Unchanged => Tone::Quiet,
        Action::Delete => Tone::Bad,
    };
    let is_refused = !object.refusal.is_empty();
    let heading = view! {
        {if is_refused {
            badge(Tone::Bad, t!("will-fail"))
        } else {
            badge(tone, describe("action", &object.action))
        }}
        <span class="font-mono wrap-anywhere">{breakable(&object.id.to_string())}</span>
        {object
            .impact
            .map(|impact| view! { <span class="ml-auto font-medium">{describe("impact", &impact)}</span> })}
    };
    if object.diff.is_empty() {
        let causes = is_refused
            .then(|| view! { <div class="px-4 pb-3">{finding_list("problem", &object.refusal, None)}</div> });
        return view! {
            <div class="card">
                <div class="card-heading border-0">{heading}</div>
                {causes}
            </div>
        }
        .into_any();
    }
    view! {
        <details class="card" open=is_open>
            <summary class="card-heading">{heading}</summary>
            {diff(&object.diff)}
        </details>
    }
    .into_any()
}
