//! The one way to write. A change is resolved into steps, which a plan dry-runs and an apply carries out.
//!
//! Apply keeps no state from the plan: it resolves the change again and compares the two pins.

mod blame;
mod dry_run;
mod manifest;
mod preview;
mod resolve;
mod roll;
mod shift;
mod step;

use std::time::Duration;

use rollcall_model::{
    change::{Action, Applied, Change, Outcome},
    drain::PodFate,
    problem::{Problem, Refusal},
};

pub use self::{preview::plan, resolve::refusal};
use self::{
    resolve::{Resolved, resolve},
    step::{Mode, Step},
};
use crate::api::{Api, Failure};

/// How often a write is tried while a controller's status updates keep changing the resourceVersion.
const ATTEMPTS: usize = 10;
/// How many of a change's reads or dry runs are under way together. Its writes go one by one, in order.
const AT_ONCE: usize = 8;
const NEW_KIND_POLLS: usize = 40;

pub async fn apply(api: &mut Api, change: &Change, reviewed_pin: &str) -> Result<Vec<Applied>, Refusal> {
    let resolved = resolve(api, change).await?;
    if resolved.pin() != reviewed_pin {
        return Err(refusal(Problem::PlanOutdated));
    }
    let Resolved { steps, fates, .. } = resolved;
    PodFate::check_consent(&fates.unwrap_or_default()).map_err(refusal)?;
    let mut results: Vec<Applied> = Vec::new();
    for mut step in steps {
        let mut action = step.action(None);
        let outcome = if !change.survives_failures() && !Applied::all_done(&results) {
            Outcome::NotTried
        } else {
            match carry_out(api, &mut step).await {
                Ok(done) => {
                    action = done;
                    Outcome::Done
                }
                Err(failure) if failure.is_inconclusive() => Outcome::Unknown(step.blame(failure)),
                Err(failure) => Outcome::Failed(step.blame(failure)),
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

async fn carry_out(api: &mut Api, step: &mut Step) -> Result<Action, Failure> {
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
        step.send(api, Mode::Store).await?;
    }
    Ok(step.action(None))
}

/// A kind is served a moment after its definition is stored.
async fn until_served(api: &mut Api, step: &Step) -> Result<(), Failure> {
    for _ in 0..NEW_KIND_POLLS {
        api.forget_discovery();
        if api.resource(&step.id).await.is_ok() {
            break;
        }
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
    api.resource(&step.id).await.map(drop)
}
