//! Gives each node its verdict for one DaemonSet. Every view that says why a node lacks a pod asks here.

use std::cell::OnceCell;

use super::explain::{Group, NodeExplanation, NodeVerdict, PortHolder};
use crate::{
    api::{Name, PodRefusal, RefusalCause},
    cache::{Index, NodeSummary},
    change::{Fix, make_room::may_make_room},
    object::{
        Node, Phase, Pod, Workload,
        accepted_gaps::{AcceptedGap, AcceptedGaps},
        placement::Placement,
        taint::Taint,
    },
    scheduling::{Admissions, NodeFilterCache, Reason, SimulatedCluster, Verdict},
};

const MAX_PORT_HOLDERS: usize = 3;

/// Explains nodes for one DaemonSet, and reuses the scheduler's filters from one node to the next.
pub(super) struct NodeExplainer<'a> {
    index: &'a Index,
    daemon_set: &'a Workload,
    cluster: SimulatedCluster<'a>,
    filters: NodeFilterCache<'a>,
    admissions: Admissions<'a>,
    refusal: OnceCell<Option<PodRefusal>>,
}

impl<'a> NodeExplainer<'a> {
    pub fn new(index: &'a Index, daemon_set: &'a Workload) -> Self {
        Self {
            index,
            daemon_set,
            cluster: SimulatedCluster::new(index),
            filters: NodeFilterCache::default(),
            admissions: Admissions::new(&daemon_set.template.placement),
            refusal: OnceCell::new(),
        }
    }

    pub fn explain(&mut self, node: &'a Node, pod: Option<&'a Pod>) -> NodeExplanation {
        self.explain_admitted(self.daemon_set.template.placement.admission(node), node, pod)
    }

    /// The same as [`Self::explain`], and quicker in a walk over all nodes.
    pub fn explain_summary(&mut self, node: &'a NodeSummary, pod: Option<&'a Pod>) -> NodeExplanation {
        let admission = self.admissions.of(node);
        self.explain_admitted(admission, node.node(), pod)
    }

    fn explain_admitted(
        &mut self,
        admission: Verdict,
        node: &'a Node,
        pod: Option<&'a Pod>,
    ) -> NodeExplanation {
        let template = &self.daemon_set.template.placement;
        let unready =
            || (NodeVerdict::Unready, Vec::from_iter((!node.ready).then_some(Reason::NodeNotReady)));
        let (verdict, reasons) = match (admission, pod.filter(|pod| pod.phase != Phase::Finished)) {
            (Verdict::MayStay(reasons), Some(pod)) if pod.bound && pod.is_alive() => {
                if pod.ready {
                    (NodeVerdict::Staying, reasons)
                } else {
                    unready()
                }
            }
            (Verdict::Excluded(reasons), Some(_)) => (NodeVerdict::Leaving, reasons),
            (Verdict::Excluded(reasons), _) if reasons.iter().any(Reason::is_selection) => {
                (NodeVerdict::NotSelected, reasons)
            }
            (Verdict::Excluded(reasons) | Verdict::MayStay(reasons), _) => (NodeVerdict::Tainted, reasons),
            (_, None) => match self.refusal() {
                Some(refusal) => (NodeVerdict::Missing, vec![Reason::Refused(refusal)]),
                None => (NodeVerdict::Missing, self.scheduling_failures(template, node)),
            },
            (_, Some(pod)) if pod.gated => (NodeVerdict::Pending, vec![Reason::WaitsForWave]),
            (_, Some(pod)) if !pod.bound => {
                (NodeVerdict::Pending, self.scheduling_failures(pod.placement(), node))
            }
            (_, Some(pod)) if pod.ready && pod.is_alive() => (NodeVerdict::Running, Vec::new()),
            (_, Some(_)) => unready(),
        };
        let accepted = (verdict == NodeVerdict::Tainted).then(|| self.acceptance_of(&reasons)).flatten();
        NodeExplanation { standing: verdict, reasons, accepted }
    }

    fn acceptance_of(&self, reasons: &[Reason]) -> Option<AcceptedGap> {
        self.daemon_set.accepted_gaps.of_taints(&Vec::from_iter(untolerated_taints(reasons)))
    }

    /// The first few pods on these nodes that have a host port which `placement` needs.
    fn port_holders(&self, placement: &Placement, nodes: &[&Node]) -> Vec<PortHolder> {
        let holder = |(pod, other): (&Pod, &Placement)| {
            let mut wanted = placement.demand.host_ports.iter();
            let port =
                wanted.find(|port| other.demand.host_ports.iter().any(|held| held.clashes_with(port)))?;
            Some(PortHolder { port: port.to_string(), pod: Name::of(&pod.meta), node: pod.node.clone() })
        };
        let neighbours = nodes.iter().flat_map(|node| self.index.pods_on(&node.meta.name).scheduled());
        neighbours.filter_map(holder).take(MAX_PORT_HOLDERS).collect()
    }

    /// `pod` is the DaemonSet's pod on the first of `nodes`.
    pub fn group(
        &self,
        explanation: NodeExplanation,
        nodes: &[&Node],
        pod: Option<&Pod>,
        limit: usize,
    ) -> Group {
        let least_free = |resource: &str| {
            nodes.iter().map(|node| self.cluster.free_resources(node)(resource)).min().unwrap_or_default()
        };
        let template = &self.daemon_set.template;
        let pending = pod.filter(|_| explanation.standing == NodeVerdict::Pending);
        let placement = pending.map_or(&template.placement, Pod::placement);
        let mut fixes = Vec::new();
        if pending.is_some() && may_make_room(self.index, &explanation.reasons, placement, nodes) {
            fixes.push(Fix::MakeRoom);
        }
        for fix in explanation
            .reasons
            .iter()
            .flat_map(|reason| Fix::all_for(reason, template, placement, nodes, least_free))
        {
            if !fixes.contains(&fix) {
                fixes.push(fix);
            }
        }
        let subject = pod.map_or(&self.daemon_set.meta, |pod| &pod.meta);
        let lacks_port = explanation.reasons.iter().any(|reason| matches!(reason, Reason::PortTaken { .. }));
        Group {
            count: nodes.len(),
            nodes: nodes
                .iter()
                .take(limit)
                .map(|node| (node.meta.name.clone(), node.meta.uid.clone()))
                .collect(),
            fixes,
            evidence: (explanation.standing <= NodeVerdict::Unready)
                .then(|| self.index.latest_warning(subject).cloned())
                .flatten(),
            port_holders: if lacks_port { self.port_holders(placement, nodes) } else { Vec::new() },
            acceptance_change: change_of_acceptance(&explanation),
            account: explanation,
        }
    }

    fn scheduling_failures(&mut self, placement: &'a Placement, node: &'a Node) -> Vec<Reason> {
        placement.reasons_for_pending(
            &self.daemon_set.template.placement,
            self.filters.verdict(placement, node, &self.cluster).1,
        )
    }

    /// Why the API server refused the controller's last pod. A pod that has been created since then outdates that.
    fn refusal(&self) -> Option<PodRefusal> {
        let meta = &self.daemon_set.meta;
        let read = || {
            let failures = self.index.events.children(meta).filter(|event| event.reason == "FailedCreate");
            let event = failures.max_by_key(|event| event.moment())?;
            let refusal = PodRefusal::of(&event.message);
            let is_outdated = refusal.cause != RefusalCause::Quota
                && self.index.pods.children(meta).any(|pod| pod.meta.created > event.last_seen);
            (!is_outdated).then_some(refusal)
        };
        self.refusal.get_or_init(read).clone()
    }
}

fn untolerated_taints(reasons: &[Reason]) -> impl Iterator<Item = Taint> {
    reasons.iter().filter_map(|reason| match reason {
        Reason::Taint { taint } => Some(Taint::parse(taint)),
        _ => None,
    })
}

/// The change that accepts a gap which taints cause, or that has an accepted one count again.
fn change_of_acceptance(explanation: &NodeExplanation) -> Option<Fix> {
    let gap = match explanation {
        NodeExplanation { accepted: Some(accepted), .. } => {
            return Some(Fix::CountGap { gap: accepted.gap.clone() });
        }
        NodeExplanation { standing: NodeVerdict::Tainted, reasons, .. } => {
            untolerated_taints(reasons).find_map(|taint| AcceptedGaps::name_for(&taint))?
        }
        _ => return None,
    };
    Some(Fix::AcceptGap { gap, reason: String::new() })
}
