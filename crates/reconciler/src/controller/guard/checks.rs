//! Keeps the readings of each rollout's metric checks fresh. Prometheus is asked in the background, so that a slow one
//! holds up no rollback.

use std::{collections::HashMap, sync::Arc, time::Duration};

use rollcall_model::{
    controller::guard::checks::{Definitions, Readings, RolloutQueries},
    object::Workload,
};
use tokio::{sync::watch, task::JoinSet, time::sleep};

use crate::{
    controller::runner::Context,
    observe::usage::{PrometheusSource, read_checks},
};

const INTERVAL: Duration = Duration::from_secs(5);

/// What a cluster's metric checks are read with.
#[derive(Clone, Default)]
pub struct CheckSource {
    pub definitions: Arc<Definitions>,
    pub prometheus: PrometheusSource,
}

/// The key is a DaemonSet's UID.
#[derive(Default)]
pub struct CheckReaders(HashMap<String, Reader>);

struct Reader {
    latest: watch::Receiver<Option<Readings>>,
    /// Dropping the set ends its one task.
    _task: JoinSet<()>,
}

impl CheckReaders {
    /// Reads the checks of these DaemonSets from now on, and of no others.
    pub fn follow<'a>(
        &mut self,
        context: &Context,
        source: &CheckSource,
        daemon_sets: impl Iterator<Item = &'a Workload>,
    ) {
        let mut earlier = std::mem::take(&mut self.0);
        for daemon_set in daemon_sets.filter(|daemon_set| daemon_set.marks.names_checks()) {
            let reader = earlier.remove(&daemon_set.meta.uid).unwrap_or_else(|| {
                let ((sender, latest), mut task) = (watch::channel(None), JoinSet::new());
                task.spawn(keep_reading(context.clone(), source.clone(), daemon_set.clone(), sender));
                Reader { latest, _task: task }
            });
            self.0.insert(daemon_set.meta.uid.clone(), reader);
        }
    }

    pub fn latest(&self, daemon_set: &Workload) -> Option<Readings> {
        self.0.get(&daemon_set.meta.uid)?.latest.borrow().clone()
    }
}

async fn keep_reading(
    context: Context,
    source: CheckSource,
    daemon_set: Workload,
    latest: watch::Sender<Option<Readings>>,
) {
    loop {
        let prometheus = source.prometheus.get(context.api.client()).await;
        let queries = context.cache.with_snapshot(|snapshot| {
            let current =
                snapshot.index.daemon_sets.get(&daemon_set.meta.namespace, &daemon_set.meta.name)?;
            RolloutQueries::of_guard(snapshot, current, &source.definitions)
        });
        if let Some(queries) = queries {
            latest.send_replace(Some(read_checks(&prometheus, &queries).await));
        }
        sleep(INTERVAL).await;
    }
}
