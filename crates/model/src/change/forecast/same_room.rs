//! Tells when a forecast does not depend on other workloads' pods, so that a command need not list them.

use super::{BeforeAfter, ChangedObjects, Effect, Forecast, forecast};
use crate::{
    api::{
        Finding, Warning, WorkloadKind,
        keys::{GENERATION_LABEL, REVISION_LABEL},
    },
    cache::{Index, Snapshot},
    object::{Node, Pod, Workload},
};

/// The forecast from a snapshot that has no pods but those of [`ChangedObjects::daemon_set_with_same_placement`].
/// Returns `None` unless all that happens is that new pods take the room of old ones.
pub fn forecast_from_own_pods(
    snapshot: &Snapshot<'_>,
    changed: &ChangedObjects,
) -> Option<(Forecast, Vec<Finding<Warning>>)> {
    let (forecast, warnings) = forecast(snapshot, changed).ok()?;
    let only_replaces =
        forecast.pods.iter().all(|pod| pod.effect == Effect::Replace) && forecast.shares.is_empty();
    (only_replaces && changed.reuses_room_of_old_pods(snapshot.index))
        .then_some((Forecast { assumes_same_room: !forecast.pods.is_empty(), ..forecast }, warnings))
}

impl ChangedObjects {
    /// The DaemonSet, if nothing else changes, its template places and requests what it did, and it does not surge.
    pub fn daemon_set_with_same_placement(&self) -> Option<&Workload> {
        let [BeforeAfter { before: Some(before), after: Some(after) }] = self.workloads.as_slice() else {
            return None;
        };
        let is_alone = self.nodes.is_empty() && self.pods.is_empty() && self.configs.is_empty();
        let is_same = before.template.placement == after.template.placement && !after.strategy.surges();
        (is_alone && is_same && after.kind == WorkloadKind::DaemonSet).then_some(after)
    }

    /// Whether each of that DaemonSet's nodes has a pod whose room is just what the next pod needs. Admission may give
    /// the next pod other requests and labels than it gave the last.
    fn reuses_room_of_old_pods(&self, index: &Index) -> bool {
        let Some(daemon_set) = self.daemon_set_with_same_placement() else { return false };
        let Some(next) = self.new_pod(&daemon_set.id()).map(|pod| &pod.placement) else { return false };
        let template = &daemon_set.template.placement;
        let has_same_room = |pod: &Pod| {
            let old = pod.placement();
            // Another pod's anti-affinity may select a label that the old pod lacks.
            let has_labels = next.labels.iter().all(|(key, value)| {
                old.labels.get(key) == Some(value)
                    || [GENERATION_LABEL, REVISION_LABEL].contains(&key.as_str())
            });
            pod.bound
                && pod.is_alive()
                && has_labels
                && old.demand.requests == next.demand.requests
                && old.demand.host_ports == next.demand.host_ports
        };
        let has_old_pod =
            |node: &Node| index.daemons_on(&daemon_set.meta, &node.meta.name).any(has_same_room);
        next.affinity.is_empty()
            && next.anti_affinity.is_empty()
            && next.spread.is_empty()
            && index.nodes.iter().filter(|node| template.admission(node).should_run()).all(has_old_pod)
    }
}
