//! Replaces a workload's stale pods a few at a time, with the credentials of the user who asked for it.
//!
//! It keeps no state in the cluster. If the process ends, the page shows the pods that are still stale.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use rollcall_model::{
    api::{Problem, Target},
    controller::replacement::{Step, next_step},
};
use tokio::time::{Instant, sleep};

use super::{outcome, pods::delete_pods};
use crate::{cache::Cache, client::Api, util::Backoff};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(10);
/// If no further pod can be deleted for this long, the new config is probably bad.
const PROGRESS_DEADLINE: Duration = Duration::from_secs(600);

pub struct Replacement {
    pub cache: Arc<Cache>,
    pub api: Api,
    pub workload: Target,
    pub started_before: i64,
    /// The UIDs of the pods that have been deleted.
    pub deleted: BTreeSet<String>,
}

impl Replacement {
    /// Shows on the workload's page why it has stopped, if that is before its end.
    pub async fn run(mut self) {
        let key = format!("replace/{}", self.workload.uid);
        self.cache.set_controller_error(&key, None);
        let problem = self.replace_all().await.err();
        self.cache.set_controller_error(&key, problem);
    }

    async fn replace_all(&mut self) -> Result<(), Problem> {
        let mut deadline = Instant::now() + PROGRESS_DEADLINE;
        let mut backoff = Backoff::up_to(LONGEST_BACKOFF);
        while Instant::now() < deadline {
            sleep(POLL_INTERVAL).await;
            let Self { cache, workload, started_before, deleted, .. } = &*self;
            let pods = match cache
                .with_snapshot(|snapshot| next_step(snapshot, workload, *started_before, deleted))
            {
                Ok(Step::Delete(pods)) => pods,
                Ok(Step::Wait) | Err(Problem::Loading | Problem::NotCurrent { .. }) => continue,
                Ok(Step::Done) | Err(Problem::NotFound | Problem::Replaced) => return Ok(()),
                Err(problem) => return Err(problem),
            };
            let result = delete_pods(&self.api, &pods).await;
            outcome::count(&self.cache, "replacement", "replace-pods", &result);
            match result {
                Ok(_) => {
                    self.deleted.extend(pods.into_iter().map(|pod| pod.uid));
                    deadline = Instant::now() + PROGRESS_DEADLINE;
                    backoff.reset();
                }
                Err(problem) if problem.is_transient() => sleep(backoff.next_wait()).await,
                Err(problem) => return Err(problem),
            }
        }
        Err(Problem::ReplacementStalled)
    }
}
