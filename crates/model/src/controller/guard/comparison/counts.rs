//! A comparison in figures, for the page and for the stored state.

use std::collections::BTreeMap;

use super::{Comparison, sides::ComparedNode, split::Split};
use crate::object::guard::{Case, Count, Signal, SignalCounts};

/// A case names this many nodes. They are stored in an annotation, and go into each query of a metric check.
pub const MAX_NAMED_NODES: usize = 20;

impl Comparison<'_> {
    pub fn case(&self) -> Case {
        let (updated, total) = (self.sides.updated(), self.sides.total);
        let counts = |signal, (on_updated, on_others), (updated, total): (usize, usize)| SignalCounts {
            signal,
            updated: Count { affected: on_updated, total: updated.max(on_updated) },
            // Nodes that had trouble while they were among the others may have been updated since.
            others: Count { affected: on_others, total: (total - updated).max(on_others) },
        };
        let of_nodes = |signal, split: &Split<'_>| {
            counts(signal, (split.all_on_updated, split.on_others), (updated.nodes, total.nodes))
        };
        let of_pods = |signal| {
            let troubled = || self.other_pods.all().filter(|trouble| trouble.of.signal == signal);
            let on_updated = troubled().filter(|trouble| trouble.hit.is_updated).count();
            counts(signal, (on_updated, troubled().count() - on_updated), (updated.pods, total.pods))
        };
        let mut signals = Vec::new();
        if self.nodes.policy.compares_neighbours() {
            signals.extend(Signal::OF_PODS.map(of_pods));
            signals.push(of_nodes(Signal::NodeCondition, &self.conditions));
        }
        signals
            .extend([of_nodes(Signal::NodeLost, &self.lost), of_nodes(Signal::AgentTrouble, &self.agents)]);

        let is_harmed = |node: &ComparedNode<'_>| self.other_pods.suspects_on(node.name()).next().is_some();
        let mut nodes = Vec::from_iter(self.sides.iter().filter(|node| node.updated_at.is_some()));
        nodes.sort_by_cached_key(|node| !is_harmed(node));
        Case { at: self.nodes.now, signals, updated: named(nodes) }
    }

    /// Some of the updated nodes whose pods are available, and some that run the good revision, each spread evenly over its side.
    pub fn samples(&self) -> [BTreeMap<String, String>; 2] {
        [true, false].map(|is_updated| {
            let is_wanted = |node: &&ComparedNode<'_>| {
                let runs_good = self.state.good.is_none()
                    || node.agent.is_some_and(|pod| pod.revision_hash == self.state.good);
                node.updated_at.is_some() == is_updated
                    && (is_updated || runs_good)
                    && node.judged_from.is_some()
                    && node.agent.is_some_and(|pod| pod.ready)
            };
            let all = Vec::from_iter(self.sides.iter().filter(is_wanted));
            named(all.iter().step_by(all.len().div_ceil(MAX_NAMED_NODES).max(1)).copied().collect())
        })
    }
}

/// The names of the first few nodes, each with the name of the DaemonSet's pod there.
fn named(nodes: Vec<&ComparedNode<'_>>) -> BTreeMap<String, String> {
    let with_pod =
        nodes.into_iter().filter_map(|node| Some((node.name().into(), node.agent?.meta.name.clone())));
    with_pod.take(MAX_NAMED_NODES).collect()
}
