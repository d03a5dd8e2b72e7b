//! How a change moves the share of each node pool that DaemonSets request.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::{Effect, PodEffect, Simulation};
use crate::{
    api::{ComputeResources, Resource, WorkloadKind},
    cache::PoolLabels,
    object::{Node, Pod, Workload},
};

const MAX_POOLS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShareChange {
    /// This is `None` for the nodes that are in no pool.
    pub pool: Option<String>,
    pub before: Share,
    pub after: Share,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub requested: ComputeResources,
    pub allocatable: ComputeResources,
}

impl ShareChange {
    /// The larger of the two moves, in percentage points.
    fn size(&self) -> f64 {
        let [cpu, memory] = Resource::ALL
            .map(|resource| (self.after.percent(resource) - self.before.percent(resource)).abs());
        cpu.max(memory)
    }
}

impl Share {
    pub fn percent(self, resource: Resource) -> f64 {
        self.requested.percent_of(self.allocatable, resource)
    }

    fn add(&mut self, node: &Node, requested: ComputeResources) {
        self.requested = self.requested + requested;
        self.allocatable = self.allocatable + ComputeResources::of(&node.allocatable);
    }
}

impl Simulation<'_> {
    /// The pools in which the DaemonSets' pods request more or less once the change has played out, largest move first.
    pub(super) fn share_changes(&self) -> Vec<ShareChange> {
        let mut added_by_node: HashMap<&str, ComputeResources> = HashMap::new();
        for effect in self.effects.iter().filter(|pod| pod.kind == WorkloadKind::DaemonSet.name()) {
            let added = added_by_node.entry(&effect.node).or_default();
            *added = *added + self.requests_after(effect) - self.requests_before(effect);
        }
        if added_by_node.values().all(|added| *added == ComputeResources::default()) {
            return Vec::new();
        }
        let labels = PoolLabels::new(self.index, "");
        let requested = |node: &Node| self.index.pods_on(&node.meta.name).requested_by_daemons();
        let mut pools: BTreeMap<Option<&String>, (Share, Share)> = BTreeMap::new();
        for node in self.index.nodes.iter() {
            pools.entry(labels.pool_of(node)).or_default().0.add(node, requested(node));
        }
        for node in self.cluster.nodes() {
            let added = added_by_node.get(node.meta.name.as_str()).copied().unwrap_or_default();
            pools.entry(labels.pool_of(node)).or_default().1.add(node, requested(node) + added);
        }
        let change = |(pool, (before, after)): (Option<&String>, _)| ShareChange {
            pool: pool.cloned(),
            before,
            after,
        };
        let mut changes = Vec::from_iter(pools.into_iter().map(change).filter(|change| change.size() > 0.0));
        changes.sort_by(|left, right| right.size().total_cmp(&left.size()));
        changes.truncate(MAX_POOLS);
        changes
    }

    /// A pod that is waiting for its node takes nothing of it.
    fn requests_before(&self, effect: &PodEffect) -> ComputeResources {
        let bound = self.pod_of(effect).filter(|pod| pod.takes_room());
        bound.map(|pod| pod.placement().demand.compute()).unwrap_or_default()
    }

    fn requests_after(&self, effect: &PodEffect) -> ComputeResources {
        let daemon_set = self.daemon_set_of(effect);
        let placement = match (effect.effect, self.pod_of(effect)) {
            (Effect::Start, Some(was_pending)) => Some(was_pending.placement()),
            (Effect::Start | Effect::Replace, _) => {
                daemon_set.map(|daemon_set| self.placement_of(daemon_set))
            }
            // With a surge the old pod stays for as long as the new one cannot start.
            (Effect::Pending | Effect::Refused, _)
                if daemon_set.is_some_and(|found| found.strategy.surges()) =>
            {
                return self.requests_before(effect);
            }
            _ => None,
        };
        placement.map(|placement| placement.demand.compute()).unwrap_or_default()
    }

    fn pod_of(&self, effect: &PodEffect) -> Option<&Pod> {
        self.index.pods.get(&effect.namespace, effect.pod.as_ref()?)
    }

    fn daemon_set_of(&self, effect: &PodEffect) -> Option<&Workload> {
        let mut changed = self.changed.workloads.iter().filter_map(|versions| versions.after.as_ref());
        let is_owner = |workload: &&Workload| {
            workload.kind == WorkloadKind::DaemonSet
                && (&workload.meta.namespace, &workload.meta.name) == (&effect.namespace, &effect.workload)
        };
        changed.find(is_owner).or_else(|| self.index.daemon_sets.get(&effect.namespace, &effect.workload))
    }
}
