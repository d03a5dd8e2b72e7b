//! The reload controller. The model finds what is due, and this carries it out.

mod act;
mod keeper;

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use futures::{StreamExt, stream::FuturesUnordered};
use rollcall_model::{
    index::Stamps,
    problem::Problem,
    record::Workload,
    reload::{Options, Work, rival},
};
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use self::keeper::Keeper;
use crate::{
    api::Api,
    cache::Cache,
    events::{WARNING, record},
};

const COALESCE: Duration = Duration::from_millis(20);
/// For what moves no stamp, such as a namespace's labels or the end of an outage.
const RESURVEY: Duration = Duration::from_secs(3);

pub struct Controller {
    pub cache: Arc<Cache>,
    pub api: Api,
    pub identity: String,
    pub options: Options,
}

impl Controller {
    /// Each namespace with work gets a keeper, so that none holds up another.
    pub async fn run(self) {
        let (mut keepers, mut kept) = (FuturesUnordered::new(), BTreeSet::new());
        let (mut reported, mut has_rival) = (BTreeSet::new(), false);
        loop {
            self.options.namespaces.iter().for_each(|namespace| self.cache.note_viewed(namespace));
            let (stamps, began) = (self.stamps(), Instant::now());
            let (namespaces, rival) =
                self.cache.look(|scene| (Work::namespaces(scene, &self.options), rival(scene.index)));
            if let Some(name) = rival.as_ref().filter(|_| !has_rival) {
                tracing::warn!(%name, "a Reloader runs in this cluster too; stop one of the two");
            }
            has_rival = rival.is_some();
            for namespace in &namespaces - &kept {
                let Some(work) = self.work(&namespace, &Work::default()) else { continue };
                for workload in work.flawed.iter().filter(|found| {
                    reported.insert((found.meta.uid.clone(), format!("{:?}", found.reload.flaws())))
                }) {
                    tokio::spawn(report_flaws(self.api.clone(), workload.clone()));
                }
                if work.is_done() {
                    self.note(&namespace, work.problem);
                } else {
                    kept.insert(namespace.clone());
                    keepers.push(Keeper::new(&self, namespace, work).run());
                }
            }
            // However busy the cluster is, surveys take a fraction of the time.
            let next = async {
                sleep_until(began + began.elapsed() * 3).await;
                self.until_change(stamps, Instant::now() + RESURVEY).await;
            };
            tokio::select! {
                Some(namespace) = keepers.next() => drop(kept.take(&namespace)),
                () = next => {}
            }
        }
    }

    fn work(&self, namespace: &str, earlier: &Work) -> Option<Work> {
        self.cache.look(|scene| Work::of(scene, &self.options, namespace, earlier))
    }

    fn stamps(&self) -> [Stamps; 5] {
        self.cache.look(|scene| scene.index.reload_stamps())
    }

    async fn until_change(&self, stamps: [Stamps; 5], latest: Instant) {
        let mut changes = self.cache.changes();
        let changing = async {
            while self.stamps() == stamps {
                _ = changes.changed().await;
                sleep(COALESCE).await;
            }
        };
        _ = timeout_at(latest, changing).await;
    }

    /// For the pages of a workload, or of all in a namespace. Returns whether it is a new problem.
    fn note(&self, about: &str, problem: Option<Problem>) -> bool {
        let is_new = self.cache.set_hitch(&format!("reload/{about}"), problem.clone()) && problem.is_some();
        if is_new {
            tracing::warn!(about, ?problem, "cannot reload");
        }
        is_new
    }
}

async fn report_flaws(api: Api, workload: Workload) {
    for flaw in workload.reload.flaws() {
        if let Problem::BadPattern { pattern } = flaw {
            record(
                &api,
                &workload,
                WARNING,
                "InvalidReload",
                format!("The pattern {pattern:?} is not a regular expression, and is skipped"),
            )
            .await;
        }
    }
}
