//! Counts the nodes that could take a pod.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use super::{NodeFilter, Reason, SimulatedCluster};
use crate::{
    api::{Kind, UncheckedRule},
    cache::Snapshot,
    object::{Pod, placement::Placement},
};

const MAX_GROUPS: usize = 12;

const NAMED_NODES: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Eligibility {
    pub total: usize,
    /// By name, labels and taints.
    pub matching: usize,
    /// Those of them that the scheduler would accept.
    pub fitting: usize,
    /// The first few that fit.
    pub nodes: Vec<String>,
    /// The largest few groups of those that do not.
    pub refusals: Vec<(Vec<Reason>, usize)>,
    pub doubts: Vec<UncheckedRule>,
}

impl Eligibility {
    /// For the first pod of a template. The workload's `own` pods make way for it.
    pub fn of<'a>(
        placement: &'a Placement,
        mut cluster: SimulatedCluster<'a>,
        own: impl IntoIterator<Item = &'a Pod>,
    ) -> Self {
        own.into_iter().for_each(|pod| cluster.remove(pod));
        let (filter, nodes) = (NodeFilter::new(placement, &cluster), cluster.nodes());
        let (mut matching, mut fitting, mut refusals) = (0, Vec::new(), BTreeMap::new());
        for node in &nodes {
            let verdict = filter.verdict(node, &cluster);
            matching += usize::from(verdict.should_run());
            match verdict.into_reasons() {
                reasons if reasons.is_empty() => fitting.push(&node.meta.name),
                reasons => *refusals.entry(reasons).or_default() += 1,
            }
        }
        let mut refusals = Vec::from_iter(refusals);
        refusals.sort_by_key(|(_, count)| Reverse(*count));
        refusals.truncate(MAX_GROUPS);
        let matters = |doubt: &UncheckedRule| *doubt != UncheckedRule::Preemption || matching > fitting.len();
        Self {
            total: nodes.len(),
            matching,
            fitting: fitting.len(),
            doubts: placement.doubts.iter().copied().filter(matters).collect(),
            nodes: fitting.into_iter().take(NAMED_NODES).cloned().collect(),
            refusals,
        }
    }

    /// On the nodes as they are.
    pub(crate) fn now<'a>(
        snapshot: &Snapshot<'a>,
        placement: &'a Placement,
        own: impl IntoIterator<Item = &'a Pod>,
    ) -> Self {
        let mut found = Self::of(placement, SimulatedCluster::new(snapshot.index), own);
        found.doubts.extend(snapshot.access.check(Kind::Pods, None).err().map(|_| UncheckedRule::OtherPods));
        found
    }
}
