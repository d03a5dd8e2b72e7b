//! The pods that started before one of their configs last changed, and the dialog that replaces them.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        Kind, Name, WorkloadKind,
        right::{Right, Verb},
    },
    change::Change,
    view::{queries, stale_pods::StalePods},
};

use crate::{
    i18n::t,
    live,
    shared::{
        review::{PlanDialog, Submission},
        rights::requiring_right,
    },
    ui::{
        button::text_button,
        notice::{Callout, Tone, and_more, problem_alert},
        time::age,
    },
};

#[component]
pub fn StalePodsNote(kind: WorkloadKind, name: StoredValue<Name>) -> impl IntoView {
    let stale = live::watch(move || Some(queries::stale_pods(kind, name.get_value())));
    // The dialog keeps the pods that it opened on.
    let replacing = RwSignal::new(None);
    let on_close = Callback::new(move |()| replacing.set(None));
    view! {
        {move || stale.read(|stale| stale.as_ref().map(|stale| note(stale, replacing)))}
        {move || replacing.get().map(|stale| replace_pods_dialog(stale, on_close))}
    }
}

fn note(stale: &StalePods, open: RwSignal<Option<StalePods>>) -> AnyView {
    let StalePods { workload, config: (kind, name), changed, count, total, names, replaceable, .. } = stale;
    let summary = t!("stale-pods", count = *count, total = *total, kind = kind.name(), name = name.clone());
    let chosen = stale.clone();
    let replace = text_button(t!("replace-pods"), move || open.set(Some(chosen.clone())));
    let right = Right::new(Verb::Delete, Kind::Pods, workload.id.namespace.as_deref());
    let why_not = match (replaceable, stale.first.is_empty()) {
        (0, _) => Some(t!("stale-pods-left-to-rollout")),
        (_, true) => Some(t!("stale-pods-unavailable")),
        (_, false) => None,
    };
    view! {
        <div class="callout tone-warn mx-4 mt-3 flex items-center gap-4" role="status">
            <div class="mr-auto min-w-0">
                <p class="wrap-anywhere">
                    <strong>{summary}</strong>
                    " ("
                    {age(changed.at)}
                    ")"
                </p>
                <p>
                    <span class="font-mono text-xs">{names.join(", ")}</span>
                    " "
                    {and_more(count - names.len())}
                </p>
                <p class="text-muted">
                    {t!("stale-pods-help")} " " {(!changed.is_observed).then(|| t!("stale-pods-inferred"))}
                    " " {why_not.clone()}
                </p>
                {stale.problem.clone().map(problem_alert)}
            </div>
            {why_not.is_none().then(|| requiring_right(right, replace))}
        </div>
    }
    .into_any()
}

fn replace_pods_dialog(stale: StalePods, on_close: Callback<()>) -> impl IntoView {
    let title = t!("replace-pods-title", count = stale.replaceable);
    let help = t!(
        "replace-pods-help",
        later = stale.replaceable.saturating_sub(stale.first.len()),
        limit = stale.limit
    );
    let label = Some(t!("replace-pods"));
    let change = Change::ReplacePods {
        workload: stale.workload,
        started_before: stale.changed.at,
        first: stale.first,
    };
    let submission = Submission::new();
    submission.on_done(move || on_close.run(()));
    view! {
        <PlanDialog title submission change on_close label>
            <p class="text-muted">{help}</p>
            {stale
                .exceeds_strategy
                .then(|| view! { <Callout tone=Tone::Warn>{t!("replace-pods-downtime")}</Callout> })}
        </PlanDialog>
    }
}
