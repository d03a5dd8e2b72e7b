//! Tells the failures that a drain waits through from those that end it.

use rollcall_model::api::Problem;
use tokio::time::sleep;

use crate::util::{Backoff, Delay};

const LONGEST_WAIT: Delay = Delay::seconds("eviction-retry", 5);
/// An API server that is starting refuses everybody until it has read its roles and its keys.
const REFUSALS_AFTER_OUTAGE: u32 = 3;

pub struct Retries {
    backoff: Backoff,
    refusals_to_doubt: u32,
}

impl Default for Retries {
    fn default() -> Self {
        Self { backoff: Backoff::up_to(LONGEST_WAIT.get()), refusals_to_doubt: 0 }
    }
}

impl Retries {
    /// Returns the problem if it will not pass.
    pub fn check(&mut self, problem: &Problem) -> Result<(), Problem> {
        match problem {
            Problem::Unreachable { .. } | Problem::TimedOut { .. } => {
                self.refusals_to_doubt = REFUSALS_AFTER_OUTAGE
            }
            Problem::Forbidden { .. } | Problem::Unauthorized if self.refusals_to_doubt > 0 => {
                self.refusals_to_doubt -= 1;
            }
            _ if problem.is_transient() => {}
            _ => return Err(problem.clone()),
        }
        Ok(())
    }

    pub async fn wait(&mut self) {
        sleep(self.backoff.next_wait()).await;
    }
}

/// Repeats `request` until it succeeds, or fails in a way that will not pass. The caller sets the time limit.
pub async fn retrying<T, F: Future<Output = Result<T, Problem>>>(
    request: impl Fn() -> F,
) -> Result<T, Problem> {
    let mut retries = Retries::default();
    loop {
        match request().await {
            Ok(answer) => return Ok(answer),
            Err(problem) => retries.check(&problem)?,
        }
        retries.wait().await;
    }
}
