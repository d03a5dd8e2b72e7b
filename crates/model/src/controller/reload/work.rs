//! What there is to do in one namespace.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    baselines::{BaselinesBuilder, Changes},
    patch::ChangedConfig,
};
use crate::{
    api::{ConfigKind, Kind, Problem, Target, WorkloadKind},
    cache::{Index, Snapshot},
    document::set_metadata,
    object::{Workload, config::Baselines, reload::Options},
};

/// Changed configs are named in an annotation, whose size is limited. Any more follow in another rollout.
const MAX_CHANGES: usize = 500;
const WORKLOAD_KINDS: [Kind; 3] = [Kind::DaemonSets, Kind::Deployments, Kind::StatefulSets];

#[derive(Default)]
pub struct Work {
    pub due: Vec<DueReload>,
    /// The Deployments that a reload has paused.
    pub paused: Vec<Workload>,
    /// The workloads that have an annotation which cannot be read.
    pub flawed: Vec<Workload>,
    /// Says why a kind of config is left out, if its objects are not current or its baselines cannot be read.
    pub problem: Option<Problem>,
    /// Each kind of config has one for each object that its baselines are stored in.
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

/// The baselines that should be stored in one ConfigMap or Secret.
pub struct BaselinesUpdate {
    pub kind: ConfigKind,
    pub(super) name: String,
    /// The resourceVersion of the stored baselines, if there are any.
    pub replaces: Option<String>,
    /// A change whose reload is still due is not in these baselines.
    pub ledger: Baselines,
    pub is_stored: bool,
    /// The stored object, if it holds nothing that can be read.
    pub damaged: Option<Target>,
    /// The keys of the workloads that lose a part of their stored baseline.
    pub(super) forgotten: BTreeSet<String>,
}

impl BaselinesUpdate {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the ConfigMap or Secret to write.
    pub fn object(&self, namespace: &str) -> Value {
        let mut object = self.ledger.object(self.kind, namespace, self.replaces.as_deref());
        set_metadata(&mut object, "name", Some(self.name.clone().into()));
        object
    }

    /// The kinds of the workloads that lose a part of their baseline. If the cache is wrong about one of them, its
    /// next reload would be lost.
    pub fn kinds_to_confirm(&self) -> BTreeSet<WorkloadKind> {
        self.forgotten.iter().filter_map(|key| Baselines::kind_of_key(key)).collect()
    }

    /// `live` is what the API server has just listed of one kind.
    pub fn is_confirmed_by(&self, index: &Index, live: &[Workload]) -> bool {
        let mut affected =
            live.iter().filter(|live| self.forgotten.contains(&Baselines::key(live.kind, &live.meta.uid)));
        affected.all(|live| {
            let cached =
                index.workloads(live.kind).and_then(|all| all.get(&live.meta.namespace, &live.meta.name));
            cached.is_some_and(|cached| cached.meta == live.meta && cached.reload == live.reload)
        })
    }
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

    /// Whether at least one kind of config and one kind of workload are current. The others are left out.
    pub fn can_be_seen(snapshot: &Snapshot<'_>, options: &Options, namespace: &str) -> bool {
        let is_lagging = |kind| {
            matches!(
                snapshot.check_current(&[kind], namespace),
                Err(Problem::Loading | Problem::NotCurrent { .. })
            )
        };
        !options.kinds().map(ConfigKind::cached).all(is_lagging)
            && !WORKLOAD_KINDS.into_iter().all(is_lagging)
    }

    /// `earlier` is the last result, whose baselines may not have been stored yet. Returns `None` while configs
    /// are being listed, and unless [`Self::can_be_seen`].
    pub fn of(snapshot: &Snapshot<'_>, options: &Options, namespace: &str, earlier: &Self) -> Option<Self> {
        if !Self::can_be_seen(snapshot, options, namespace) {
            return None;
        }
        let mut work = Self::default();
        let mut builders = Vec::new();
        for kind in options.kinds() {
            let remembered =
                earlier.books.iter().filter(|update| update.kind == kind).map(|update| &update.ledger);
            match BaselinesBuilder::new(snapshot, options, kind, namespace, remembered) {
                Ok(builder) => builders.push(builder),
                // The list will end soon, and the changes of both kinds can then go into one rollout.
                Err(Problem::Loading) => return None,
                Err(problem) => work.problem = Some(problem),
            }
        }
        let current_kinds: Vec<_> = WORKLOAD_KINDS
            .into_iter()
            .filter(|kind| snapshot.check_current(&[*kind], namespace).is_ok())
            .collect();
        let is_served =
            |found: &&Workload| !found.meta.deleting && current_kinds.contains(&found.kind.cached());
        for workload in snapshot.index.workloads_in(namespace).filter(is_served) {
            let (mut changes, mut serial) = (Changes::default(), 0);
            for builder in &mut builders {
                serial = builder.add_workload(workload, &mut changes).max(serial);
            }
            if !changes.due.is_empty() {
                // The reload takes the place of any rollout that is under way.
                let changes = changes.due.into_iter().chain(changes.under_way).take(MAX_CHANGES).collect();
                work.due.push(DueReload { workload: workload.clone(), changes, serial: serial + 1 });
            }
            let (paused_at, _) = workload.reload.pause();
            if paused_at.is_some() {
                work.paused.push(workload.clone());
            }
            if !workload.reload.problems().is_empty() {
                work.flawed.push(workload.clone());
            }
        }
        work.books = builders.into_iter().flat_map(BaselinesBuilder::finish).collect();
        Some(work)
    }

    pub fn is_done(&self) -> bool {
        self.due.is_empty() && self.paused.is_empty() && self.books.iter().all(|update| update.is_stored)
    }
}
