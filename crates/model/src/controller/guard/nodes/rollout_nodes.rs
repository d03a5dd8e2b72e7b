//! The nodes of a guarded DaemonSet, each with the state of its pod.

use crate::{
    cache::{DaemonPods, Index, NodeSummary},
    object::{
        Node, Pod, Revision, Workload,
        guard::{Policy, State, Webhook},
    },
    scheduling::Admissions,
};

/// How long a pod may be unready, or fail to start, before it counts as failing.
pub const GRACE_SECONDS: i64 = 60;

/// After a node has joined or come back, its pods may need this long to be steady.
pub const SETTLING_SECONDS: i64 = 300;

pub struct RolloutNodes<'a> {
    pub index: &'a Index,
    /// Where the other pods of the nodes are looked up. It is `index`, except while a decision is confirmed.
    pub surroundings: &'a Index,
    pub policy: &'a Policy,
    pub daemon_set: &'a Workload,
    /// The revision with the DaemonSet's template.
    pub current: &'a Revision,
    pub now: i64,
    /// The console did not see the pods or the nodes until this time.
    pub blind_until: i64,
    pub webhook: Webhook,
    /// Names an object that the good revision's pods need, and that has gone.
    pub good_lacks: Option<&'a str>,
    /// The ready nodes that should have a pod, in name order. A pod that is deleted elsewhere would not come back.
    pub all: Vec<RolloutNode<'a>>,
    /// The DaemonSet's pod on each node, whether or not the node is in `all`.
    pub pods: DaemonPods<'a>,
    is_every_node_cordoned: bool,
}

#[derive(Clone, Copy)]
pub struct RolloutNode<'a> {
    pub node: &'a Node,
    pod: PodState<'a>,
    presence: Presence,
}

/// Whether a node is there to stay, and since when.
#[derive(Clone, Copy)]
enum Presence {
    /// The node is not ready, or is expected to stop.
    Going,
    /// It has been up since this time.
    UpSince(i64),
}

#[derive(Clone, Copy)]
enum PodState<'a> {
    /// The node has no pod, or only one that has finished.
    Missing,
    Terminating,
    Old(&'a Pod, Health),
    Updated(&'a Pod, Health),
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Available,
    /// The pod is not available yet, and nothing shows that it will not be.
    Starting,
    Failing,
}

impl<'a> RolloutNodes<'a> {
    pub fn of(
        index: &'a Index,
        daemon_set: &'a Workload,
        current: &'a Revision,
        policy: &'a Policy,
        now: i64,
    ) -> Self {
        let pods = DaemonPods::of(index, daemon_set);
        let state_of = |node: &NodeSummary| match pods.on(node) {
            Some(pod) if pod.meta.deleting => PodState::Terminating,
            Some(pod) if pod.is_alive() => {
                let health = Health::of(pod, daemon_set, now);
                if daemon_set.is_current(pod, Some(current)) {
                    PodState::Updated(pod, health)
                } else {
                    PodState::Old(pod, health)
                }
            }
            _ => PodState::Missing,
        };
        let mut admissions = Admissions::new(&daemon_set.template.placement);
        let should_run = |node: &&NodeSummary| node.node().ready && admissions.of(node).should_run();
        let wanted = Vec::from_iter(index.node_summaries().filter(should_run));
        let is_every_node_cordoned = wanted.iter().all(|node| node.node().cordoned);
        let with_pod = |node: &'a NodeSummary| RolloutNode {
            node: node.node(),
            pod: state_of(node),
            presence: Presence::of(node.node(), policy, is_every_node_cordoned),
        };
        let all = wanted.into_iter().map(with_pod).collect();
        Self {
            index,
            surroundings: index,
            policy,
            daemon_set,
            current,
            now,
            blind_until: 0,
            webhook: Webhook::Unknown,
            good_lacks: None,
            all,
            pods,
            is_every_node_cordoned,
        }
    }

    /// From when trouble on this node is evidence. It is `None` for a node that was unhealthy at the start, that is
    /// not ready or about to stop, or that has only just joined or come back.
    pub fn judged_from(&self, node: &Node, state: &State) -> Option<i64> {
        self.judged_with(Presence::of(node, self.policy, self.is_every_node_cordoned), &node.meta.name, state)
    }

    fn judged_with(&self, presence: Presence, name: &str, state: &State) -> Option<i64> {
        let Presence::UpSince(since) = presence else { return None };
        if state.exempt.contains(name) {
            None
        } else if since <= state.started {
            Some(state.started)
        } else {
            Some(since + SETTLING_SECONDS).filter(|settled| *settled <= self.now)
        }
    }

    /// The same as [`Self::judged_from`], and quicker.
    pub fn judged_since(&self, node: &RolloutNode<'_>, state: &State) -> Option<i64> {
        self.judged_with(node.presence, node.name(), state)
    }

    pub fn is_judged(&self, node: &RolloutNode<'_>, state: &State) -> bool {
        self.judged_since(node, state).is_some()
    }

    /// The nodes that have joined or come back, and are going to be judged.
    pub fn settling(&self, state: &State) -> impl Iterator<Item = &RolloutNode<'a>> {
        let up = self.all.iter().filter(|node| matches!(node.presence, Presence::UpSince(_)));
        up.filter(|node| !self.is_judged(node, state) && !state.exempt.contains(node.name()))
    }

    pub fn has_gated_pods(&self) -> bool {
        self.all.iter().any(RolloutNode::is_gated)
    }

    pub fn named(&self, name: &str) -> Option<&RolloutNode<'a>> {
        self.all.get(self.all.binary_search_by_key(&name, |node| node.name()).ok()?)
    }

    /// The nodes whose pods the state names for deletion, and are still there.
    pub fn marked(&self, state: &State) -> impl Iterator<Item = &RolloutNode<'a>> {
        state.down.keys().filter_map(|name| self.named(name)).filter(|node| node.awaits_deletion(state))
    }

    pub fn revision(&self, hash: &str) -> Option<&'a Revision> {
        self.index.revisions_of(&self.daemon_set.meta).find(|revision| revision.hash == hash)
    }

    /// The nodes that the waves take, and whose pods can fail the rollout. The others are updated after the waves:
    /// those that are not judged, and those whose pod has since failed on the good revision.
    pub fn in_waves(&self, state: &State) -> impl Iterator<Item = &RolloutNode<'a>> {
        self.all.iter().filter(move |node| self.is_in_waves(node, state))
    }

    pub fn is_in_waves(&self, node: &RolloutNode<'_>, state: &State) -> bool {
        let fails_on_good_revision = node.is_old() && node.is_failing() && node.runs(state.good.as_ref());
        self.is_judged(node, state) && !fails_on_good_revision
    }
}

impl<'a> RolloutNode<'a> {
    pub fn name(&self) -> &'a String {
        &self.node.meta.name
    }

    /// Whether the node joined or came back so lately that its pods may not be steady yet.
    pub fn is_new(&self, now: i64) -> bool {
        matches!(self.presence, Presence::UpSince(since) if since + SETTLING_SECONDS > now)
    }

    /// The node's pod, unless that has finished or is terminating.
    pub fn pod(&self) -> Option<&'a Pod> {
        match self.pod {
            PodState::Old(pod, _) | PodState::Updated(pod, _) => Some(pod),
            PodState::Missing | PodState::Terminating => None,
        }
    }

    pub fn runs(&self, revision_hash: Option<&String>) -> bool {
        self.pod().is_some_and(|pod| !pod.gated && pod.revision_hash.as_ref() == revision_hash)
    }

    /// A gated pod counts as an old one, which never fails.
    pub fn is_gated(&self) -> bool {
        self.pod().is_some_and(|pod| pod.gated)
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.pod, PodState::Missing)
    }

    pub fn is_terminating(&self) -> bool {
        matches!(self.pod, PodState::Terminating)
    }

    pub fn is_old(&self) -> bool {
        matches!(self.pod, PodState::Old(..))
    }

    pub fn is_available(&self) -> bool {
        self.health() == Some(Health::Available)
    }

    pub fn is_failing(&self) -> bool {
        self.health() == Some(Health::Failing)
    }

    /// Whether the state names the node's pod for deletion, and that pod is still there.
    pub fn awaits_deletion(&self, state: &State) -> bool {
        self.pod().is_some_and(|pod| state.is_to_delete(self.name(), &pod.meta.uid))
    }

    fn health(&self) -> Option<Health> {
        match self.pod {
            PodState::Old(_, health) | PodState::Updated(_, health) => Some(health),
            PodState::Missing | PodState::Terminating => None,
        }
    }
}

impl Presence {
    /// A cordon is a sign that the node may stop, unless the node was named as a canary or there is no other.
    fn of(node: &Node, policy: &Policy, is_every_node_cordoned: bool) -> Self {
        let is_named = || policy.canary_of_wave(0).is_some_and(|canary| canary.selects(node));
        if !node.ready || node.is_retiring() || node.cordoned && !is_every_node_cordoned && !is_named() {
            return Self::Going;
        }
        let last_outage = node.outage.map(|outage| outage.at);
        Self::UpSince(node.ready_since().max(last_outage).unwrap_or(0).max(node.meta.created))
    }
}

impl Health {
    fn of(pod: &Pod, daemon_set: &Workload, now: i64) -> Self {
        let unready_since = pod.ready_since.max(pod.meta.created);
        if daemon_set.is_available(pod, now) {
            Self::Available
        } else if !pod.ready && !pod.gated && (pod.failing || now - unready_since > GRACE_SECONDS) {
            Self::Failing
        } else {
            Self::Starting
        }
    }
}
