//! What changed and deleted nodes do to the pods on them.

use super::{BeforeAfter, Effect, Simulation};
use crate::{
    api::Warning,
    object::{Node, Pod},
    scheduling::{Eviction, Reason},
};

impl<'a> Simulation<'a> {
    pub(super) fn evict_at_once(&mut self) {
        for (pod, before, after) in self.pods_on_changed_nodes() {
            let Some(after) = after else {
                self.end(pod, Effect::Remove, vec![Reason::NodeDeleted]);
                continue;
            };
            let is_new = !matches!(Eviction::of(pod.placement(), before), Some(Eviction::Untolerated(_)));
            if let (true, Some(eviction @ Eviction::Untolerated(taint))) =
                (is_new, Eviction::of(pod.placement(), after))
            {
                self.end(pod, Effect::Evict, vec![eviction.reason()]);
                if pod.is_alive() && pod.placement().mistakes_effect_of(taint) {
                    self.warn(self.workload_of(pod), Warning::WrongEffect { taint: taint.to_string() });
                }
            }
        }
    }

    /// These pods keep their room for now. A timer that is already running is not adjusted.
    pub(super) fn evict_later(&mut self) {
        for (pod, before, after) in self.pods_on_changed_nodes() {
            let after =
                after.filter(|_| self.is_staying(pod) && Eviction::of(pod.placement(), before).is_none());
            if let Some(eviction @ Eviction::After(seconds, taint)) =
                after.and_then(|node| Eviction::of(pod.placement(), node))
            {
                self.note(pod, Effect::Evict, vec![eviction.reason()]);
                if pod.is_daemon() {
                    self.warn(
                        self.workload_of(pod),
                        Warning::EvictionLoop { taint: taint.to_string(), seconds },
                    );
                } else {
                    self.later.entry(seconds).or_default().push(pod);
                }
            }
        }
    }

    fn pods_on_changed_nodes(&self) -> impl Iterator<Item = (&'a Pod, &'a Node, Option<&'a Node>)> + use<'a> {
        let index = self.index;
        let changed = self
            .changed
            .nodes
            .iter()
            .filter_map(|BeforeAfter { before, after }| Some((before.as_ref()?, after.as_ref())));
        changed.flat_map(move |(before, after)| {
            index.pods_on(&before.meta.name).pods().map(move |pod| (pod, before, after))
        })
    }

    fn workload_of(&self, pod: &Pod) -> String {
        let (kind, name) = self.index.known_as(pod);
        format!("{kind} {}/{name}", pod.meta.namespace)
    }
}
