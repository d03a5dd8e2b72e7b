//! The Events that a guard leaves on its DaemonSet.

use rollcall_model::{
    guard::{Evidence, Fault, Move, Phase, State},
    problem::Problem,
    record::Workload,
};

use crate::{
    api::Api,
    events::{NORMAL, WARNING, record},
};

/// For a move that enters a phase or a wave.
pub async fn progress(api: &Api, before: &Workload, next: &Move) {
    let position = |state: &State| (state.revision.clone(), state.phase, state.wave);
    if before.marks.state().ok().flatten().as_ref().map(position) == next.state.as_ref().map(position) {
        return;
    }
    let Some(State { number, wave, phase, evidence, .. }) = &next.state else {
        return record(api, before, NORMAL, "GuardReleased", "The rollout is no longer guarded".into()).await;
    };
    let (wave, why) = (wave + 1, evidence.as_ref().map(told).unwrap_or_default());
    let (kind, reason, message) = match phase {
        Phase::Updating => (NORMAL, "WaveStarted", format!("wave {wave} is being updated")),
        Phase::Soaking => (NORMAL, "WaveSoaking", format!("wave {wave} is available, and is being watched")),
        Phase::Waiting => {
            (NORMAL, "WaveWaiting", format!("wave {wave} has passed, and waits to be promoted"))
        }
        Phase::Finishing => return,
        Phase::Done => (NORMAL, "RolloutFinished", "the rollout is complete".into()),
        Phase::Restoring => (WARNING, "RollingBack", format!("going back to the last good revision{why}")),
        Phase::RolledBack => (NORMAL, "RolledBack", "the last good revision is back on its nodes".into()),
        Phase::Halted if before.is_reloading() => (
            WARNING,
            "RolloutHalted",
            format!(
                "the rollout has stopped{why}. A config changed, and a rollback cannot restore the old config"
            ),
        ),
        Phase::Halted => (WARNING, "RolloutHalted", format!("the rollout has stopped{why}")),
        Phase::Held => {
            (WARNING, "RolloutHeld", "this template has failed before, so no pod is replaced".into())
        }
    };
    record(api, before, kind, reason, format!("Revision {number}: {message}")).await;
}

pub async fn flaw(api: Api, daemon_set: Workload, flaw: Problem) {
    let cause = match flaw {
        Problem::BadGuard { setting, value } => {
            format!("annotation rollcall.internal/{setting} has the malformed value {value:?}")
        }
        Problem::NoCanary => "no healthy node of the DaemonSet matches its canary".into(),
        Problem::BadGuardState | Problem::NewerFormat { .. } => {
            "annotation rollcall.internal/rollout cannot be read".into()
        }
        // It is about this console's rights, and another may have them.
        other => return tracing::warn!(name = daemon_set.meta.name, ?other, "cannot guard a DaemonSet"),
    };
    record(&api, &daemon_set, WARNING, "InvalidGuard", format!("No pod is replaced: {cause}")).await;
}

fn told(Evidence { fault, node, pod, detail }: &Evidence) -> String {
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
