//! The Events that a guard leaves on its DaemonSet.

use rollcall_model::{
    api::Problem,
    controller::guard::GuardAction,
    object::{
        Workload,
        guard::{Case, Concern, Count, Doubt, Evidence, Fault, Phase, State},
    },
};

use crate::{
    client::Api,
    controller::events::{
        EventType::{Normal, Warning},
        record,
    },
};

/// Records an Event if the action enters another phase or wave, and one if it raises a doubt.
pub async fn record_progress(api: &Api, before: &Workload, action: &GuardAction) {
    let cause = |state: &State| state.doubt.as_ref().map(|doubt| (doubt.concern, doubt.since));
    if let Some(state @ State { number, doubt: Some(doubt), .. }) = &action.state
        && before.marks.state().ok().flatten().as_ref().and_then(cause) != cause(state)
    {
        record(
            api,
            before,
            Warning,
            "RolloutInDoubt",
            format!("Revision {number}: {}", describe_doubt(doubt)),
        )
        .await;
    }
    if !action.enters_phase_or_wave(before) {
        return;
    }
    let Some(State { number, wave, phase, evidence, case, .. }) = &action.state else {
        return record(api, before, Normal, "GuardReleased", "The rollout is no longer guarded".into()).await;
    };
    let wave = wave + 1;
    let why =
        evidence.as_ref().map(|evidence| describe_evidence(evidence, case.as_ref())).unwrap_or_default();
    let (event_type, reason, message) = match phase {
        Phase::Updating => (Normal, "WaveStarted", format!("wave {wave} is being updated")),
        Phase::Soaking => (Normal, "WaveSoaking", format!("wave {wave} is available, and is being watched")),
        Phase::Waiting => {
            (Normal, "WaveWaiting", format!("wave {wave} has passed, and waits to be promoted"))
        }
        Phase::Finishing => return,
        Phase::Done => (Normal, "RolloutFinished", "the rollout is complete".into()),
        Phase::Restoring => (Warning, "RollingBack", format!("going back to the last good revision{why}")),
        Phase::RolledBack => (Normal, "RolledBack", "the last good revision is back on its nodes".into()),
        Phase::Halted if before.is_reloading() => (
            Warning,
            "RolloutHalted",
            format!(
                "the rollout has stopped{why}. A config changed, and a rollback cannot restore the old config"
            ),
        ),
        Phase::Halted => (Warning, "RolloutHalted", format!("the rollout has stopped{why}")),
        Phase::Held => {
            (Warning, "RolloutHeld", "this template was stopped before, so no pod is replaced".into())
        }
    };
    record(api, before, event_type, reason, format!("Revision {number}: {message}")).await;
}

pub async fn record_invalid_guard(api: Api, daemon_set: Workload, problem: Problem) {
    let cause = match problem {
        Problem::BadGuard { setting, value } => {
            format!("annotation rollcall.internal/{setting} has the malformed value {value:?}")
        }
        Problem::NoCanary => "no healthy node of the DaemonSet matches its canary".into(),
        Problem::BadGuardState | Problem::NewerFormat { .. } => {
            "annotation rollcall.internal/rollout cannot be read".into()
        }
        // Any other problem is about this console's rights. Another console may have them, so it gets no Event.
        other => return tracing::warn!(name = daemon_set.meta.name, ?other, "cannot guard a DaemonSet"),
    };
    record(&api, &daemon_set, Warning, "InvalidGuard", format!("No pod is replaced: {cause}")).await;
}

fn describe_evidence(Evidence { fault, node, pod, detail }: &Evidence, case: Option<&Case>) -> String {
    let what = match fault {
        Fault::Restarted => format!("pod {pod} on {node} crashed or restarted"),
        Fault::LostReadiness => format!("pod {pod} on {node} is no longer ready"),
        Fault::LostNode => format!("node {node} stopped being ready under pod {pod}"),
        Fault::CannotStart => format!("pod {pod} on {node} cannot start"),
        Fault::Late => format!("no pod was ready on {node} within the deadline"),
        Fault::Aborted => "it was aborted".into(),
        Fault::Undone => "the template was changed back".into(),
        Fault::OtherPods => {
            format!("other pods broke on updated nodes, such as {node}{}", describe_counts(case))
        }
        Fault::NodeCondition => format!("updated nodes got a problem condition, such as {node}"),
        Fault::AgentTrouble => {
            "the updated pods restart or lose readiness more often than the old ones".into()
        }
        Fault::Check => "a metric check is over its limit".into(),
    };
    if detail.is_empty() { format!(", because {what}") } else { format!(", because {what}: {detail}") }
}

fn describe_counts(case: Option<&Case>) -> String {
    let of_pods = case.iter().flat_map(|case| &case.signals).filter(|counts| counts.signal.is_of_pods());
    let sum = |sum: Count, next: Count| Count {
        affected: sum.affected + next.affected,
        total: sum.total.max(next.total),
    };
    let sides = of_pods.map(|counts| (counts.updated, counts.others));
    let both = sides.reduce(|(updated, others), next| (sum(updated, next.0), sum(others, next.1)));
    both.map_or_else(String::new, |(updated, others)| {
        format!(
            " ({} of {} pods, against {} of {} elsewhere)",
            updated.affected, updated.total, others.affected, others.total
        )
    })
}

fn describe_doubt(Doubt { concern, subject, .. }: &Doubt) -> String {
    let why = match concern {
        Concern::LostNode => format!("updated node {subject} was lost, with no sign that it would go"),
        Concern::NodeCondition => format!("updated node {subject} got a problem condition"),
        Concern::OtherPods => format!("other pods are in trouble on updated node {subject}"),
        Concern::Everywhere => "many workloads or nodes have broken, updated or not".into(),
        Concern::CheckOver => format!("check {subject} is over its limit"),
        Concern::CheckOverBefore => format!("check {subject} is over its limit under the old revision too"),
        Concern::CheckWithoutData => format!("check {subject} has no data"),
        Concern::CheckWithoutPrometheus => format!("check {subject} got no answer from Prometheus"),
        Concern::CheckUnknown => format!("the console knows no check named {subject}"),
    };
    let next = if concern.needs_canary() { "one more canary is tried" } else { "no further node is updated" };
    format!("{why}, so {next}")
}
