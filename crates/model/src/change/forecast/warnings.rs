//! The traps in a change that the API server accepts.

use std::collections::BTreeSet;

use super::{BeforeAfter, Effect, Simulation};
use crate::{
    api::{UncheckedRule, Warning, WorkloadKind},
    object::{Strategy, Workload},
};

const NAMED_PODS: usize = 5;

impl<'a> Simulation<'a> {
    pub(super) fn add_cautions(&mut self) {
        let is_guarded = |workload: &Workload| matches!(workload.strategy, Strategy::Guarded { .. });
        for BeforeAfter { before, after } in &self.changed.workloads {
            let Some(workload) = after else { continue };
            let mut warnings = self.wrong_effects(workload);
            warnings.extend(
                (before.as_ref().is_some_and(is_guarded) && !is_guarded(workload))
                    .then_some(Warning::GuardReleased),
            );
            if workload.kind == WorkloadKind::DaemonSet {
                warnings.extend(self.of_daemon_set(workload));
            }
            warnings.into_iter().for_each(|warning| self.warn(workload.id().to_string(), warning));
        }
        let lost = self.effects.iter().filter(|pod| pod.kind == WorkloadKind::Pod.name());
        let lost: Vec<_> = lost.map(|pod| format!("{}/{}", pod.namespace, pod.workload)).collect();
        if !lost.is_empty() {
            let named = lost
                .iter()
                .take(NAMED_PODS)
                .map(String::as_str)
                .chain((lost.len() > NAMED_PODS).then_some("…"));
            let pods = named.collect::<Vec<_>>().join(", ");
            self.warnings.push(Warning::NoController { count: lost.len(), pods }.into());
        }
    }

    fn wrong_effects(&self, workload: &Workload) -> Vec<Warning> {
        let placement = &workload.template.placement;
        let taints = self.cluster.nodes().into_iter().flat_map(|node| &node.taints);
        let mistaken: BTreeSet<_> = taints.filter(|taint| placement.mistakes_effect_of(taint)).collect();
        mistaken.into_iter().map(|taint| Warning::WrongEffect { taint: taint.to_string() }).collect()
    }

    fn of_daemon_set(&self, daemon_set: &Workload) -> Vec<Warning> {
        let placement = &daemon_set.template.placement;
        let mut warnings = Vec::new();
        if !self.cluster.nodes().iter().any(|node| placement.admission(node).should_run()) {
            warnings.push(Warning::NoMatchingNode);
        }
        warnings.extend(placement.tolerations.iter().filter_map(|toleration| {
            Some(Warning::EvictionLoop { taint: toleration.to_string(), seconds: toleration.seconds?.max(0) })
        }));
        let port = placement.demand.host_ports.first().filter(|_| daemon_set.strategy.surges());
        warnings.extend(port.map(|port| Warning::SurgeWithHostPort { port: port.to_string() }));
        let pending =
            || self.effects.iter().filter(|pod| pod.effect == Effect::Pending && pod.is_of(&daemon_set.id()));
        let is_rolling = daemon_set.strategy != Strategy::OnDelete && pending().any(|pod| pod.pod.is_some());
        warnings.extend((is_rolling && port.is_none()).then_some(Warning::RolloutStalls));
        warnings.extend(self.dead_nodes(daemon_set));
        let matters =
            |doubt: &&UncheckedRule| **doubt != UncheckedRule::Preemption || pending().next().is_some();
        warnings.extend(placement.doubts.iter().filter(matters).map(|&doubt| Warning::Unsure { doubt }));
        warnings
    }

    /// A pod that is deleted on a dead node never goes, and keeps its place in the budget.
    fn dead_nodes(&self, daemon_set: &Workload) -> Option<Warning> {
        let budget = daemon_set.strategy.may_be_down(daemon_set.kind, daemon_set.counts.desired as usize)?;
        let is_rolling =
            self.effects.iter().any(|pod| pod.effect == Effect::Replace && pod.is_of(&daemon_set.id()));
        let nodes = self.index.pods.children(&daemon_set.meta).filter_map(|pod| self.cluster.node(&pod.node));
        let dead: Vec<_> = nodes.filter(|node| !node.ready).collect();
        let node = dead.first()?.meta.name.clone();
        (is_rolling && (1..=dead.len()).contains(&budget))
            .then_some(Warning::DeadNodes { node, count: dead.len() })
    }
}
