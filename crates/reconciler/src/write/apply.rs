//! Carries out a reviewed change.

use std::time::Duration;

use rollcall_model::{
    api::{Problem, Refusal},
    change::{Action, Applied, Change, Outcome},
    controller::drain::PodEviction,
};

use super::{
    earlier::EarlierObjects,
    resolve::{Resolved, refusal, resolve},
    rollout::UnguardedRestarts,
    step::{FailedWrite, Mode, Step},
};
use crate::client::{Api, Failure, hand_over};

/// An object that relies on an earlier one of its file waits for ten seconds at most.
const MAX_POLLS: usize = 40;
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Writes the objects one by one, in order. After a refusal nothing has been written.
pub async fn apply(
    api: &mut Api,
    change: &Change,
    reviewed_pin: &str,
    restarts: UnguardedRestarts<'_>,
) -> Result<Vec<Applied>, Refusal> {
    if let Change::Files { helm_release: Some(name), .. } = change.without_note() {
        return Err(refusal(Problem::Helm { cause: "plan-only".into(), detail: name.clone() }));
    }
    let resolved = resolve(api, change, restarts).await?;
    if resolved.pin() != reviewed_pin {
        return Err(refusal(Problem::PlanOutdated));
    }
    let Resolved { mut steps, evictions, .. } = resolved;
    // The plan has checked every cordon, and the drain makes the later ones.
    if matches!(change.without_note(), Change::Drain { options, .. } if options.cordons_in_turn) {
        steps.truncate(1);
    }
    PodEviction::check_consent(&evictions.unwrap_or_default()).map_err(refusal)?;
    let mut results: Vec<Applied> = Vec::new();
    let mut earlier = EarlierObjects::default();
    for mut step in steps {
        let mut action = step.action(None);
        let outcome = if !change.survives_failures() && !Applied::all_done(&results) {
            Outcome::NotTried
        } else {
            match apply_after(api, &earlier, &mut step).await {
                Ok(done) => {
                    action = done;
                    earlier.add(&step, action, &step.body());
                    Outcome::Done
                }
                Err(outcome) => outcome,
            }
        };
        let result = match outcome {
            Outcome::Done => "done",
            Outcome::Failed(_) => "failed",
            Outcome::Unknown(_) => "unknown",
            Outcome::NotTried => "not-tried",
        };
        api.audit(&format!("{action:?}").to_lowercase(), &step.id.to_string(), result);
        results.push(Applied { id: step.id, action, outcome });
    }
    Ok(results)
}

/// Tries again while the step is refused for want of an earlier object, which takes a moment to come into effect.
async fn apply_after(api: &mut Api, earlier: &EarlierObjects, step: &mut Step) -> Result<Action, Outcome> {
    for _ in 1..MAX_POLLS {
        match apply_step(api, step).await {
            Err(FailedWrite { failure, may_be_stored: false }) => {
                earlier.relied_on(api, step, failure).await.map_err(Outcome::Failed)?;
                tokio::time::sleep(POLL_INTERVAL).await;
            }
            result => return result.map_err(|failed| outcome_of(step, failed)),
        }
    }
    apply_step(api, step).await.map_err(|failed| outcome_of(step, failed))
}

fn outcome_of(step: &Step, FailedWrite { failure, may_be_stored }: FailedWrite) -> Outcome {
    let causes = step.locate_errors(failure);
    if may_be_stored { Outcome::Unknown(causes) } else { Outcome::Failed(causes) }
}

async fn apply_step(api: &mut Api, step: &mut Step) -> Result<Action, FailedWrite> {
    if step.awaits_definition {
        until_served(api, step).await?;
    }
    // Defaults can undo every difference. The plan showed that as unchanged, so nothing may be written.
    if step.action(None) == Action::Update {
        let checked = step.send(api, Mode::DryRun).await?;
        if step.action(Some(&checked.body)) == Action::Unchanged {
            return Ok(Action::Unchanged);
        }
    }
    if step.action(None) != Action::Unchanged {
        let stored = step.send(api, Mode::Store).await?.body;
        if let (Action::Update, Some(before)) = (step.action(None), &step.live) {
            hand_over(api, &step.resource.object_path(&step.id), before, stored).await;
        }
    }
    Ok(step.action(None))
}

/// A kind is served a moment after its definition is stored.
async fn until_served(api: &mut Api, step: &Step) -> Result<(), Failure> {
    for _ in 0..MAX_POLLS {
        api.forget_discovery();
        if api.discover(&step.id).await.is_ok() {
            break;
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    api.discover(&step.id).await.map(drop)
}
