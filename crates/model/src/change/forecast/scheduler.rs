//! What the scheduler does with the DaemonSet pods that a change creates, and with those that were pending.
//!
//! Pods are handled in groups that share a placement, so that one [`NodeFilter`] serves a whole group.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use super::{Effect, PodEffect, Simulation};
use crate::{
    api::Warning,
    cache::Index,
    object::{Node, Pod, Workload, placement::Placement},
    scheduling::{NodeFilter, NodeFilterCache, Reason, SimulatedCluster, Verdict},
};

/// A DaemonSet's pod that waits for the scheduler to accept it on its node.
pub(super) struct UnscheduledPod<'a> {
    placement: &'a Placement,
    node: &'a Node,
    origin: Origin<'a>,
}

enum Origin<'a> {
    /// The controller creates the pod because of the change.
    Created { daemon_set: &'a Workload, replaces: Option<&'a Pod> },
    /// The pod was pending before the change.
    AlreadyPending(&'a Pod),
}

impl<'a> UnscheduledPod<'a> {
    pub(super) fn new(daemon_set: &'a Workload, node: &'a Node, replaces: Option<&'a Pod>) -> Self {
        Self {
            placement: &daemon_set.template.placement,
            node,
            origin: Origin::Created { daemon_set, replaces },
        }
    }

    /// What to report for a pod that fits, at once or after `delay` seconds.
    fn effect_of_starting(&self, index: &Index, delay: Option<i64>) -> PodEffect {
        let reasons = |reason_at_once| match delay {
            Some(seconds) => vec![Reason::FitsLater { seconds }],
            None => vec![reason_at_once],
        };
        match self.origin {
            Origin::Created { daemon_set, replaces: None } => {
                PodEffect::on_new_pod(daemon_set, self.node, None, Effect::Start, reasons(Reason::Fits))
            }
            Origin::Created { daemon_set, replaces } => PodEffect::on_new_pod(
                daemon_set,
                self.node,
                replaces,
                Effect::Replace,
                reasons(Reason::NewTemplate),
            ),
            Origin::AlreadyPending(pod) => {
                PodEffect::on_pod(pod, index, Effect::Start, reasons(Reason::FitsNow))
            }
        }
    }
}

impl<'a> Simulation<'a> {
    /// Places the pods that fit at once and reports the rest as pending. It tries those again after each
    /// delayed eviction. `before_removals` is the cluster with its changed nodes and all its present pods.
    pub(super) fn schedule(&mut self, before_removals: &SimulatedCluster<'a>) {
        let mut groups = mem::take(&mut self.new_pods);
        groups.extend(self.already_pending_groups());
        let mut contested_nodes = self.place_groups(&mut groups, before_removals, None);
        for group in &groups {
            self.report_pending(group);
        }
        for (seconds, evicted) in mem::take(&mut self.delayed_evictions) {
            let before_evictions = self.cluster.clone();
            for pod in evicted {
                self.cluster.remove(pod);
            }
            contested_nodes.extend(self.place_groups(&mut groups, &before_evictions, Some(seconds)));
        }
        if let Some(node) = contested_nodes.first() {
            let warning = Warning::Contested { node: node.to_string(), count: contested_nodes.len() };
            self.warnings.push(warning.into());
        }
    }

    /// A pod that was pending before the change is not reported.
    fn report_pending(&mut self, group: &[UnscheduledPod<'a>]) {
        let Some(first) = group.first() else { return };
        let filter = NodeFilter::new(first.placement, &self.cluster);
        for pod in group {
            if let Origin::Created { daemon_set, replaces } = pod.origin {
                let reasons = filter.verdict(pod.node, &self.cluster).into_reasons();
                self.effects.push(PodEffect::on_new_pod(
                    daemon_set,
                    pod.node,
                    replaces,
                    Effect::Pending,
                    reasons,
                ));
            }
        }
    }

    /// Places every pod that fits, and leaves the rest in `groups`. Returns the contested nodes: those where a
    /// pod that is left over would have fitted, had it come sooner.
    fn place_groups(
        &mut self,
        groups: &mut [Vec<UnscheduledPod<'a>>],
        before_removals: &SimulatedCluster<'a>,
        delay: Option<i64>,
    ) -> BTreeSet<&'a String> {
        let before_placing = self.cluster.clone();
        // One pod's start can be what another's affinity waits for, so this repeats until no pod is placed.
        loop {
            let mut placed = 0;
            for group in groups.iter_mut() {
                placed += self.place_group(group, delay);
            }
            if placed == 0 {
                break;
            }
        }

        let mut contested_nodes = BTreeSet::new();
        for group in groups.iter() {
            let Some(first) = group.first() else { continue };
            for cluster in [&before_placing, before_removals] {
                let filter = NodeFilter::new(first.placement, cluster);
                for pod in group {
                    if filter.verdict(pod.node, cluster) == Verdict::Fits {
                        contested_nodes.insert(&pod.node.meta.name);
                    }
                }
            }
        }
        contested_nodes
    }

    /// Moves the pods that fit from the group to their nodes, and returns how many there were.
    fn place_group(&mut self, group: &mut Vec<UnscheduledPod<'a>>, delay: Option<i64>) -> usize {
        let Some(first) = group.first() else { return 0 };
        let mut filter = NodeFilter::new(first.placement, &self.cluster);
        let mut placed = 0;
        for pod in mem::take(group) {
            if filter.verdict(pod.node, &self.cluster) == Verdict::Fits {
                filter.place(pod.node, &mut self.cluster);
                self.effects.push(pod.effect_of_starting(self.index, delay));
                placed += 1;
            } else {
                group.push(pod);
            }
        }
        placed
    }

    /// The DaemonSet pods that were pending before the change. One that waits for no known reason is left out,
    /// because the forecast cannot tell whether the change helps it.
    fn already_pending_groups(&self) -> Vec<Vec<UnscheduledPod<'a>>> {
        let mut pods: Vec<_> = self.index.unbound_daemons().filter(|pod| self.is_staying(pod)).collect();
        pods.sort_by_key(|pod| (&pod.meta.namespace, &pod.meta.name));

        let unchanged_cluster = SimulatedCluster::new(self.index);
        let mut filters = NodeFilterCache::default();
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for pod in pods {
            let Some(node_before) = unchanged_cluster.node(&pod.node) else { continue };
            let Some(node) = self.cluster.node(&pod.node) else { continue };
            let placement = pod.placement();
            let (filter_index, verdict) = filters.verdict(placement, node_before, &unchanged_cluster);
            if verdict != Verdict::Fits {
                let pending = UnscheduledPod { placement, node, origin: Origin::AlreadyPending(pod) };
                groups.entry(filter_index).or_default().push(pending);
            }
        }
        groups.into_values().collect()
    }
}
