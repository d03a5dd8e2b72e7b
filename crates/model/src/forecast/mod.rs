//! What a change will do to pods: which start, stay pending, are replaced, removed or evicted.
//!
//! It plays the cluster's controllers in turn on a [`World`]: taint eviction, the workload controllers, and then
//! the scheduler.

mod arrivals;
mod cautions;
mod daemons;
mod evictions;
mod report;

use std::collections::HashSet;

use self::arrivals::Arrival;
pub use self::report::{Effect, Forecast, Group, PodEffect};
use crate::{
    access::Kind,
    index::Index,
    placement::{Reason, World},
    problem::{Finding, Problem, Warning},
    record::{Node, Pod, Strategy, Workload},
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
}

impl Shifts {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.workloads.is_empty() && self.pods.is_empty()
    }

    /// Those of its workloads and pods. The pods there must be seen.
    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        let workloads = self.workloads.iter().filter_map(Shift::either).map(|workload| &workload.meta);
        let pods = self.pods.iter().filter_map(Shift::either).map(|pod| &pod.meta);
        workloads.chain(pods).map(|meta| meta.namespace.as_str())
    }
}

impl<T> Shift<T> {
    fn either(&self) -> Option<&T> {
        self.after.as_ref().or(self.before.as_ref())
    }
}

pub fn forecast(scene: &Scene<'_>, shifts: &Shifts) -> Result<(Forecast, Vec<Finding<Warning>>), Problem> {
    let mut left_out = Vec::new();
    scene.access.check(Kind::Nodes, None)?;
    shifts.namespaces().try_for_each(|namespace| scene.access.check(Kind::Pods, Some(namespace)))?;
    scene.access.optional(Kind::Pods, None, &mut left_out)?;
    if !shifts.nodes.is_empty() {
        scene.access.optional(Kind::DaemonSets, None, &mut left_out)?;
    }

    let mut play = Play::new(scene.index, shifts);
    let before_departures = play.world.clone();
    play.evict_at_once();
    play.replace_others();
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
    effects: Vec<PodEffect>,
    warnings: Vec<Finding<Warning>>,
}

impl<'a> Play<'a> {
    fn new(index: &'a Index, shifts: &'a Shifts) -> Self {
        let mut world = World::new(index);
        for shift in &shifts.nodes {
            shift.either().inspect(|node| world.set_node(&node.meta.name, shift.after.as_ref()));
        }
        let (settled, arrivals, effects, warnings) = Default::default();
        Self { index, shifts, world, settled, arrivals, effects, warnings }
    }

    /// Deleted workloads and pods, and the rollouts of Deployments and StatefulSets.
    fn replace_others(&mut self) {
        for Shift { before, after } in &self.shifts.workloads {
            let Some(before) = before else { continue };
            for pod in self.index.pods_of(&before.meta) {
                match after {
                    None => self.end(pod, Effect::Remove, vec![Reason::Deleted]),
                    Some(after) if is_replaced(pod, before, after) => {
                        self.end(pod, Effect::Replace, vec![Reason::NewTemplate])
                    }
                    Some(_) => {}
                }
            }
        }
        let deleted = self.shifts.pods.iter().filter(|shift| shift.after.is_none()).filter_map(Shift::either);
        for pod in deleted.filter_map(|pod| self.index.pods.get(&pod.meta.namespace, &pod.meta.name)) {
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

fn is_replaced(pod: &Pod, before: &Workload, after: &Workload) -> bool {
    let ordinal = || pod.meta.name.rsplit('-').next()?.parse::<u32>().ok();
    let is_reached = match after.strategy {
        Strategy::RollingUpdate { .. } | Strategy::Recreate => true,
        Strategy::Ordered { partition } => ordinal().is_none_or(|ordinal| ordinal >= partition),
        Strategy::OnDelete | Strategy::Paused => false,
    };
    after.kind != WorkloadKind::DaemonSet && before.digest != after.digest && pod.is_alive() && is_reached
}
