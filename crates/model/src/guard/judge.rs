//! Whether a new revision has failed its trial.

use std::cmp::Ordering;

use super::{Evidence, Fault, Muster, State, muster::GRACE};
use crate::record::{Phase, Pod, Trouble};

const DETAIL_CHARACTERS: usize = 400;

impl Muster<'_> {
    pub(super) fn evidence(&self, state: &State, deadline: i64) -> Option<Evidence> {
        let is_on_trial = |pod: &&Pod| {
            let is_replaced =
                state.down.get(&pod.node).is_some_and(|down| down.pod.as_ref() == Some(&pod.meta.uid));
            // The DaemonSet controller deletes a pod that its kubelet has evicted at once.
            let is_deleted = pod.meta.deleting && pod.status != "Evicted";
            self.daemon_set.is_current(pod, Some(self.current))
                && !(is_deleted || is_replaced || state.exempt.contains(&pod.node))
        };
        let mut pods = self.index.pods.children(&self.daemon_set.meta).filter(is_on_trial);
        let of_pod = pods.find_map(|pod| Some(self.about(pod, self.fault(pod, state, deadline)?)));
        of_pod.or_else(|| {
            let is_empty = |node: &str| {
                !state.exempt.contains(node)
                    && self.post(node).is_some_and(|post| post.pod.is_none() && !post.is_leaving)
            };
            let (node, _) = state
                .down
                .iter()
                .find(|(node, down)| self.now - down.since.max(state.started) > deadline && is_empty(node))?;
            let refusal = self
                .index
                .latest_warning(&self.daemon_set.meta)
                .filter(|event| event.reason == "FailedCreate");
            Some(Evidence {
                node: node.clone(),
                detail: short(refusal.map(|event| event.message.clone())),
                ..Fault::Late.into()
            })
        })
    }

    fn fault(&self, pod: &Pod, state: &State, deadline: i64) -> Option<Fault> {
        let is_own = |at: Option<i64>| at.max(Some(pod.meta.created)) >= Some(state.started);
        let has_crashed = pod.last_crash.as_ref().is_some_and(|crash| is_own(crash.at));
        // Both times are the kubelet's. Within one second, a pod that was not counted as down has been seen ready.
        let was_ready = pod.started.is_some_and(|started| match pod.ready_since.cmp(&started) {
            Ordering::Equal => !state.down.contains_key(&pod.node),
            order => order.is_gt(),
        });
        let waited = self.now - pod.meta.created.max(state.started);
        let node = self.index.nodes.get("", &pod.node)?;
        // A node that was cordoned and then switched off is being retired, and one that never came up tells nothing.
        let is_lost = !node.cordoned && (was_ready || state.down.contains_key(&pod.node));
        match pod {
            _ if !node.ready => is_lost.then_some(Fault::LostNode),
            _ if has_crashed || pod.trouble == Some(Trouble::Crash) => Some(Fault::Restarted),
            Pod { ready: true, .. } => None,
            Pod { phase: Phase::Finished, .. } => Some(Fault::CannotStart),
            _ if was_ready => Some(Fault::LostReadiness),
            Pod { failing: true, .. } if waited > GRACE.min(deadline) => Some(Fault::CannotStart),
            _ => (waited > deadline).then_some(Fault::Late),
        }
    }

    fn about(&self, pod: &Pod, fault: Fault) -> Evidence {
        let crash = pod.last_crash.as_ref().filter(|_| fault == Fault::Restarted);
        let crash = crash.map(|crash| format!("{}: {}", crash.container, crash.ending));
        let event = || self.index.latest_warning(&pod.meta).map(|event| event.message.clone());
        Evidence {
            fault,
            node: pod.node.clone(),
            pod: pod.meta.name.clone(),
            detail: short(crash.or(pod.message.clone()).or_else(event)),
        }
    }
}

fn short(text: Option<String>) -> String {
    text.unwrap_or_default().chars().take(DETAIL_CHARACTERS).collect()
}
