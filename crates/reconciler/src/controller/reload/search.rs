//! Finds the namespaces in which something is to be reloaded, resumed or recorded.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use rollcall_model::{
    api::{Problem, keys::LAST_RELOAD},
    controller::reload::{Work, other_reloader},
    object::{Workload, reload::Options},
};
use tokio::time::{Instant, sleep_until};

use super::{
    context::{InputFingerprints, ReloadContext},
    worker::NamespaceWorker,
};
use crate::{
    client::Api,
    controller::{
        events::{self, EventType},
        runner::{Context, Controller},
    },
};

/// Some changes move no fingerprint, such as a namespace's labels or the end of an outage.
const POLL_INTERVAL: Duration = Duration::from_secs(3);
/// However busy the cluster is, searching takes at most one part in this many of the time.
const SEARCH_TIME_DIVISOR: u32 = 3;

pub struct ReloadController {
    context: Arc<ReloadContext>,
    searched_fingerprints: InputFingerprints,
    earliest_next_search: Instant,
    /// Holds each workload's UID together with the problems of its annotations that Events were written for.
    reported_problems: BTreeSet<(String, String)>,
    has_warned_of_reloader: bool,
}

impl ReloadController {
    pub fn new(Context { cache, api, .. }: Context, options: Options) -> Self {
        cache.enable_reloads(&options);
        let context = Arc::new(ReloadContext { cache, api, options });
        Self {
            searched_fingerprints: context.input_fingerprints(),
            context,
            earliest_next_search: Instant::now(),
            reported_problems: BTreeSet::new(),
            has_warned_of_reloader: false,
        }
    }

    fn warn_of_other_reloader(&mut self) {
        let other = self.context.cache.with_snapshot(|snapshot| other_reloader(snapshot.index));
        if let Some(name) = &other
            && !self.has_warned_of_reloader
        {
            tracing::warn!(%name, "a Reloader runs in this cluster too; stop one of the two");
        }
        self.has_warned_of_reloader = other.is_some();
    }

    fn report_problems_once(&mut self, workload: &Workload) {
        let problems = format!("{:?}", workload.reload.problems());
        if self.reported_problems.insert((workload.meta.uid.clone(), problems)) {
            tokio::spawn(record_problems(self.context.api.clone(), workload.clone()));
        }
    }
}

impl Controller for ReloadController {
    type Worker = NamespaceWorker;
    const NAME: &str = super::NAME;
    const LEASE_NAME: &str = "rollcall-reload";

    fn find_work(&mut self, active: &BTreeSet<String>) -> Vec<NamespaceWorker> {
        let context = Arc::clone(&self.context);
        self.searched_fingerprints = context.input_fingerprints();
        let began = Instant::now();
        self.warn_of_other_reloader();

        let namespaces = context.cache.with_snapshot(|snapshot| Work::namespaces(snapshot, &context.options));
        let mut workers = Vec::new();
        for namespace in namespaces.difference(active) {
            let Some(work) = context.work_in(namespace, &Work::default()) else { continue };
            for workload in &work.flawed {
                self.report_problems_once(workload);
            }
            if work.is_done() {
                context.set_error(namespace, work.problem);
            } else {
                workers.push(NamespaceWorker::new(Arc::clone(&context), namespace.clone(), work));
            }
        }
        self.earliest_next_search = began + began.elapsed() * SEARCH_TIME_DIVISOR;
        workers
    }

    async fn wait(&self) {
        sleep_until(self.earliest_next_search).await;
        self.context.until_inputs_change(self.searched_fingerprints, Instant::now() + POLL_INTERVAL).await;
    }
}

async fn record_problems(api: Api, workload: Workload) {
    for problem in workload.reload.problems() {
        let message = match problem {
            Problem::BadPattern { pattern } => {
                format!("The pattern {pattern:?} is not a regular expression, and is skipped")
            }
            _ => format!(
                "The annotation {LAST_RELOAD} is damaged, and is ignored until the next reload replaces it"
            ),
        };
        events::record(&api, &workload, EventType::Warning, "InvalidReload", message).await;
    }
}
