//! What there is to do in one namespace.

use std::collections::BTreeSet;

use super::{baselines::BaselinesBuilder, patch::ChangedConfig};
use crate::{
    api::{ConfigKind, Problem},
    cache::Snapshot,
    object::{Workload, config::Baselines, reload::Options},
};

/// Changed configs are named in an annotation, whose size is limited. Any more follow in another rollout.
const MAX_CHANGES: usize = 500;

#[derive(Default)]
pub struct Work {
    pub due: Vec<DueReload>,
    /// The Deployments that a reload has paused.
    pub paused: Vec<Workload>,
    /// The workloads that have a pattern which is no regular expression.
    pub flawed: Vec<Workload>,
    /// Says why a kind of config is left out, if its objects or its baselines cannot be read.
    pub problem: Option<Problem>,
    /// Each kind of config has one.
    pub books: Vec<BaselinesUpdate>,
}

/// A workload whose configs differ from its baseline.
#[derive(Clone)]
pub struct DueReload {
    pub workload: Workload,
    pub(super) changes: Vec<ChangedConfig>,
    /// This is higher than the serial of any reload that the workload has had.
    pub(super) serial: u64,
}

/// The baselines that should be stored for one kind of config.
pub struct BaselinesUpdate {
    pub kind: ConfigKind,
    /// The resourceVersion of the stored baselines, if there are any.
    pub replaces: Option<String>,
    /// A change whose reload is still due is not in these baselines.
    pub ledger: Baselines,
    pub is_stored: bool,
}

impl Work {
    /// Returns the namespaces that may have work.
    pub fn namespaces(snapshot: &Snapshot<'_>, options: &Options) -> BTreeSet<String> {
        let index = snapshot.index;
        let workloads =
            index.daemon_sets.iter().chain(index.deployments.iter()).chain(index.stateful_sets.iter());
        let stored_baselines =
            index.config_maps.iter().chain(index.secrets.iter()).filter(|config| config.ledger.is_some());
        let all: BTreeSet<_> = workloads
            .map(|found| &found.meta.namespace)
            .chain(stored_baselines.map(|found| &found.meta.namespace))
            .collect();
        all.into_iter().filter(|namespace| options.serves(index, namespace)).cloned().collect()
    }

    /// `earlier` is the last result, whose baselines may not have been stored yet. Returns `None` until the cache has
    /// all the configs, and while it is stale.
    pub fn of(snapshot: &Snapshot<'_>, options: &Options, namespace: &str, earlier: &Self) -> Option<Self> {
        let is_loading =
            |kind: ConfigKind| snapshot.access.check(kind.cached(), Some(namespace)) == Err(Problem::Loading);
        if snapshot.connection.outage.is_some() || options.kinds().any(is_loading) {
            return None;
        }
        let mut work = Self::default();
        let mut builders = Vec::new();
        for kind in options.kinds() {
            let remembered =
                earlier.books.iter().find(|update| update.kind == kind).map(|update| &update.ledger);
            match BaselinesBuilder::new(snapshot, options, kind, namespace, remembered) {
                Ok(builder) => builders.push(builder),
                Err(problem) => work.problem = Some(problem),
            }
        }
        for workload in snapshot.index.workloads_in(namespace).filter(|found| !found.meta.deleting) {
            let (mut changes, mut serial) = (Vec::new(), 0);
            for builder in &mut builders {
                serial = builder.add_workload(workload, &mut changes).max(serial);
            }
            changes.truncate(MAX_CHANGES);
            if !changes.is_empty() {
                work.due.push(DueReload {
                    workload: workload.clone(),
                    changes,
                    serial: serial.saturating_add(1),
                });
            }
            let (paused_at, _) = workload.reload.pause();
            if paused_at.is_some() {
                work.paused.push(workload.clone());
            }
            if !workload.reload.invalid_patterns().is_empty() {
                work.flawed.push(workload.clone());
            }
        }
        work.books = builders.into_iter().map(BaselinesBuilder::finish).collect();
        Some(work)
    }

    pub fn is_done(&self) -> bool {
        self.due.is_empty() && self.paused.is_empty() && self.books.iter().all(|update| update.is_stored)
    }
}
