//! A workload's rollout, live.

use leptos::prelude::*;
use rollcall_model::{
    access::Kind,
    change::{Change, Target},
    record::Strategy,
    right::{self, Right},
    rollout::Verb,
    view::{
        Name, Topic,
        pods::Scope,
        rollout::{Budget, Rollout},
    },
    workload::WorkloadKind,
};

use super::{Actions, diagnosis::Diagnosis, guard::guard_card};
use crate::{
    i18n::{describe, t},
    live,
    pages::{
        daemonsets::{NodeGrid, PodsByNode},
        pods::PodTable,
    },
    routes::use_cluster,
    shared::{
        review::{Submission, refusal_list},
        rights::{left_out, needing, to_update},
    },
    ui::{button::action, facts::fact, table::Selection, time::span},
};

/// What the buttons of a rollout act through.
#[derive(Clone, Copy)]
pub struct Controls {
    pub actions: Actions,
    submission: Submission,
}

impl Controls {
    /// For a verb that takes no review.
    pub fn button(self, label: String, target: &Target, verb: Verb) -> AnyView {
        let change = Change::Roll { target: target.clone(), verb };
        needing(
            to_update(target),
            view! { <button type="button" class="button" disabled=move || self.submission.is_busy() on:click=move |_| self.submission.perform(change.clone())>{label}</button> },
        )
    }
}

#[component]
pub fn RolloutTab(kind: WorkloadKind, name: StoredValue<Name>, actions: Actions) -> impl IntoView {
    let (cluster, controls) = (use_cluster(), Controls { actions, submission: Submission::new() });
    let rollout = live::watch::<Rollout>(move || Some(Topic::Rollout(kind, name.get_value())));
    let stalls = Memo::new(move |_| rollout.read(|rollout| rollout.stalls.clone()).unwrap_or_default());
    let is_by_hand =
        Memo::new(move |_| rollout.read(|rollout| rollout.strategy == Strategy::OnDelete) == Some(true));
    let pods = match kind {
        WorkloadKind::DaemonSet => {
            let picked = Selection::<Target>::new();
            let update = move || {
                let button = action(t!("update-now"), move || {
                    actions.update_pods(picked.items());
                    picked.clear();
                });
                needing(
                    Right::new(right::Verb::Delete, Kind::Pods, Some(&name.read_value().namespace)),
                    button,
                )
            };
            view! {
                {move || rollout.read(|rollout| guard_card(&cluster, rollout, controls))}
                <NodeGrid name />
                <PodsByNode name picked=Signal::derive(move || is_by_hand.get().then_some(picked))>{picked.bar(update)}</PodsByNode>
            }
            .into_any()
        }
        _ => view! { <PodTable scope=Scope::Of(kind, name.get_value()) /> }.into_any(),
    };
    view! {
        <div class="flex flex-col gap-4">
            {move || refusal_list(&controls.submission.failures(), None)}
            {rollout.show(move |rollout| status(kind, rollout, controls))}
            <Diagnosis namespace=name.read_value().namespace.clone() stalls />
            {pods}
        </div>
    }
}

fn status(kind: WorkloadKind, rollout: &Rollout, controls: Controls) -> impl IntoView + use<> {
    let Rollout { target, status, counts, strategy, .. } = rollout;
    let pause = match rollout.is_paused {
        true => Some(controls.button(t!("resume"), target, Verb::Resume)),
        false => rollout.can_pause().then(|| controls.button(t!("pause"), target, Verb::Pause)),
    };
    let budget = |Budget { used, limit, is_surge }| {
        fact(
            if is_surge { t!("budget-surge") } else { t!("budget-down") },
            t!("budget-used", used = used, limit = limit),
        )
    };
    let may_leak = rollout.is_paused && kind == WorkloadKind::DaemonSet;
    view! {
        <section class="card readings" aria-label=t!("rollout-progress")>
            <div class="card-heading">
                <h2 class="mr-auto" role="status">{describe("status", status)}</h2>
                {pause}
            </div>
            <div class="px-4 pt-4">
                <progress class="meter block w-full" aria-label=t!("column-updated") max=counts.desired.max(1) value=if counts.desired == 0 { 1 } else { counts.updated }></progress>
            </div>
            <dl class="figures">
                <div>{fact(t!("column-revision"), rollout.revision.map_or("…".into(), |number| number.to_string()))}</div>
                <div>{fact(t!("update-strategy"), describe("strategy", strategy))}</div>
                {rollout.budget.map(|own| view! { <div>{budget(own)}</div> })}
                {rollout.seconds_left.map(|seconds| view! { <div>{fact(t!("time-to-go"), t!("about", span = span(seconds)))}</div> })}
            </dl>
            {may_leak.then(|| view! { <p class="card-note">{t!("pause-leaks")}</p> })}
            {left_out(&rollout.left_out)}
        </section>
    }
}
