//! What a change will do to pods: which start, stay pending, are replaced, removed or evicted.
//!
//! It plays the cluster's controllers in turn on a [`World`]: taint eviction, the workload controllers, and then
//! the scheduler.
//!
//! It reads objects before and after, and may not know which change was asked for.

mod daemon_sets;
mod evictions;
mod replicas;
mod report;
mod scheduler;
mod warnings;

use std::collections::BTreeMap;

use foldhash::HashSet;

pub use self::report::{Effect, Forecast, Group, PodEffect};
use self::scheduler::Arrival;
use crate::{
    api::{Finding, Kind, Name, Problem, Warning, WorkloadKind},
    cache::{Index, Snapshot},
    object::{Node, Pod, Workload, config::Config},
    scheduling::{Eligibility, Reason, SimulatedCluster},
};

/// One object before and after a change. `None` where it does not exist.
pub struct BeforeAfter<T> {
    pub before: Option<T>,
    pub after: Option<T>,
}

#[derive(Default)]
pub struct ChangedObjects {
    pub nodes: Vec<BeforeAfter<Node>>,
    pub workloads: Vec<BeforeAfter<Workload>>,
    pub pods: Vec<BeforeAfter<Pod>>,
    pub configs: Vec<BeforeAfter<Config>>,
}

impl ChangedObjects {
    pub fn bear_on_pods(&self) -> bool {
        !(self.nodes.is_empty() && self.workloads.is_empty() && self.pods.is_empty())
    }

    /// Those of its objects. The pods there must be seen.
    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        let workloads = self.workloads.iter().filter_map(BeforeAfter::either).map(|workload| &workload.meta);
        let pods = self.pods.iter().filter_map(BeforeAfter::either).map(|pod| &pod.meta);
        let configs = self.configs.iter().filter_map(BeforeAfter::either).map(|config| &config.meta);
        workloads.chain(pods).chain(configs).map(|meta| meta.namespace.as_str())
    }
}

impl<T> BeforeAfter<T> {
    fn either(&self) -> Option<&T> {
        self.after.as_ref().or(self.before.as_ref())
    }

    fn deleted(&self) -> Option<&T> {
        self.before.as_ref().filter(|_| self.after.is_none())
    }
}

pub fn forecast(
    snapshot: &Snapshot<'_>,
    changed: &ChangedObjects,
) -> Result<(Forecast, Vec<Finding<Warning>>), Problem> {
    let mut left_out = Vec::new();
    snapshot.access.check(Kind::Nodes, None)?;
    changed.namespaces().try_for_each(|namespace| snapshot.access.check(Kind::Pods, Some(namespace)))?;
    snapshot.access.optional(Kind::Pods, None, &mut left_out)?;
    snapshot.access.optional(Kind::Namespaces, None, &mut left_out)?;
    for workload in changed.workloads.iter().filter_map(|change| change.before.as_ref()) {
        let namespace = Some(workload.meta.namespace.as_str());
        match workload.kind.revisions() {
            // Only they lead to a Deployment's pods.
            Kind::ReplicaSets => snapshot.access.check(Kind::ReplicaSets, namespace)?,
            kind => _ = snapshot.access.optional(kind, namespace, &mut left_out)?,
        }
    }
    if !changed.nodes.is_empty() {
        snapshot.access.optional(Kind::DaemonSets, None, &mut left_out)?;
    }

    left_out.dedup();

    let mut simulation = Simulation::new(snapshot.index, changed);
    let before_departures = simulation.cluster.clone();
    simulation.evict_at_once();
    simulation.delete();
    simulation.sync_replicas();
    simulation.sync_daemon_sets();
    simulation.evict_later();
    simulation.schedule(&before_departures);
    let eligible = simulation.eligible();
    simulation.add_cautions();
    simulation.warnings.extend(left_out.into_iter().map(|kind| Warning::PartialForecast { kind }.into()));
    Ok((Forecast::new(simulation.effects, eligible), simulation.warnings))
}

struct Simulation<'a> {
    index: &'a Index,
    changed: &'a ChangedObjects,
    cluster: SimulatedCluster<'a>,
    /// The UIDs of the pods whose fate is settled.
    settled: HashSet<&'a str>,
    arrivals: Vec<Vec<Arrival<'a>>>,
    /// The pods that free their room after some seconds.
    later: BTreeMap<i64, Vec<&'a Pod>>,
    effects: Vec<PodEffect>,
    warnings: Vec<Finding<Warning>>,
}

impl<'a> Simulation<'a> {
    fn new(index: &'a Index, changed: &'a ChangedObjects) -> Self {
        let mut cluster = SimulatedCluster::new(index);
        for change in &changed.nodes {
            change.either().inspect(|node| cluster.set_node(&node.meta.name, change.after.as_ref()));
        }
        let (settled, arrivals, later, effects, warnings) = Default::default();
        Self { index, changed, cluster, settled, arrivals, later, effects, warnings }
    }

    fn delete(&mut self) {
        let workloads = self.changed.workloads.iter().filter_map(BeforeAfter::deleted);
        let of_workloads = workloads.flat_map(|workload| self.index.pods_of(&workload.meta));
        let pods = self.changed.pods.iter().filter_map(BeforeAfter::deleted);
        let pods = pods.filter_map(|pod| self.index.pods.get(&pod.meta.namespace, &pod.meta.name));
        for pod in of_workloads.chain(pods).collect::<Vec<_>>() {
            self.end(pod, Effect::Remove, vec![Reason::Deleted]);
        }
    }

    /// The scheduler picks among these, so no node is named for a new pod.
    fn eligible(&mut self) -> Vec<(String, Eligibility)> {
        let workloads = self.changed.workloads.iter().filter_map(|change| change.after.as_ref());
        let workloads = workloads.filter(|workload| workload.kind != WorkloadKind::DaemonSet);
        let pods =
            self.changed.pods.iter().filter(|change| change.before.is_none()).filter_map(BeforeAfter::either);
        let all = workloads.map(|workload| (workload.kind, &workload.meta, &workload.template.placement));
        let all = all.chain(pods.map(|pod| (WorkloadKind::Pod, &pod.meta, pod.placement())));
        all.map(|(kind, meta, placement)| {
            let object = kind.id(&Name::of(meta)).to_string();
            let eligibility = Eligibility::of(placement, self.cluster.clone(), self.index.pods_of(meta));
            if eligibility.fitting == 0 {
                self.warn(object.clone(), Warning::NoMatchingNode);
            }
            (object, eligibility)
        })
        .collect()
    }

    /// A pod goes, and frees its room.
    fn end(&mut self, pod: &'a Pod, effect: Effect, reasons: Vec<Reason>) {
        self.cluster.remove(pod);
        self.note(pod, effect, reasons);
    }

    fn note(&mut self, pod: &'a Pod, effect: Effect, reasons: Vec<Reason>) {
        if !pod.meta.deleting && self.settled.insert(&pod.meta.uid) {
            self.effects.push(PodEffect::on(pod, self.index, effect, reasons));
        }
    }

    fn is_staying(&self, pod: &Pod) -> bool {
        pod.is_alive() && !self.settled.contains(pod.meta.uid.as_str())
    }

    fn warn(&mut self, object: String, what: Warning) {
        let warning = Finding { object: Some(object), ..what.into() };
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
