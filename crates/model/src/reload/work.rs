//! What there is to do in one namespace.

use std::collections::BTreeSet;

use super::{Changed, Ledger, Options, baseline::Books};
use crate::{config::ConfigKind, problem::Problem, record::Workload, view::Scene};

/// They are named in an annotation, whose size is limited. The rest follow in another rollout.
const MAX_CHANGES: usize = 500;

#[derive(Default)]
pub struct Work {
    pub due: Vec<Due>,
    /// The Deployments that a reload has paused.
    pub paused: Vec<Workload>,
    /// Those with rules that cannot be read in full.
    pub flawed: Vec<Workload>,
    /// Why a kind is not served, though it should be.
    pub problem: Option<Problem>,
    pub books: Vec<Book>,
}

/// A workload whose configs differ from its baseline.
#[derive(Clone)]
pub struct Due {
    pub workload: Workload,
    pub(super) changes: Vec<Changed>,
    /// Higher than that of any reload that it has had.
    pub(super) serial: u64,
}

/// One kind's ledger.
pub struct Book {
    pub kind: ConfigKind,
    /// The resourceVersion of the one that is stored.
    pub replaces: Option<String>,
    /// As it should be. A change that is due is not in it.
    pub ledger: Ledger,
    pub is_stored: bool,
}

impl Work {
    /// The namespaces that may have any.
    pub fn namespaces(scene: &Scene<'_>, options: &Options) -> BTreeSet<String> {
        let index = scene.index;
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
    pub fn of(scene: &Scene<'_>, options: &Options, namespace: &str, earlier: &Self) -> Option<Self> {
        let is_loading =
            |kind: ConfigKind| scene.access.check(kind.cached(), Some(namespace)) == Err(Problem::Loading);
        if scene.connection.outage.is_some() || options.kinds().any(is_loading) {
            return None;
        }
        let (mut work, mut all_books) = (Self::default(), Vec::new());
        for kind in options.kinds() {
            let remembered = earlier.books.iter().find(|book| book.kind == kind).map(|book| &book.ledger);
            match Books::open(scene, options, kind, namespace, remembered) {
                Ok(books) => all_books.push(books),
                Err(problem) => work.problem = Some(problem),
            }
        }
        for workload in scene.index.workloads_in(namespace).filter(|found| !found.meta.deleting) {
            let (mut changes, mut serial) = (Vec::new(), 0);
            for books in &mut all_books {
                serial = books.enter(workload, &mut changes).max(serial);
            }
            changes.truncate(MAX_CHANGES);
            work.due.extend((!changes.is_empty()).then(|| Due {
                workload: workload.clone(),
                changes,
                serial: serial.saturating_add(1),
            }));
            work.paused.extend(workload.reload.pause().0.map(|_| workload.clone()));
            work.flawed.extend(workload.reload.flaws().first().map(|_| workload.clone()));
        }
        work.books = all_books.into_iter().map(Books::close).collect();
        Some(work)
    }

    pub fn is_done(&self) -> bool {
        self.due.is_empty() && self.paused.is_empty() && self.books.iter().all(|book| book.is_stored)
    }
}
