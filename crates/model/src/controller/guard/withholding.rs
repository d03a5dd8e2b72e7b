//! The guard's part in withholding a revision from the nodes whose wave has not come.
//!
//! The admission webhook gives a new pod on such a node the good template, or else a scheduling gate. So the guard only
//! records which nodes the revision has reached, and deletes pods. That is also how it removes a gate.

use foldhash::HashSet;

use super::{
    KINDS,
    nodes::{RolloutNode, RolloutNodes},
    phases::Rollout,
};
use crate::{
    api::Target,
    cache::{Index, Snapshot},
    object::{
        Node, Pod, Workload,
        guard::{MAX_DOWN, NodeSet, Phase, Rollback, Webhook},
        ownership::Applier,
    },
};

/// A pod is gated at once if an object that the good template needs has gone. The guard hears of that within this time.
const GATE_SECONDS: i64 = 10;

/// The key of the problem that names what a DaemonSet's good revision lacks.
pub fn good_template_key(uid: &str) -> String {
    format!("good-template/{uid}")
}

/// The gated pods that must not wait for a wave: all if there is no guard or no webhook, those that their node needs, and
/// those whose node has no wave any more. They are deleted whatever [`decide`](super::decide) says, since no limit is
/// about them.
pub fn pods_to_ungate(snapshot: &Snapshot<'_>, daemon_set: &Workload) -> Vec<Target> {
    let gated = Vec::from_iter(snapshot.index.gated_pods(&daemon_set.meta));
    if gated.is_empty() || snapshot.check_current(&KINDS, &daemon_set.meta.namespace).is_err() {
        return Vec::new();
    }
    // A rejected template is replaced first, and the state stops naming the reached nodes in the same write.
    let is_switched_off = snapshot.connection.webhook == Webhook::Off
        && daemon_set.observed_generation >= daemon_set.generation
        && daemon_set.guard_state().ok().flatten().is_none_or(|state| state.reached.is_none());
    // The DaemonSet controller leaves a pod alone on a node whose `NoSchedule` taint the template no longer tolerates.
    let is_dropped = |node: &Node| !daemon_set.template.placement.admission(node).should_run();
    let must_not_wait = |pod: &&Pod| {
        let node = snapshot.index.nodes.get("", &pod.node);
        node.is_some_and(|node| !node.can_do_without_pod() || is_dropped(node))
            || is_switched_off
            || !daemon_set.is_guarded()
    };
    gated.into_iter().filter(must_not_wait).map(Pod::target).collect()
}

/// The DaemonSets that have a guard, or something that one has left behind.
pub fn with_guard_work(index: &Index) -> impl Iterator<Item = &Workload> {
    let gated = index.unbound_daemons().filter(|pod| pod.gated);
    let with_gated_pods = HashSet::from_iter(gated.filter_map(|pod| pod.meta.parent.as_ref()));
    index.daemon_sets.iter().filter(move |daemon_set| {
        !daemon_set.marks.is_empty()
            || daemon_set.condition.is_some()
            || with_gated_pods.contains(&daemon_set.meta.uid)
    })
}

impl Rollout<'_> {
    /// For a revision that has just been taken up. A pod that the webhook should have kept from it does not count as reached.
    pub fn start_withholding(&mut self) {
        let RolloutNodes { daemon_set, current, webhook, .. } = *self.nodes;
        // What a rolling update did before the guard took over was meant. A pause is one way for it to take over.
        let has_slipped = |pod: &Pod| {
            matches!(webhook, Webhook::On { since } if since <= pod.meta.created)
                && daemon_set.guarded_since < Some(pod.meta.created)
                && !daemon_set.marks.is_paused()
                && current.was_guarded
                && daemon_set.created_from_current_template(pod)
        };
        self.state.slips = Default::default();
        self.state.reached = self.is_webhook_at_work().then(|| self.updated_nodes(|pod| !has_slipped(pod)));
    }

    /// Keeps the state in step with a webhook that is switched on or off, or keeps failing, in mid-rollout.
    pub fn follow_webhook(&mut self) {
        self.count_repeats();
        let is_lost = self.nodes.webhook == Webhook::Off || self.state.slips.is_webhook_failing();
        let was_switched_off = self.nodes.webhook == Webhook::Off && self.state.reached.is_some();
        let has_good = self.good_revision().is_some();
        if is_lost && self.state.keeps_template()
            || was_switched_off && self.state.phase.is_stopped() && has_good
        {
            self.roll_back();
        }

        let is_withheld = self.state.phase.is_in_waves() || self.state.is_rejected_in_place();
        if is_lost || !is_withheld {
            self.state.reached = None;
        } else if self.state.reached.is_none() && self.is_webhook_at_work() {
            let mut reached = self.updated_nodes(|_| true);
            self.state.down.keys().for_each(|node| reached.insert(node));
            self.state.reached = Some(reached);
        }
        self.state.good_lacks =
            self.nodes.good_lacks.filter(|_| self.state.reached.is_some()).map(Into::into);
    }

    /// A tool would put its template back, so that stays. But the controller would make no pod for a node that it drops.
    pub fn rollback_to_use(&self) -> Rollback {
        let RolloutNodes { daemon_set, webhook, .. } = *self.nodes;
        let good = self.good_revision().and_then(|good| good.placement.as_ref());
        let can_keep_template = webhook.is_on()
            && !self.state.slips.is_webhook_failing()
            && daemon_set.applier != Applier::Person
            && daemon_set.marks.is_permanent()
            && good.is_none_or(|good| daemon_set.template.placement.admits_all_nodes_of(good));
        if can_keep_template { Rollback::Pods } else { Rollback::Template }
    }

    /// Marks these nodes' pods within the limit, and lets the webhook give their nodes the revision.
    pub fn update_within_limit(&mut self, nodes: Vec<RolloutNode<'_>>) {
        for node in self.mark_within_limit(nodes) {
            self.state.reached.iter_mut().for_each(|reached| reached.insert(node.name()));
        }
    }

    /// Marks the pods that are to get the good template from the webhook. Returns whether any of them is still running.
    pub fn return_pods_to_good(&mut self) -> bool {
        if self.state.reached.is_none() || self.state.good_lacks.is_some() {
            return false;
        }
        let due = Vec::from_iter(self.nodes.all.iter().filter(|node| self.is_to_return(node)).copied());
        if self.state.phase != Phase::Restoring || !self.nodes.daemon_set.marks.is_paused() {
            let unmarked = due.iter().filter(|node| !node.awaits_deletion(&self.state)).copied().collect();
            for node in self.mark_within_limit(unmarked) {
                self.state.slips.replaced =
                    self.state.slips.replaced.saturating_add(self.has_slipped(&node).into());
                self.state.reached.iter_mut().for_each(|reached| reached.remove(node.name()));
            }
        }
        due.iter().any(|node| !node.is_gated())
    }

    fn has_slipped(&self, node: &RolloutNode<'_>) -> bool {
        !node.is_old() && !self.state.has_reached(node.name())
    }

    fn is_to_return(&self, node: &RolloutNode<'_>) -> bool {
        let Some(pod) = node.pod().filter(|_| !node.runs(self.state.good.as_ref())) else { return false };
        let is_reached = self.state.has_reached(node.name());
        let fits = self.good_revision().is_some_and(|good| good.fits(node.node));
        if pod.gated {
            fits && !is_reached && self.nodes.now - pod.meta.created > GATE_SECONDS
        } else if self.state.keeps_template() {
            // On a node that the revision has added, the next pod is gated.
            fits || is_reached
        } else {
            fits && self.has_slipped(node)
        }
    }

    /// Counts the pods that were deleted to get the good template and have come back without it, and marks them again.
    fn count_repeats(&mut self) {
        let deleted = self.state.down.iter().filter(|(_, down)| down.pod.is_some());
        let is_repeat = |node: &&RolloutNode<'_>| {
            !node.awaits_deletion(&self.state) && self.has_slipped(node) && self.is_to_return(node)
        };
        let repeats =
            Vec::from_iter(deleted.filter_map(|(name, _)| self.nodes.named(name)).filter(is_repeat).copied());
        self.state.slips.repeats = self.state.slips.repeats.saturating_add(repeats.len() as u32);
        if !self.state.slips.is_webhook_failing() {
            self.mark(repeats, MAX_DOWN);
        }
    }

    /// The nodes that a halted revision has reached stay as they are, and must not use up the limit.
    pub fn release_halted_nodes(&mut self) {
        if let Some(reached) = self.state.reached.as_ref().filter(|_| self.state.phase == Phase::Halted) {
            self.state.down.retain(|node, _| !reached.contains(node));
        }
    }

    /// A gated pod shows that there is a webhook, even to a console that may not read its configuration.
    fn is_webhook_at_work(&self) -> bool {
        self.nodes.webhook.is_on() || self.nodes.webhook == Webhook::Unknown && self.nodes.has_gated_pods()
    }

    fn updated_nodes(&self, counts: impl Fn(&Pod) -> bool) -> NodeSet {
        let RolloutNodes { daemon_set, current, pods, .. } = self.nodes;
        let updated = pods.all().filter(|pod| daemon_set.is_current(pod, Some(current)) && counts(pod));
        updated.map(|pod| pod.node.as_str()).collect()
    }
}
