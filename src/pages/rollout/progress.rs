//! A workload's rollout, live.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        Kind, Name, Target, WorkloadKind,
        right::{self, Right},
    },
    change::{Change, rollout::Verb},
    object::{
        RolloutStatus, Strategy,
        guard::{Fault, Phase, Rollback},
    },
    view::{
        pods::Scope,
        queries,
        rollout::{Budget, Rollout},
    },
};

use super::{
    RolloutActions, checks::CheckCharts, diagnosis::Diagnosis, failed_log::FailedLogCard, guard::guard_card,
};
use crate::{
    address::use_cluster,
    i18n::{describe, t},
    live,
    pages::{
        daemonsets::{NodeGrid, PodsByNode},
        pods::PodTable,
    },
    shared::{
        pod_spec::describe_strategy,
        review::{Submission, refusal_list},
        rights::{left_out_notes, requiring_right, right_to_update},
    },
    ui::{button::text_button, facts::fact, table::Selection, time::format_duration},
};

/// The state that a rollout's buttons share.
#[derive(Clone, Copy)]
pub struct RolloutControls {
    pub actions: RolloutActions,
    submission: Submission,
}

impl RolloutControls {
    /// A button that applies `verb` without a review.
    pub fn button(self, label: String, target: &Target, verb: Verb) -> AnyView {
        let change = Change::Roll { target: target.clone(), verb };
        let is_busy = move || self.submission.is_busy();
        let perform = move |_| self.submission.perform(change.clone());
        requiring_right(
            right_to_update(target),
            view! {
                <button type="button" class="button" disabled=is_busy on:click=perform>
                    {label}
                </button>
            },
        )
    }
}

#[component]
pub fn RolloutTab(kind: WorkloadKind, name: StoredValue<Name>, actions: RolloutActions) -> impl IntoView {
    let cluster = use_cluster();
    let controls = RolloutControls { actions, submission: Submission::new() };
    let rollout = live::watch(move || Some(queries::rollout(kind, name.get_value())));
    let is_on_delete =
        Memo::new(move |_| rollout.read(|rollout| rollout.strategy == Strategy::OnDelete) == Some(true));
    let pods = match kind {
        WorkloadKind::DaemonSet => {
            let selection = Selection::<Target>::new();
            let update = move || {
                let button = text_button(t!("update-now"), move || {
                    actions.update_pods(selection.items());
                    selection.clear();
                });
                requiring_right(
                    Right::new(right::Verb::Delete, Kind::Pods, Some(&name.read_value().namespace)),
                    button,
                )
            };
            let selectable = Signal::derive(move || is_on_delete.get().then_some(selection));
            let judged = Memo::new(move |_| rollout.read(judged_by_checks).flatten());
            let failed = Memo::new(move |_| rollout.read(deleted_failed_pod).flatten());
            view! {
                {move || rollout.read(|rollout| guard_card(&cluster, rollout, controls))}
                {move || judged.get().map(|(_, is_open)| view! { <CheckCharts name is_open /> })}
                <FailedLogCard name failed />
                <NodeGrid name />
                <PodsByNode name selection=selectable>
                    {selection.bar(update)}
                </PodsByNode>
            }
            .into_any()
        }
        _ => view! { <PodTable scope=Scope::Of(kind, name.get_value()) /> }.into_any(),
    };
    view! {
        <div class="flex flex-col gap-4" class:stale=rollout.is_stale>
            {move || refusal_list(&controls.submission.failures(), None)}
            {rollout.show(move |rollout| status(kind, rollout, controls))}
            <Diagnosis rollout actions />
            {pods}
        </div>
    }
}

/// The number of the revision that metric checks judge or have failed, and whether it is still being judged.
fn judged_by_checks(rollout: &Rollout) -> Option<(i64, bool)> {
    let run = rollout.run.as_ref().filter(|run| run.case.is_some())?;
    rollout.guard.as_ref()?.values.contains_key("checks").then_some((run.number, run.phase.is_in_waves()))
}

/// The pod that the evidence for a rollback names, and the rollback's phase.
fn deleted_failed_pod(rollout: &Rollout) -> Option<(String, Phase)> {
    let run = rollout.run.as_ref().filter(|run| matches!(run.phase, Phase::Restoring | Phase::RolledBack))?;
    let evidence = run
        .evidence
        .as_ref()
        .filter(|evidence| !evidence.pod.is_empty() && evidence.fault != Fault::LostNode)?;
    Some((evidence.pod.clone(), run.phase))
}

fn status(kind: WorkloadKind, rollout: &Rollout, controls: RolloutControls) -> impl IntoView + use<> {
    let Rollout { target, status, counts, strategy, .. } = rollout;
    let pause = if rollout.is_paused {
        Some(controls.button(t!("resume"), target, Verb::Resume))
    } else {
        rollout.can_pause().then(|| controls.button(t!("pause"), target, Verb::Pause))
    };
    let budget = |Budget { used, limit, is_surge }| {
        fact(
            if is_surge { t!("budget-surge") } else { t!("budget-down") },
            t!("budget-used", used = used, limit = limit),
        )
    };
    let time_to_go = rollout
        .seconds_left
        .map(|seconds| fact(t!("time-to-go"), t!("about", span = format_duration(seconds))));
    let is_rolled_back = rollout.run.as_ref().is_some_and(|run| run.phase == Phase::RolledBack);
    let keeps_template = rollout.run.as_ref().is_some_and(|run| run.rollback == Some(Rollback::Pods));
    // A full bar would say that the rollout has succeeded.
    let has_progress = !(is_rolled_back && (*status == RolloutStatus::Done || keeps_template));
    let heading = match &rollout.run {
        _ if !has_progress => describe("phase", &Phase::RolledBack),
        Some(run) if *status == RolloutStatus::Done && run.phase.is_in_waves() => t!("status-last-wave"),
        Some(run) if *status == RolloutStatus::Done && run.phase.is_stopped() => t!("health-halted"),
        _ if counts.desired == 0 && *status == RolloutStatus::Done => t!("status-no-pods"),
        _ => describe("status", status),
    };
    let is_withheld = rollout.webhook.is_on() && matches!(strategy, Strategy::Guarded { .. });
    let may_update_while_paused = rollout.is_paused && kind == WorkloadKind::DaemonSet && !is_withheld;
    view! {
        <section class="card readings" aria-label=t!("rollout-progress")>
            <div class="card-heading">
                <h2 class="mr-auto" role="status">
                    {heading}
                </h2>
                {pause}
            </div>
            <div class="px-4 pt-4" hidden=!has_progress || counts.desired == 0>
                <progress
                    class="meter block w-full"
                    aria-label=t!("column-updated")
                    max=counts.desired.max(1)
                    value=counts.updated
                ></progress>
            </div>
            <dl class="figures">
                <div>
                    {fact(
                        t!("column-revision"),
                        rollout.revision.map_or("…".into(), |number| number.to_string()),
                    )}
                </div>
                <div>
                    {fact(
                        t!("update-strategy"),
                        if rollout.is_paused && *strategy == Strategy::OnDelete {
                            t!("strategy-paused")
                        } else {
                            describe_strategy(strategy)
                        },
                    )}
                </div>
                {rollout.budget.map(|used| view! { <div>{budget(used)}</div> })}
                {time_to_go.map(|fact| view! { <div>{fact}</div> })}
            </dl>
            {may_update_while_paused.then(|| view! { <p class="card-note">{t!("pause-leaks")}</p> })}
            {left_out_notes(&rollout.left_out)}
        </section>
    }
}
