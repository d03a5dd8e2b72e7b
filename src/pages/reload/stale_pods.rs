//! The pods that started before one of their configs last changed, and the dialog that replaces them.

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use rollcall_model::{
    api::{
        Kind, Name, Target, WorkloadKind,
        right::{Right, Verb},
    },
    change::Change,
    view::{queries, stale_pods::StalePods},
};

#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::use_cluster,
    i18n::t,
    live::{
        self,
        request::{ServerResult, flatten_result},
    },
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

#[server(endpoint = "stop-replacing", input = Json)]
async fn stop_replacing(cluster: String, workload: Target) -> ServerResult<()> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| {
        cluster.stop_replacing(&caller, &workload).await
    })
    .await)
}

#[component]
pub fn StalePodsNote(kind: WorkloadKind, name: StoredValue<Name>) -> impl IntoView {
    let stale = live::watch(move || Some(queries::stale_pods(kind, name.get_value())));
    // The dialog keeps the pods that it opened on.
    let replacing = RwSignal::new(None);
    let on_close = Callback::new(move |()| replacing.set(None));
    let (cluster, failure) = (use_cluster(), RwSignal::new(None));
    let stop = Callback::new(move |workload| {
        let stopping = stop_replacing(cluster.clone(), workload);
        spawn_local(async move { _ = failure.try_set(flatten_result(stopping.await).err()) });
    });
    let is_replacing =
        move || stale.read(|stale| stale.as_ref().is_some_and(|stale| stale.is_replacing)) == Some(true);
    view! {
        {move || stale.read(|stale| stale.as_ref().map(|stale| note(stale, replacing, stop)))}
        {move || failure.get().filter(|_| is_replacing()).map(problem_alert)}
        {move || replacing.get().map(|stale| replace_pods_dialog(stale, on_close))}
    }
}

fn note(stale: &StalePods, open: RwSignal<Option<StalePods>>, stop: Callback<Target>) -> AnyView {
    let StalePods { workload, config: (kind, name), changed, count, total, names, replaceable, .. } = stale;
    let summary = t!("stale-pods", count = *count, total = *total, kind = kind.name(), name = name.clone());
    let chosen = stale.clone();
    let replace = text_button(t!("replace-pods"), move || open.set(Some(chosen.clone())));
    let target = workload.clone();
    let stop = text_button(t!("stop-replacing"), move || stop.run(target.clone()));
    let right = Right::new(Verb::Delete, Kind::Pods, workload.id.namespace.as_deref());
    let why_not = match (replaceable, stale.first.is_empty()) {
        _ if stale.is_replacing => Some(t!("stale-pods-replacing", limit = stale.limit)),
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
            {stale.is_replacing.then(|| requiring_right(right.clone(), stop))}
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
