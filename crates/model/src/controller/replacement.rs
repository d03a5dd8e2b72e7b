//! The pods that started before one of their configs last changed, and how they are replaced without a new template.
//!
//! Whether a pod is stale goes by times alone. So it is known even after a tool has taken a reload's marker out of the
//! template again, and for a workload that is never reloaded.

use std::collections::BTreeSet;

use crate::{
    api::{ConfigKind, Kind, Problem, Target},
    cache::Snapshot,
    object::{
        Pod, Strategy, Workload,
        config::{Config, DataChange},
        guard::Policy,
    },
};

/// The first pods to delete are sent to the browser, and named in a plan.
const MAX_AT_ONCE: usize = 50;

#[derive(Debug, PartialEq)]
pub enum Step {
    Delete(Vec<Target>),
    /// As many pods are unavailable as may be.
    Wait,
    Done,
}

/// Of the configs that a workload's containers use or that restart it, the one whose data changed last.
pub(crate) fn last_changed_config<'a>(
    snapshot: &Snapshot<'a>,
    workload: &Workload,
) -> Option<(&'a Config, DataChange)> {
    let (index, rules, namespace) = (snapshot.index, &workload.reload, &workload.meta.namespace);
    let of_kind = |kind| {
        let matched =
            index.configs(kind).in_namespace(namespace).take_while(move |_| rules.has_patterns(kind));
        rules.names(kind).filter_map(move |name| index.configs(kind).get(namespace, name)).chain(matched)
    };
    let counts = |config: &&Config| {
        let is_used = rules.container_for(config.kind, &config.meta.name).is_some();
        rules.reloads(config, false) || is_used && !config.is_ignored
    };
    let with_change = |config: &'a Config| {
        let recorded = index.baselines_for(config).find_map(|baselines| baselines.change_of(config));
        (config, recorded.unwrap_or(config.changed))
    };
    ConfigKind::ALL
        .into_iter()
        .flat_map(of_kind)
        .filter(counts)
        .map(with_change)
        .max_by_key(|(_, change)| change.at)
}

/// Those of the pods that started before `time` which may be deleted. A pod of an earlier revision is left to the
/// rollout, since deleting it would get round a guard, a pause or a partition.
pub(crate) fn replaceable_pods<'a>(
    snapshot: &Snapshot<'a>,
    workload: &'a Workload,
    time: i64,
) -> Vec<&'a Pod> {
    let current = snapshot.index.current_revision(workload);
    let has_no_rollout = workload.strategy == Strategy::OnDelete && !workload.marks.is_paused();
    let stale = snapshot.index.pods_of(&workload.meta).filter(|pod| pod.started_before(time));
    stale.filter(|pod| has_no_rollout || workload.is_current(pod, current)).collect()
}

/// How many of the workload's pods may be unavailable at once.
pub(crate) fn limit(workload: &Workload) -> usize {
    let desired = workload.counts.desired as usize;
    let limit = match Policy::of(&workload.marks, workload.max_unavailable.as_deref()) {
        Ok(guard) => Some(guard.limit(desired)),
        Err(_) => workload.strategy.may_be_down(workload.kind, desired),
    };
    limit.unwrap_or(1).clamp(1, MAX_AT_ONCE)
}

/// Whether the workload's own rollouts start a new pod before they stop an old one, which a deletion cannot do.
pub(crate) fn allows_no_downtime(workload: &Workload) -> bool {
    workload.strategy.may_be_down(workload.kind, workload.counts.desired as usize) == Some(0)
}

/// The key under which a replacement's error is kept.
pub fn error_key(workload_uid: &str) -> String {
    format!("replace/{workload_uid}")
}

/// How far one replacement has come. Its pods are fixed at the start, so it ends whatever the clocks say.
pub struct Progress {
    workload: Target,
    started_before: i64,
    /// These are UIDs.
    remaining: BTreeSet<String>,
    /// The cache may still show these pods.
    deleted: BTreeSet<String>,
}

impl Progress {
    pub fn start(snapshot: &Snapshot<'_>, workload: &Target, started_before: i64) -> Result<Self, Problem> {
        let pods = replaceable_pods(snapshot, snapshot.targeted_workload(workload)?, started_before);
        let remaining = pods.into_iter().map(|pod| pod.meta.uid.clone()).collect();
        Ok(Self { workload: workload.clone(), started_before, remaining, deleted: BTreeSet::new() })
    }

    pub fn workload(&self) -> &Target {
        &self.workload
    }

    /// Fails unless these pods, which a user has reviewed, can still be deleted within the limit.
    pub fn check_first(&self, snapshot: &Snapshot<'_>, first: &[Target]) -> Result<(), Problem> {
        match self.next_step(snapshot)? {
            Step::Delete(pods) if !first.is_empty() && first.iter().all(|pod| pods.contains(pod)) => Ok(()),
            _ => Err(Problem::PlanOutdated),
        }
    }

    pub fn note_deleted(&mut self, pods: &[Target]) {
        for pod in pods {
            self.deleted.extend(self.remaining.take(&pod.uid));
        }
    }

    pub fn next_step(&self, snapshot: &Snapshot<'_>) -> Result<Step, Problem> {
        let workload = snapshot.targeted_workload(&self.workload)?;
        let kinds = [workload.kind.cached(), workload.kind.revisions(), Kind::Pods];
        snapshot.check_current(&kinds, &workload.meta.namespace)?;
        let replaceable = replaceable_pods(snapshot, workload, self.started_before).into_iter();
        let is_available = |pod: &&Pod| workload.is_available(pod, snapshot.now);
        let (working, down): (Vec<_>, Vec<_>) =
            replaceable.filter(|pod| self.remaining.contains(&pod.meta.uid)).partition(is_available);
        if working.is_empty() && down.is_empty() {
            return Ok(Step::Done);
        }
        let left = snapshot.index.pods_of(&workload.meta).filter(|pod| !self.deleted.contains(&pod.meta.uid));
        let available = left.filter(is_available).count();
        let room = (limit(workload) + available)
            .saturating_sub(workload.counts.desired as usize)
            .min(limit(workload));
        // Deleting a pod that is down already takes nothing away.
        let next = down.into_iter().chain(working.into_iter().take(room)).take(MAX_AT_ONCE);
        let next: Vec<_> = next.map(Pod::target).collect();
        Ok(if next.is_empty() { Step::Wait } else { Step::Delete(next) })
    }
}
