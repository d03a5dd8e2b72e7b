//! What the scheduler does with the DaemonSet pods that a change makes, and with those that were waiting.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use super::{Effect, PodEffect, Simulation};
use crate::{
    api::Warning,
    object::{Node, Pod, Workload, placement::Placement},
    scheduling::{NodeFilter, NodeFilterCache, Reason, SimulatedCluster, Verdict},
};

/// A pod that is meant for a node.
pub struct Arrival<'a> {
    placement: &'a Placement,
    node: &'a Node,
    origin: Origin<'a>,
}

enum Origin<'a> {
    Made { by: &'a Workload, replaces: Option<&'a Pod> },
    Waiting(&'a Pod),
}

impl<'a> Arrival<'a> {
    pub fn new(by: &'a Workload, node: &'a Node, replaces: Option<&'a Pod>) -> Self {
        Self { placement: &by.template.placement, node, origin: Origin::Made { by, replaces } }
    }
}

impl<'a> Simulation<'a> {
    pub(super) fn schedule(&mut self, before_departures: &SimulatedCluster<'a>) {
        let mut groups = mem::take(&mut self.arrivals);
        groups.extend(self.waiting());
        let mut contested = self.place_all(&mut groups, before_departures, None);
        for group in &groups {
            let Some(first) = group.first() else { continue };
            let filter = NodeFilter::new(first.placement, &self.cluster);
            for Arrival { node, origin, .. } in group {
                if let Origin::Made { by, replaces } = *origin {
                    let reasons = filter.verdict(node, &self.cluster).into_reasons();
                    self.effects.push(PodEffect::of(by, node, replaces, Effect::Pending, reasons));
                }
            }
        }
        for (seconds, pods) in mem::take(&mut self.later) {
            let before = self.cluster.clone();
            pods.into_iter().for_each(|pod| self.cluster.remove(pod));
            contested.extend(self.place_all(&mut groups, &before, Some(seconds)));
        }
        let count = contested.len();
        self.warnings.extend(
            contested.pop_first().map(|node| Warning::Contested { node: node.clone(), count }.into()),
        );
    }

    /// Returns the nodes where a pod that is left over would have fitted, had it come sooner.
    fn place_all(
        &mut self,
        groups: &mut [Vec<Arrival<'a>>],
        before_departures: &SimulatedCluster<'a>,
        delay: Option<i64>,
    ) -> BTreeSet<&'a String> {
        let before_arrivals = self.cluster.clone();
        // One pod's start can be what another's affinity waits for.
        while groups.iter_mut().map(|group| self.place(group, delay)).sum::<usize>() > 0 {}
        let mut contested = BTreeSet::new();
        for group in groups.iter() {
            let Some(first) = group.first() else { continue };
            for cluster in [&before_arrivals, before_departures] {
                let filter = NodeFilter::new(first.placement, cluster);
                let fitting =
                    group.iter().filter(|arrival| filter.verdict(arrival.node, cluster) == Verdict::Fits);
                contested.extend(fitting.map(|arrival| &arrival.node.meta.name));
            }
        }
        contested
    }

    /// Takes those that fit out of a group with one placement, and counts them.
    fn place(&mut self, group: &mut Vec<Arrival<'a>>, delay: Option<i64>) -> usize {
        let why = |at_once| vec![delay.map_or(at_once, |seconds| Reason::FitsLater { seconds })];
        let Some(first) = group.first() else { return 0 };
        let (mut filter, before) = (NodeFilter::new(first.placement, &self.cluster), group.len());
        group.retain(|&Arrival { node, ref origin, .. }| {
            if filter.verdict(node, &self.cluster) != Verdict::Fits {
                return true;
            }
            filter.place(node, &mut self.cluster);
            self.effects.push(match *origin {
                Origin::Made { by, replaces: None } => {
                    PodEffect::of(by, node, None, Effect::Start, why(Reason::Fits))
                }
                Origin::Made { by, replaces } => {
                    PodEffect::of(by, node, replaces, Effect::Replace, why(Reason::NewTemplate))
                }
                Origin::Waiting(pod) => PodEffect::on(pod, self.index, Effect::Start, why(Reason::FitsNow)),
            });
            false
        });
        before - group.len()
    }

    /// The pending DaemonSet pods, by placement. One that waits for no known reason is left out.
    fn waiting(&self) -> Vec<Vec<Arrival<'a>>> {
        let now = SimulatedCluster::new(self.index);
        let (mut filters, mut groups) = (NodeFilterCache::default(), BTreeMap::<_, Vec<_>>::new());
        let mut pods = Vec::from_iter(self.index.unbound_daemons().filter(|pod| self.is_staying(pod)));
        pods.sort_by_key(|pod| (&pod.meta.namespace, &pod.meta.name));
        for pod in pods {
            let (Some(before), Some(node)) = (now.node(&pod.node), self.cluster.node(&pod.node)) else {
                continue;
            };
            let placement = pod.placement();
            let (seat, verdict) = filters.verdict(placement, before, &now);
            if verdict != Verdict::Fits {
                groups.entry(seat).or_default().push(Arrival {
                    placement,
                    node,
                    origin: Origin::Waiting(pod),
                });
            }
        }
        groups.into_values().collect()
    }
}
