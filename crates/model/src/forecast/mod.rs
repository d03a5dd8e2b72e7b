//! What a change will do to pods: which start, stay pending, are replaced, removed or evicted.
//!
//! It plays the cluster's controllers in turn on a [`World`]: taint eviction, the workload controllers, and then
//! the scheduler.

mod arrivals;
mod cautions;
mod daemons;
mod evictions;
mod replicas;
mod report;

use std::collections::BTreeMap;

use foldhash::HashSet;

use self::arrivals::Arrival;
pub use self::report::{Effect, Forecast, Group, PodEffect};
use crate::{
    access::Kind,
    config::Config,
    index::Index,
    placement::{Reason, World},
    problem::{Finding, Problem, Warning},
    record::{Node, Pod, Workload},
    view::{Name, Scene, reach::Eligibility},
    workload::WorkloadKind,
};

/// One object before and after a change. `None` where it does not exist.
pub struct Shift<T> {
    pub before: Option<T>,
    pub after: Option<T>,
}

#[derive(Default)]
pub struct Shifts {
    pub nodes: Vec<Shift<Node>>,
    pub workloads: Vec<Shift<Workload>>,
    pub pods: Vec<Shift<Pod>>,
    pub configs: Vec<Shift<Config>>,
}

impl Shifts {
    pub fn bear_on_pods(&self) -> bool {
        !(self.nodes.is_empty() && self.workloads.is_empty() && self.pods.is_empty())
    }

    /// Those of its objects. The pods there must be seen.
    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        let workloads = self.workloads.iter().filter_map(Shift::either).map(|workload| &workload.meta);
        let pods = self.pods.iter().filter_map(Shift::either).map(|pod| &pod.meta);
        let configs = self.configs.iter().filter_map(Shift::either).map(|config| &config.meta);
        workloads.chain(pods).chain(configs).map(|meta| meta.namespace.as_str())
    }
}

impl<T> Shift<T> {
    fn either(&self) -> Option<&T> {
        self.after.as_ref().or(self.before.as_ref())
    }

    fn deleted(&self) -> Option<&T> {
        self.before.as_ref().filter(|_| self.after.is_none())
    }
}

pub fn forecast(scene: &Scene<'_>, shifts: &Shifts) -> Result<(Forecast, Vec<Finding<Warning>>), Problem> {
    let mut left_out = Vec::new();
    scene.access.check(Kind::Nodes, None)?;
    shifts.namespaces().try_for_each(|namespace| scene.access.check(Kind::Pods, Some(namespace)))?;
    scene.access.optional(Kind::Pods, None, &mut left_out)?;
    scene.access.optional(Kind::Namespaces, None, &mut left_out)?;
    for workload in shifts.workloads.iter().filter_map(|shift| shift.before.as_ref()) {
        let namespace = Some(workload.meta.namespace.as_str());
        match workload.kind.revisions() {
            // Only they lead to a Deployment's pods.
            Kind::ReplicaSets => scene.access.check(Kind::ReplicaSets, namespace)?,
            kind => _ = scene.access.optional(kind, namespace, &mut left_out)?,
        }
    }
    if !shifts.nodes.is_empty() {
        scene.access.optional(Kind::DaemonSets, None, &mut left_out)?;
    }

    left_out.dedup();

    let mut play = Play::new(scene.index, shifts);
    let before_departures = play.world.clone();
    play.evict_at_once();
    play.delete();
    play.sync_replicas();
    play.sync_daemon_sets();
    play.evict_later();
    play.schedule(&before_departures);
    let eligible = play.eligible();
    play.add_cautions();
    play.warnings.extend(left_out.into_iter().map(|kind| Warning::PartialForecast { kind }.into()));
    Ok((Forecast::new(play.effects, eligible), play.warnings))
}

struct Play<'a> {
    index: &'a Index,
    shifts: &'a Shifts,
    world: World<'a>,
    /// The UIDs of the pods whose fate is settled.
    settled: HashSet<&'a str>,
    arrivals: Vec<Vec<Arrival<'a>>>,
    /// The pods that free their room after some seconds.
    later: BTreeMap<i64, Vec<&'a Pod>>,
    effects: Vec<PodEffect>,
    warnings: Vec<Finding<Warning>>,
}

impl<'a> Play<'a> {
    fn new(index: &'a Index, shifts: &'a Shifts) -> Self {
        let mut world = World::new(index);
        for shift in &shifts.nodes {
            shift.either().inspect(|node| world.set_node(&node.meta.name, shift.after.as_ref()));
        }
        let (settled, arrivals, later, effects, warnings) = Default::default();
        Self { index, shifts, world, settled, arrivals, later, effects, warnings }
    }

    fn delete(&mut self) {
        let workloads = self.shifts.workloads.iter().filter_map(Shift::deleted);
        let of_workloads = workloads.flat_map(|workload| self.index.pods_of(&workload.meta));
        let pods = self.shifts.pods.iter().filter_map(Shift::deleted);
        let pods = pods.filter_map(|pod| self.index.pods.get(&pod.meta.namespace, &pod.meta.name));
        for pod in of_workloads.chain(pods).collect::<Vec<_>>() {
            self.end(pod, Effect::Remove, vec![Reason::Deleted]);
        }
    }

    /// The scheduler picks among these, so no node is named for a new pod.
    fn eligible(&mut self) -> Vec<(String, Eligibility)> {
        let workloads = self.shifts.workloads.iter().filter_map(|shift| shift.after.as_ref());
        let workloads = workloads.filter(|workload| workload.kind != WorkloadKind::DaemonSet);
        let pods = self.shifts.pods.iter().filter(|shift| shift.before.is_none()).filter_map(Shift::either);
        let all = workloads.map(|workload| (workload.kind, &workload.meta, &workload.template.placement));
        let all = all.chain(pods.map(|pod| (WorkloadKind::Pod, &pod.meta, pod.placement())));
        all.map(|(kind, meta, placement)| {
            let object = kind.id(&Name::of(meta)).to_string();
            let eligibility = Eligibility::of(placement, self.world.clone(), self.index.pods_of(meta));
            if eligibility.fitting == 0 {
                self.warn(object.clone(), Warning::NoMatchingNode);
            }
            (object, eligibility)
        })
        .collect()
    }

    /// A pod goes, and frees its room.
    fn end(&mut self, pod: &'a Pod, effect: Effect, reasons: Vec<Reason>) {
        self.world.remove(pod);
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
