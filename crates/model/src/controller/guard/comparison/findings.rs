//! What a comparison shows: harm that fails the revision, a doubt, or nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Comparison, SPREAD_SECONDS, new_problem,
    pods::{NewTrouble, WorkloadKey, is_neighbour},
    sides::{ComparedNode, deleted_without_sign},
    split::{Hit, Split},
};
use crate::object::{
    Condition, Pod,
    guard::{Concern, Doubt, Evidence, Fault},
};

/// With more updated nodes than this, some trouble is to be expected among them, and only rates are compared.
const SMALL_WAVE: usize = 15;
/// In a large wave, the trouble of one workload raises a doubt if it would be this unlikely by chance.
const WORTH_A_CANARY: f64 = 0.02;
const MANY_WORKLOADS: usize = 3;

pub enum Finding<'a> {
    /// The text names the node that raised the doubt, or is empty.
    Doubt(Concern, &'a str),
    /// An updated node has trouble that is too recent to judge.
    TooEarly,
    Nothing,
}

/// How a restart or a loss of readiness of one updated pod is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    EachPod,
    /// Such things are to be expected, so the comparison judges their rate. Only a pod that stays down fails by itself.
    ByRate,
}

/// Who a pod belongs to: its namespace, or within the DaemonSet's own namespace, its workload.
type Tenant<'a> = WorkloadKey<'a>;

impl<'a> Comparison<'a> {
    pub fn strictness(&self) -> Strictness {
        if self.is_small() && !self.agents.is_everywhere_alike() {
            Strictness::EachPod
        } else {
            Strictness::ByRate
        }
    }

    /// The harm that fails the revision, if there is any.
    pub fn harm(&self) -> Option<Evidence> {
        let lost = Some(&self.lost).filter(|lost| lost.on_updated.len() > 1);
        let harm = [
            (Fault::OtherPods, self.clear_harm(&self.broken_nodes())),
            (Fault::OtherPods, self.harm_to_several_tenants()),
            (Fault::NodeCondition, self.clear_harm(&self.conditions)),
            (Fault::LostNode, lost.and_then(|lost| self.clear_harm(lost))),
            (Fault::AgentTrouble, self.agent_trouble()),
        ];
        let found = harm.into_iter().find_map(|(fault, node)| Some((fault, node?)));
        let (fault, node) = found.or_else(|| self.harm_on_second_canary(self.state.doubt.as_ref()?))?;
        Some(self.evidence(fault, node))
    }

    /// What speaks against going on, where there is no [`Self::harm`].
    pub fn finding(&self) -> Finding<'a> {
        if self.is_broken_everywhere() {
            return Finding::Doubt(Concern::Everywhere, "");
        }
        let settled = self.state.window().settled;
        let doubt_of = |split: &Split<'a>| {
            split.first_after(settled).filter(|_| self.is_small() && split.stands_out()).map(|hit| hit.node)
        };
        let deleted = deleted_without_sign(self.nodes, self.state).into_iter().find(|hit| hit.at > settled);
        let deleted =
            deleted.filter(|_| self.is_small() && self.sides.updated().nodes < self.sides.total.nodes);
        // Past the canary, a pod that has recovered by itself is not worth another one.
        let lasting = self.split_of_pods(|trouble| self.state.wave == 0 || trouble.of.is_down);
        // Pods break one after another, and soon there may be enough of them to decide without another canary.
        let is_spreading =
            |hit: &&Hit<'a>| hit.at > self.nodes.now - 3 * SPREAD_SECONDS && self.is_too_early_for(hit.node);
        if self.is_small() && lasting.first_after(settled).filter(is_spreading).is_some() {
            return Finding::TooEarly;
        }
        let doubts = [
            (Concern::LostNode, doubt_of(&self.lost).or(deleted.map(|hit| hit.node))),
            (Concern::NodeCondition, doubt_of(&self.conditions)),
            (Concern::OtherPods, doubt_of(&lasting).or_else(|| self.harm_to_one_workload(settled))),
            (Concern::OtherPods, self.canary_still_broken()),
        ];
        if let Some((concern, node)) = doubts.into_iter().find_map(|(concern, node)| Some((concern, node?))) {
            Finding::Doubt(concern, node)
        } else if self.is_small()
            && (self.conditions.has_recent_hit || self.split_of_pods(|_| true).has_recent_hit)
        {
            Finding::TooEarly
        } else {
            Finding::Nothing
        }
    }

    /// Whether the node has trouble that is too recent to judge.
    pub fn is_too_early_for(&self, node: &str) -> bool {
        let is_recent = |at: i64| at > self.nodes.now - SPREAD_SECONDS;
        let problem = self.sides.get(node).and_then(|node| new_problem(node.node, self.state.window().from));
        self.other_pods.suspects_on(node).any(|trouble| is_recent(trouble.hit.at))
            || problem.and_then(|condition| condition.since).is_some_and(is_recent)
    }

    /// The owners of the pods that raised a doubt on this node, by their UIDs.
    pub fn suspect_owners(&self, node: &str) -> BTreeSet<String> {
        self.other_pods.suspects_on(node).filter_map(|trouble| trouble.of.pod.meta.parent.clone()).collect()
    }

    fn is_small(&self) -> bool {
        self.sides.updated().nodes <= SMALL_WAVE
    }

    /// Harm is clear if it is on half of a small wave and stands out, or if it is beyond chance. Returns its first node.
    fn clear_harm(&self, split: &Split<'a>) -> Option<&'a str> {
        let is_widespread = self.is_small() && split.on_updated.len() * 2 >= self.sides.updated().nodes;
        let is_clear = is_widespread && split.stands_out() || split.is_beyond_chance();
        split.on_updated.first().filter(|_| is_clear).map(|hit| hit.node)
    }

    fn agent_trouble(&self) -> Option<&'a str> {
        // After the last wave there are no old pods to compare with.
        let is_widespread = self.agents.all_on_updated * 2 >= self.sides.updated().nodes
            && !self.agents.is_everywhere_alike();
        let has_failed = !self.is_small() && is_widespread || self.agents.is_beyond_chance();
        has_failed.then(|| self.agents.on_updated.first().map_or("", |hit| hit.node))
    }

    /// The nodes on which half of the pods have broken, of more than one tenant.
    fn broken_nodes(&self) -> Split<'a> {
        let hits = self.other_pods.by_node.iter().filter_map(|(node, all)| {
            let is_due = |trouble: &NewTrouble<'a>| trouble.hit.at <= self.nodes.now - SPREAD_SECONDS;
            let counted = || {
                all.iter().filter(|trouble| trouble.is_suspect && is_due(trouble) || !trouble.hit.is_updated)
            };
            let first = counted().min_by_key(|trouble| trouble.hit.at)?;
            let has_several_tenants = counted().any(|trouble| self.tenant(trouble) != self.tenant(first));
            (has_several_tenants && self.other_pods.is_half(counted().count(), node, self.nodes))
                .then_some(first.hit)
        });
        Split::by_nodes(hits.collect(), &self.sides, self.nodes.now - SPREAD_SECONDS)
    }

    /// Slighter harm shows in how many nodes have any. It must still show without the tenant that has the most.
    fn harm_to_several_tenants(&self) -> Option<&'a str> {
        let mut counts: BTreeMap<Tenant<'a>, usize> = BTreeMap::new();
        for trouble in self.other_pods.all().filter(|trouble| trouble.is_suspect) {
            *counts.entry(self.tenant(trouble)).or_default() += 1;
        }
        let (worst, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
        let split = self.split_of_pods(|trouble| !trouble.is_suspect || self.tenant(trouble) != worst);
        // One node can have trouble of its own, however large the fleet is.
        let is_clear = split.on_updated.len() > 1 && split.is_beyond_chance();
        split.on_updated.first().filter(|_| is_clear).map(|hit| hit.node)
    }

    /// A canary whose pods or conditions the last attempt has left broken cannot show the same harm again.
    fn canary_still_broken(&self) -> Option<&'a str> {
        let (state, window) = (self.state, self.state.window());
        let follows_failure =
            window.last_failure + 1 == window.from && window.settled == 0 && state.wave == 0;
        let has_had_time =
            state.phase.is_between_waves() && self.nodes.now >= state.since + self.nodes.policy.soak;
        if !(follows_failure && has_had_time && self.nodes.policy.compares_neighbours()) {
            return None;
        }
        let is_down = |pod: &Pod| {
            !pod.ready
                && pod.is_alive()
                && pod.ready_since < window.from
                && is_neighbour(pod, self.nodes.daemon_set)
        };
        let is_broken = |node: &&ComparedNode<'a>| {
            self.nodes.surroundings.pods_on(node.name()).pods().any(is_down)
                || node.node.conditions.iter().any(Condition::is_bad)
        };
        self.sides
            .iter()
            .filter(|node| node.updated_at.is_some() && node.node.ready)
            .find(is_broken)
            .map(ComparedNode::name)
    }

    fn harm_to_one_workload(&self, settled: i64) -> Option<&'a str> {
        let mut by_workload: BTreeMap<WorkloadKey<'a>, Vec<Hit<'a>>> = BTreeMap::new();
        let counts = |trouble: &&NewTrouble<'a>| {
            trouble.hit.at > settled && (trouble.is_suspect || !trouble.hit.is_updated)
        };
        for trouble in self.other_pods.all().filter(counts) {
            by_workload.entry(trouble.workload).or_default().push(trouble.hit);
        }
        by_workload.into_values().filter(|hits| hits.len() > 2).find_map(|hits| {
            let split = Split::by_nodes(hits, &self.sides, self.nodes.now - SPREAD_SECONDS);
            split
                .on_updated
                .get(2)
                .filter(|_| split.stands_out() && split.chance() < WORTH_A_CANARY)
                .map(|hit| hit.node)
        })
    }

    /// Whether the canary that was to settle a doubt shows the same trouble.
    fn harm_on_second_canary(&self, doubt: &Doubt) -> Option<(Fault, &'a str)> {
        let canary = doubt.canary.as_deref()?;
        let find = |hits: &[Hit<'a>]| hits.iter().find(|hit| hit.node == canary).map(|hit| hit.node);
        match doubt.concern {
            Concern::LostNode => {
                // The canary may have been the last node to compare with.
                let lost = self
                    .sides
                    .get(canary)
                    .filter(|node| node.lost_at.is_some_and(|at| node.hit(at).is_updated));
                let lost = lost.filter(|_| !self.lost.is_everywhere_alike()).map(|node| node.name());
                Some((Fault::LostNode, lost.or_else(|| find(&deleted_without_sign(self.nodes, self.state)))?))
            }
            Concern::NodeCondition => Some((Fault::NodeCondition, find(&self.conditions.on_updated)?)),
            Concern::OtherPods => {
                let is_due = |at: i64| (doubt.since..=self.nodes.now - SPREAD_SECONDS).contains(&at);
                let again = self.other_pods.suspects_on(canary).find(|trouble| is_due(trouble.hit.at))?;
                self.have_same_trouble(&doubt.subject, canary).then_some((Fault::OtherPods, again.hit.node))
            }
            _ => None,
        }
    }

    /// Any two nodes may each have a pod in trouble. It is the same trouble if it is the same workload's, or if
    /// it is several workloads' or half of the pods on both.
    fn have_same_trouble(&self, first: &str, second: &str) -> bool {
        let [on_first, on_second] = [first, second].map(|node| self.other_pods.suspect_workloads_on(node));
        let is_half =
            |node| self.other_pods.is_half(self.other_pods.suspects_on(node).count(), node, self.nodes);
        !on_first.is_disjoint(&on_second)
            || on_first.len().min(on_second.len()) > 1
            || is_half(first) && is_half(second)
    }

    /// Whether most nodes are lost, or a tenth of the pods are down, of many workloads and on half of the nodes.
    fn is_broken_everywhere(&self) -> bool {
        let settled = self.state.window().settled;
        let lost = self.sides.iter().filter(|node| !node.node.ready && node.lost_at > Some(settled)).count();
        let down = || self.other_pods.all().filter(|trouble| trouble.of.is_down && trouble.hit.at > settled);
        let has_many = || {
            let nodes_with_pods = self.sides.iter().filter(|node| node.pods > 0).count();
            BTreeSet::from_iter(down().map(|trouble| trouble.workload)).len() >= MANY_WORKLOADS
                && BTreeSet::from_iter(down().map(|trouble| trouble.hit.node)).len() * 2 >= nodes_with_pods
        };
        lost * 2 > self.sides.total.nodes || down().count() * 10 >= self.sides.total.pods.max(1) && has_many()
    }

    /// Each node counts once on each side, since the pods of one node often break together.
    fn split_of_pods(&self, is_wanted: impl Fn(&NewTrouble<'a>) -> bool) -> Split<'a> {
        let mut hits = Vec::new();
        for all in self.other_pods.by_node.values() {
            let wanted = || all.iter().filter(|trouble| is_wanted(trouble));
            let settled = self.state.window().settled;
            // A hit that is not settled goes first, so that a node can raise a second doubt.
            let suspect = wanted()
                .filter(|trouble| trouble.is_suspect)
                .min_by_key(|trouble| (trouble.hit.at <= settled, trouble.hit.at));
            let other =
                wanted().filter(|trouble| !trouble.hit.is_updated).max_by_key(|trouble| trouble.hit.at);
            hits.extend([suspect, other].into_iter().flatten().map(|trouble| trouble.hit));
        }
        Split::by_pods(hits, &self.sides, self.nodes.now - SPREAD_SECONDS)
    }

    fn tenant(&self, trouble: &NewTrouble<'a>) -> Tenant<'a> {
        let (namespace, ..) = trouble.workload;
        if namespace == self.nodes.daemon_set.meta.namespace { trouble.workload } else { (namespace, "", "") }
    }

    fn evidence(&self, fault: Fault, node: &str) -> Evidence {
        let problem = self.sides.get(node).and_then(|node| new_problem(node.node, self.state.window().from));
        let condition = problem
            .filter(|_| fault == Fault::NodeCondition)
            .map(|condition| condition.name.chars().take(100).collect());
        let pod = self.nodes.pods.get(node).map(|pod| pod.meta.name.clone());
        Evidence {
            fault,
            node: node.into(),
            pod: pod.unwrap_or_default(),
            detail: condition.unwrap_or_default(),
        }
    }
}
