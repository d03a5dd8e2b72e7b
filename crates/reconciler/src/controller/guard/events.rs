//! The Events that a guard leaves on its DaemonSet.

use rollcall_model::{
    api::Problem,
    controller::guard::GuardAction,
    object::{
        Workload,
        guard::{Evidence, Fault, Phase, State},
    },
};

use crate::{
    client::Api,
    controller::events::{
        EventType::{Normal, Warning},
        record,
    },
};

/// Records an Event if the action enters another phase or wave.
pub async fn record_progress(api: &Api, before: &Workload, action: &GuardAction) {
    if !action.enters_phase_or_wave(before) {
        return;
    }
    let Some(State { number, wave, phase, evidence, .. }) = &action.state else {
        return record(api, before, Normal, "GuardReleased", "The rollout is no longer guarded".into()).await;
    };
    let wave = wave + 1;
    let why = evidence.as_ref().map(describe_evidence).unwrap_or_default();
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
            (Warning, "RolloutHeld", "this template has failed before, so no pod is replaced".into())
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

fn describe_evidence(Evidence { fault, node, pod, detail }: &Evidence) -> String {
    let what = match fault {
        Fault::Restarted => format!("pod {pod} on {node} crashed or restarted"),
        Fault::LostReadiness => format!("pod {pod} on {node} is no longer ready"),
        Fault::LostNode => format!("node {node} stopped being ready under pod {pod}"),
        Fault::CannotStart => format!("pod {pod} on {node} cannot start"),
        Fault::Late => format!("no pod was ready on {node} within the deadline"),
        Fault::Aborted => "it was aborted".into(),
        Fault::Undone => "the template was changed back".into(),
    };
    if detail.is_empty() { format!(", because {what}") } else { format!(", because {what}: {detail}") }
}
