//! What there is to do in one namespace.

use std::collections::BTreeSet;

use super::{baselines::BaselinesBuilder, patch::ChangedConfig};
use crate::{
    api::{ConfigKind, Problem},
    cache::Snapshot,
    object::{Workload, config::Baselines, reload::Options},
};

/// They are named in an annotation, whose size is limited. The rest follow in another rollout.
const MAX_CHANGES: usize = 500;

#[derive(Default)]
pub struct Work {
    pub due: Vec<DueReload>,
    /// The Deployments that a reload has paused.
    pub paused: Vec<Workload>,
    /// Those with rules that cannot be read in full.
    pub flawed: Vec<Workload>,
    /// Why a kind is not served, though it should be.
    pub problem: Option<Problem>,
    pub books: Vec<BaselinesUpdate>,
}

/// A workload whose configs differ from its baseline.
#[derive(Clone)]
pub struct DueReload {
    pub workload: Workload,
    pub(super) changes: Vec<ChangedConfig>,
    /// Higher than that of any reload that it has had.
    pub(super) serial: u64,
}

/// One kind's ledger.
pub struct BaselinesUpdate {
    pub kind: ConfigKind,
    /// The resourceVersion of the one that is stored.
    pub replaces: Option<String>,
    /// As it should be. A change that is due is not in it.
    pub ledger: Baselines,
    pub is_stored: bool,
}

impl Work {
    /// The namespaces that may have any.
    pub fn namespaces(snapshot: &Snapshot<'_>, options: &Options) -> BTreeSet<String> {
        let index = snapshot.index;
        let workloads =
            index.daemon_sets.iter().chain(index.deployments.iter()).chain(index.stateful_sets.iter());
        let ledgers =
            index.config_maps.iter().chain(index.secrets.iter()).filter(|config| config.ledger.is_some());
        let all: BTreeSet<_> = workloads
            .map(|found| &found.meta.namespace)
            .chain(ledgers.map(|found| &found.meta.namespace))
            .collect();
        all.into_iter().filter(|namespace| options.serves(index, namespace)).cloned().collect()
    }

    /// `earlier` knows what has not been stored yet. `None` until the cache has all the configs, and while it is stale.
    pub fn of(snapshot: &Snapshot<'_>, options: &Options, namespace: &str, earlier: &Self) -> Option<Self> {
        let is_loading =
            |kind: ConfigKind| snapshot.access.check(kind.cached(), Some(namespace)) == Err(Problem::Loading);
        if snapshot.connection.outage.is_some() || options.kinds().any(is_loading) {
            return None;
        }
        let (mut work, mut all_books) = (Self::default(), Vec::new());
        for kind in options.kinds() {
            let remembered = earlier.books.iter().find(|book| book.kind == kind).map(|book| &book.ledger);
            match BaselinesBuilder::open(snapshot, options, kind, namespace, remembered) {
                Ok(books) => all_books.push(books),
                Err(problem) => work.problem = Some(problem),
            }
        }
        for workload in snapshot.index.workloads_in(namespace).filter(|found| !found.meta.deleting) {
            let (mut changes, mut serial) = (Vec::new(), 0);
            for books in &mut all_books {
                serial = books.enter(workload, &mut changes).max(serial);
            }
            changes.truncate(MAX_CHANGES);
            work.due.extend((!changes.is_empty()).then(|| DueReload {
                workload: workload.clone(),
                changes,
                serial: serial.saturating_add(1),
            }));
            work.paused.extend(workload.reload.pause().0.map(|_| workload.clone()));
            work.flawed.extend(workload.reload.flaws().first().map(|_| workload.clone()));
        }
        work.books = all_books.into_iter().map(BaselinesBuilder::close).collect();
        Some(work)
    }

    pub fn is_done(&self) -> bool {
        self.due.is_empty() && self.paused.is_empty() && self.books.iter().all(|book| book.is_stored)
    }
}
