//! The controller's decision about a node, and then the scheduler's.

use std::ptr;

use serde::{Deserialize, Serialize};

use super::{HostPort, Maker, PODS, Placement, World, neighbours::Neighbours};
use crate::{
    record::Node,
    taint::{AUTOMATIC, NO_EXECUTE, NO_SCHEDULE, Taint},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Fits,
    /// A DaemonSet makes a pod for the node, and the scheduler refuses it.
    Refused(Vec<Reason>),
    /// A pod that is there may stay, but none would start.
    MayStay(Vec<Reason>),
    /// No pod starts, and a DaemonSet deletes the one that is there.
    Excluded(Vec<Reason>),
}

/// Why a pod is not on a node, or why it comes or goes. It names no node of its own, so that nodes can share one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Reason {
    OtherNode {
        node: String,
    },
    Selector {
        key: String,
        value: String,
    },
    /// The first unmet requirement of each term.
    Affinity {
        rule: String,
    },
    VoidAffinity,
    Taint {
        taint: String,
    },
    Cordoned,

    NoRoom {
        resource: String,
        wanted: String,
    },
    TooManyPods,
    PortTaken {
        port: String,
    },
    NoNeighbour {
        topology: String,
    },
    ShunsNeighbour {
        topology: String,
    },
    ShunnedByNeighbour {
        topology: String,
    },

    Fits,
    FitsNow,
    FitsLater {
        seconds: i64,
    },
    NewTemplate,
    TolerationEnds {
        taint: String,
        seconds: i64,
    },
    Deleted,
    ScaledDown,
    NodeDeleted,
}

impl Verdict {
    /// Whether a DaemonSet counts the node as desired.
    pub fn should_run(&self) -> bool {
        matches!(self, Self::Fits | Self::Refused(_))
    }

    pub fn into_reasons(self) -> Vec<Reason> {
        match self {
            Self::Fits => Vec::new(),
            Self::Refused(reasons) | Self::MayStay(reasons) | Self::Excluded(reasons) => reasons,
        }
    }
}

impl Reason {
    /// Whether the pod does not ask for the node at all.
    pub fn is_selection(&self) -> bool {
        matches!(
            self,
            Self::OtherNode { .. } | Self::Selector { .. } | Self::Affinity { .. } | Self::VoidAffinity
        )
    }

    fn of_taint(taint: &Taint) -> Self {
        match taint.key.strip_prefix(AUTOMATIC) {
            Some("unschedulable") if taint.effect == NO_SCHEDULE => Self::Cordoned,
            _ => Self::Taint { taint: taint.to_string() },
        }
    }
}

impl Placement {
    /// By the node alone, whatever runs on it. Mirrors the controller's `NodeShouldRunDaemonPod`.
    pub fn admission(&self, node: &Node) -> Verdict {
        let mut reasons = self.selection.objections(node);
        let mut may_stay = reasons.is_empty();
        let heeds_no_schedule = self.maker == Maker::DaemonSet || !self.skips_scheduler();
        let bars =
            |taint: &&Taint| taint.effect == NO_EXECUTE || taint.effect == NO_SCHEDULE && heeds_no_schedule;
        for taint in node.taints.iter().filter(|taint| bars(taint) && !self.tolerates(taint)) {
            may_stay &= taint.effect == NO_SCHEDULE;
            reasons.push(Reason::of_taint(taint));
        }
        match may_stay {
            _ if reasons.is_empty() => Verdict::Fits,
            true => Verdict::MayStay(reasons),
            false => Verdict::Excluded(reasons),
        }
    }

    /// The kubelet still checks room and ports.
    fn skips_scheduler(&self) -> bool {
        !self.selection.node_name.is_empty()
    }
}

/// A judge for each placement, made when it is first needed.
#[derive(Default)]
pub(crate) struct Bench<'a>(Vec<Judge<'a>>);

impl<'a> Bench<'a> {
    /// Also gives the judge's seat, which is the same for equal placements.
    pub fn verdict(
        &mut self,
        placement: &'a Placement,
        node: &'a Node,
        world: &World<'a>,
    ) -> (usize, Verdict) {
        let is_for_it =
            |judge: &Judge<'_>| ptr::eq(judge.placement, placement) || judge.placement == placement;
        let seat = self.0.iter().position(is_for_it).unwrap_or_else(|| {
            self.0.push(Judge::new(placement, world));
            self.0.len() - 1
        });
        (seat, self.0[seat].verdict(node, world))
    }
}

/// Judges nodes for one pod. Making one looks at the templates of the cluster's pods.
pub struct Judge<'a> {
    placement: &'a Placement,
    neighbours: Neighbours<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(placement: &'a Placement, world: &World<'a>) -> Self {
        Self { placement, neighbours: Neighbours::of(placement, world) }
    }

    pub fn verdict(&self, node: &'a Node, world: &World<'a>) -> Verdict {
        let admission = self.placement.admission(node);
        if admission != Verdict::Fits {
            return admission;
        }
        let (demand, room) = (&self.placement.demand, world.room(node));
        let lacking = demand.requests.iter().filter(|(resource, wanted)| **wanted > room(resource));
        let mut reasons: Vec<_> = lacking
            .map(|(resource, wanted)| match resource.as_str() {
                PODS => Reason::TooManyPods,
                _ => Reason::NoRoom { resource: resource.clone(), wanted: wanted.written(resource) },
            })
            .collect();
        let is_taken = |port: &&HostPort| {
            world
                .tenants(node)
                .flat_map(|other| &other.demand.host_ports)
                .any(|other| other.clashes_with(port))
        };
        reasons.extend(
            demand
                .host_ports
                .iter()
                .filter(is_taken)
                .map(|port| Reason::PortTaken { port: port.to_string() }),
        );
        if !self.placement.skips_scheduler() {
            self.neighbours.objections(node, world, &mut reasons);
        }
        if reasons.is_empty() { Verdict::Fits } else { Verdict::Refused(reasons) }
    }

    /// Puts one of its pods on a node.
    pub(crate) fn place(&mut self, node: &'a Node, world: &mut World<'a>) {
        self.neighbours.note(self.placement, node, world);
        world.add(self.placement, node);
    }
}
