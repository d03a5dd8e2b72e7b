//! Replaces a workload's stale pods a few at a time, with the credentials of the user who asked for it.
//!
//! It keeps no state in the cluster. If the process ends, the page shows the pods that are still stale.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use rollcall_model::{
    api::{Problem, Target},
    controller::replacement::{Progress, Step, error_key},
};
use tokio::{
    task::AbortHandle,
    time::{Instant, sleep},
};

use super::{outcome, pods::delete_pods};
use crate::{cache::Cache, client::Api, util::Backoff};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(10);
/// If no further pod can be deleted for this long, the new config is probably bad.
const PROGRESS_DEADLINE: Duration = Duration::from_secs(600);

#[derive(Default)]
pub struct Replacements {
    tasks_by_workload_uid: Mutex<HashMap<String, (Target, AbortHandle)>>,
}

impl Replacements {
    /// Takes the place of the workload's earlier replacement. If it stops before its end, the workload's page says why.
    pub fn start(&self, cache: Arc<Cache>, api: Api, progress: Progress) {
        let workload = progress.workload().clone();
        let uid = workload.uid.clone();
        cache.set_controller_error(&error_key(&uid), None);
        cache.set_replacing(&uid, true);
        let task = tokio::spawn(async move {
            let uid = progress.workload().uid.clone();
            let problem = replace_all(&cache, &api, progress).await.err();
            cache.set_controller_error(&error_key(&uid), problem);
            cache.set_replacing(&uid, false);
        });
        let mut tasks = self.tasks_by_workload_uid.lock();
        tasks.retain(|_, (_, task)| !task.is_finished());
        if let Some((_, earlier)) = tasks.insert(uid, (workload, task.abort_handle())) {
            earlier.abort();
        }
    }

    pub fn stop(&self, cache: &Cache, workload: &Target) -> Result<(), Problem> {
        let tasks = self.tasks_by_workload_uid.lock();
        // The caller's right is for the target's namespace, so that has to match as well as the UID.
        let (_, task) = tasks
            .get(&workload.uid)
            .filter(|(target, _)| target == workload)
            .ok_or(Problem::ReplacementElsewhere)?;
        task.abort();
        cache.set_replacing(&workload.uid, false);
        Ok(())
    }
}

async fn replace_all(cache: &Cache, api: &Api, mut progress: Progress) -> Result<(), Problem> {
    let mut deadline = Instant::now() + PROGRESS_DEADLINE;
    let mut backoff = Backoff::up_to(LONGEST_BACKOFF);
    while Instant::now() < deadline {
        sleep(POLL_INTERVAL).await;
        let pods = match cache.with_snapshot(|snapshot| progress.next_step(snapshot)) {
            Ok(Step::Delete(pods)) => pods,
            Ok(Step::Wait) | Err(Problem::Loading | Problem::NotCurrent { .. }) => continue,
            Ok(Step::Done) | Err(Problem::NotFound | Problem::Replaced) => return Ok(()),
            Err(problem) => return Err(problem),
        };
        let result = delete_pods(api, &pods).await;
        outcome::count(cache, "replacement", "replace-pods", &result);
        match result {
            Ok(_) => {
                progress.note_deleted(&pods);
                deadline = Instant::now() + PROGRESS_DEADLINE;
                backoff.reset();
            }
            Err(problem) if problem.is_transient() => sleep(backoff.next_wait()).await,
            Err(problem) => return Err(problem),
        }
    }
    Err(Problem::ReplacementStalled)
}
