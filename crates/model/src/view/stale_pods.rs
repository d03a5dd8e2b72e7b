//! A workload's pods that started before one of its configs last changed.

use serde::{Deserialize, Serialize};

use crate::{
    api::{ConfigKind, Kind, Problem, Target},
    cache::Snapshot,
    controller::replacement::{self, Progress, Step},
    object::{Workload, config::DataChange},
};

const NAMED_PODS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StalePods {
    pub workload: Target,
    /// The config that changed last.
    pub config: (ConfigKind, String),
    pub changed: DataChange,
    pub count: usize,
    pub total: usize,
    /// The names of the first few.
    pub names: Vec<String>,
    /// This many can be replaced now. The others are of an earlier revision, and are left to the rollout.
    pub replaceable: usize,
    /// This many may be unavailable at once.
    pub limit: usize,
    /// The workload's own rollouts would keep every pod available, which deleting one cannot.
    pub exceeds_strategy: bool,
    /// The pods to delete first. There are none while too many are unavailable.
    pub first: Vec<Target>,
    /// This console is replacing them.
    pub is_replacing: bool,
    /// Why the last replacement on this console has stopped.
    pub problem: Option<Problem>,
}

pub(super) fn has_stale_pods(snapshot: &Snapshot<'_>, workload: &Workload) -> bool {
    let Some((_, changed)) = replacement::last_changed_config(snapshot, workload) else { return false };
    snapshot.index.pods_of(&workload.meta).any(|pod| pod.started_before(changed.at))
}

pub(super) fn stale_pods(snapshot: &Snapshot<'_>, workload: &Workload) -> Option<StalePods> {
    let (config, changed) = replacement::last_changed_config(snapshot, workload)?;
    let pods: Vec<_> = snapshot.index.pods_of(&workload.meta).filter(|pod| pod.is_alive()).collect();
    let stale: Vec<_> = pods.iter().filter(|pod| pod.started_before(changed.at)).collect();
    (!stale.is_empty()).then(|| StalePods {
        workload: workload.target(),
        config: (config.kind, config.meta.name.clone()),
        changed,
        count: stale.len(),
        total: pods.len(),
        names: stale.iter().take(NAMED_PODS).map(|pod| pod.meta.name.clone()).collect(),
        replaceable: replacement::replaceable_pods(snapshot, workload, changed.at).len(),
        limit: replacement::limit(workload),
        exceeds_strategy: replacement::allows_no_downtime(workload),
        first: match Progress::start(snapshot, &workload.target(), changed.at)
            .and_then(|start| start.next_step(snapshot))
        {
            Ok(Step::Delete(pods)) => pods,
            Ok(Step::Wait | Step::Done) | Err(_) => Vec::new(),
        },
        is_replacing: snapshot.connection.replacing.contains(&workload.meta.uid),
        problem: snapshot.hitches.get(&replacement::error_key(&workload.meta.uid)).cloned(),
    })
}

/// The kinds that would be needed to tell whether any of the workload's pods is stale, and that cannot be seen.
pub(super) fn unchecked_kinds(snapshot: &Snapshot<'_>, workload: &Workload) -> Vec<Kind> {
    let rules = &workload.reload;
    let is_used = |kind: &ConfigKind| {
        rules.has_patterns(*kind) || rules.names(*kind).any(|name| rules.container_for(*kind, name).is_some())
    };
    let mut kinds: Vec<_> = ConfigKind::ALL.into_iter().filter(is_used).map(ConfigKind::cached).collect();
    if !kinds.is_empty() {
        kinds.push(Kind::Pods);
    }
    kinds.retain(|kind| snapshot.access.check(*kind, Some(&workload.meta.namespace)).is_err());
    kinds
}
