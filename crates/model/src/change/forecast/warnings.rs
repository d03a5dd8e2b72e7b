//! Warnings about changes that the API server accepts, but that will not work as the user expects.

use std::collections::BTreeSet;

use super::{BeforeAfter, Effect, PodEffect, Simulation};
use crate::{
    api::{Name, UncheckedRule, Warning, WorkloadKind},
    cache::Snapshot,
    object::{
        Pod, Strategy, Workload,
        taint::{AUTOMATIC_TAINT_PREFIX, Taint},
    },
    scheduling::lacks_pod,
};

const NAMED_PODS: usize = 5;
const CONTROL_PLANE_TAINTS: [&str; 2] =
    ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"];

/// Lists the first few names.
pub(super) fn named(all: impl Iterator<Item = String>) -> String {
    let mut names = Vec::from_iter(all.take(NAMED_PODS + 1));
    if let Some(one_too_many) = names.get_mut(NAMED_PODS) {
        *one_too_many = "…".into();
    }
    names.join(", ")
}

impl Simulation<'_> {
    pub(super) fn add_warnings(&mut self, snapshot: &Snapshot<'_>) {
        let webhook = snapshot.connection.webhook;
        for BeforeAfter { before, after } in &self.changed.workloads {
            let Some(workload) = after else { continue };
            let mut warnings = self.wrong_effect_warnings(workload);
            if before.as_ref().is_some_and(Workload::is_guarded) && !workload.is_guarded() {
                warnings.push(Warning::GuardReleased);
            } else if workload.ignores_guard() {
                warnings.push(Warning::GuardIgnored);
            } else if workload.is_guarded()
                && before.as_ref().is_none_or(|before| before.digest != workload.digest)
            {
                warnings.extend(self.guard_warnings(workload, webhook));
            }
            if workload.kind == WorkloadKind::DaemonSet {
                if let Some(before) = before {
                    warnings.extend(
                        self.stopped_template(before, workload)
                            .or_else(|| self.failed_image(before, workload)),
                    );
                    warnings
                        .extend(self.guard_wait(before, workload).map(|cause| Warning::GuardWaits { cause }));
                }
                warnings.extend(self.daemon_set_warnings(workload));
            }
            if let Some(before) = before {
                if before.digest == workload.digest {
                    warnings.extend(self.lacks_canary(workload).then_some(Warning::NoCanaryNode));
                } else if !workload.is_guarded() {
                    warnings.extend(workload.is_paused().then_some(Warning::RolloutPaused));
                    warnings.extend(self.undone_rollback(before, workload));
                }
            }
            for warning in warnings {
                self.warn(workload.id().to_string(), warning);
            }
        }
        self.warn_of_removed_taints();
        self.warn_of_unready_agents(snapshot);
        for warning in self.preemption_warnings().into_iter().chain(self.no_controller_warning()) {
            self.warnings.push(warning.into());
        }
    }

    /// A revision that a rollback has brought back is older than the one before it.
    fn undone_rollback(&self, before: &Workload, after: &Workload) -> Option<Warning> {
        let (present, wanted) =
            self.index.current_revision(before).zip(self.index.current_revision(after))?;
        let was_left = wanted.number + 1 == present.number && present.meta.created < wanted.meta.created;
        was_left.then_some(Warning::RolledBackFrom { revision: wanted.number })
    }

    /// Pods that land on a node whose network or storage agent is down fail in turn.
    fn warn_of_unready_agents(&mut self, snapshot: &Snapshot<'_>) {
        let (index, changed) = (self.index, self.changed);
        let versions = changed.nodes.iter().filter_map(|node| node.before.as_ref().zip(node.after.as_ref()));
        let uncordoned =
            Vec::from_iter(versions.filter(|(before, after)| before.cordoned && !after.cordoned));
        if uncordoned.is_empty() {
            return;
        }
        let unready = index.unready_daemons_by_node();
        for (node, _) in uncordoned {
            let pods = unready.get(node.meta.name.as_str()).map_or(&[][..], Vec::as_slice);
            let describe =
                |pod: &&Pod| format!("{}/{} ({})", pod.meta.namespace, index.known_as(pod).1, pod.status);
            let missing = snapshot.daemon_sets_with_pods().filter(|found| lacks_pod(index, found, node));
            let missing = missing.map(|daemon_set| format!("{} (Missing)", Name::of(&daemon_set.meta)));
            let agents = Vec::from_iter(pods.iter().map(describe).chain(missing));
            if agents.is_empty() {
                continue;
            }
            let warning = Warning::AgentsNotReady { count: agents.len(), agents: named(agents.into_iter()) };
            self.warn(format!("Node {}", node.meta.name), warning);
        }
    }

    fn warn_of_removed_taints(&mut self) {
        for BeforeAfter { before, after } in &self.changed.nodes {
            let (Some(before), Some(after)) = (before, after) else { continue };
            let is_removed = |taint: &&Taint| !after.taints.contains(taint);
            for taint in before.taints.iter().filter(is_removed) {
                let object = format!("Node {}", after.meta.name);
                if CONTROL_PLANE_TAINTS.contains(&taint.key.as_str()) {
                    self.warn(object, Warning::OpensControlPlane);
                    continue;
                }
                match taint.key.strip_prefix(AUTOMATIC_TAINT_PREFIX) {
                    Some("unschedulable") if after.cordoned => self.warn(object, Warning::UseUncordon),
                    // Only an administrator sets `out-of-service`.
                    None | Some("unschedulable" | "out-of-service") => {}
                    Some(_) => self.warn(object, Warning::TaintComesBack { taint: taint.key.clone() }),
                }
            }
        }
    }

    /// Nothing brings back a pod that has no controller.
    fn no_controller_warning(&self) -> Option<Warning> {
        let lost: Vec<_> = self.effects.iter().filter(|pod| pod.kind == WorkloadKind::Pod.name()).collect();
        if lost.is_empty() {
            return None;
        }
        let pods = named(lost.iter().map(|pod| format!("{}/{}", pod.namespace, pod.workload)));
        Some(Warning::NoController { count: lost.len(), pods })
    }

    /// Warns of each taint that the workload would tolerate if its toleration named the right effect.
    fn wrong_effect_warnings(&self, workload: &Workload) -> Vec<Warning> {
        let placement = &workload.template.placement;
        let taints = self.cluster.nodes().into_iter().flat_map(|node| &node.taints);
        let mistaken: BTreeSet<_> = taints.filter(|taint| placement.mistakes_effect_of(taint)).collect();
        mistaken.into_iter().map(|taint| Warning::WrongEffect { taint: taint.to_string() }).collect()
    }

    fn daemon_set_warnings(&self, daemon_set: &Workload) -> Vec<Warning> {
        let placement = &daemon_set.template.placement;
        let mut warnings = Vec::new();
        if !self.cluster.nodes().iter().any(|node| placement.admission(node).should_run()) {
            warnings.push(Warning::NoMatchingNode);
        }
        for toleration in &placement.tolerations {
            if let Some(seconds) = toleration.seconds {
                warnings
                    .push(Warning::EvictionLoop { taint: toleration.to_string(), seconds: seconds.max(0) });
            }
        }

        let pending = self.effects_on(daemon_set, Effect::Pending);
        let has_pending_replacement = pending.iter().any(|pending| pending.pod.is_some());
        if daemon_set.strategy.surges()
            && let Some(port) = placement.demand.host_ports.first()
        {
            warnings.push(Warning::SurgeWithHostPort { port: port.to_string() });
        } else if daemon_set.strategy != Strategy::OnDelete && has_pending_replacement {
            warnings.push(Warning::RolloutStalls);
        }
        warnings.extend(self.dead_nodes_warning(daemon_set));
        warnings.extend(self.at_once_warning(daemon_set));

        for &rule in &self.placement_of(daemon_set).doubts {
            // Preemption can change the outcome only for a pod that does not fit.
            if rule != UncheckedRule::Preemption || !pending.is_empty() {
                warnings.push(Warning::Unsure { doubt: rule });
            }
        }
        warnings
    }

    /// A rolling update deletes every old pod that is not available, and a ready pod is not until `minReadySeconds` pass.
    fn at_once_warning(&self, daemon_set: &Workload) -> Option<Warning> {
        let max_unavailable =
            daemon_set.strategy.may_be_down(daemon_set.kind, daemon_set.counts.desired as usize)?;
        let replaced =
            self.index.pods.children(&daemon_set.meta).filter(|pod| pod.is_alive() && !self.is_staying(pod));
        let count = replaced.filter(|pod| pod.ready && !daemon_set.is_available(pod, self.now)).count();
        (count > max_unavailable.max(1)).then_some(Warning::ReplacesAtOnce { count })
    }

    /// A pod that is deleted on a dead node never terminates, and counts as unavailable for good. Enough dead
    /// nodes therefore stop a rollout.
    fn dead_nodes_warning(&self, daemon_set: &Workload) -> Option<Warning> {
        let max_unavailable =
            daemon_set.strategy.may_be_down(daemon_set.kind, daemon_set.counts.desired as usize)?;
        let nodes = self.index.pods.children(&daemon_set.meta).filter_map(|pod| self.cluster.node(&pod.node));
        let dead: Vec<_> = nodes.filter(|node| !node.ready).collect();
        if max_unavailable == 0 || dead.len() < max_unavailable {
            return None;
        }
        if self.effects_on(daemon_set, Effect::Replace).is_empty() {
            return None;
        }
        Some(Warning::DeadNodes { node: dead.first()?.meta.name.clone(), count: dead.len() })
    }

    pub(super) fn effects_on(&self, workload: &Workload, effect: Effect) -> Vec<&PodEffect> {
        let id = workload.id();
        self.effects.iter().filter(|pod| pod.effect == effect && pod.is_of(&id)).collect()
    }
}
