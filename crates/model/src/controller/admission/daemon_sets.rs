//! The webhook's rules for a DaemonSet and its status.

use serde_json::Value;

use crate::{
    api::paths::{ON_DELETE, ROLLING_UPDATE, UPDATE_STRATEGY},
    cache::{DaemonPods, Index},
    document::pointer,
    object::{
        ConditionKind, RolloutCondition, Workload,
        guard::{GuardAnnotations, Phase},
    },
    scheduling::Verdict,
};

/// An update would take the agent off `lost` of the `total` nodes that run it.
#[derive(Debug, PartialEq)]
pub struct Removal {
    pub lost: usize,
    pub total: usize,
}

pub fn keep_on_delete(daemon_set: &mut Value) {
    pointer::set(daemon_set, UPDATE_STRATEGY, ON_DELETE.into());
}

/// An update of a guarded DaemonSet, for a dry run, that stays guarded only if the webhook answers.
pub fn probe_for_webhook(mut daemon_set: Value) -> Value {
    GuardAnnotations::set(&mut daemon_set, "enforce", Some("true"));
    pointer::set(&mut daemon_set, UPDATE_STRATEGY, ROLLING_UPDATE.into());
    // Without it the update cannot conflict.
    pointer::remove(&mut daemon_set, "/metadata/resourceVersion");
    daemon_set
}

/// Returns the removal if an enforced guard forbids it.
pub fn refused_removal(index: &Index, before: &Workload, after: &Workload) -> Option<Removal> {
    let placement = &after.template.placement;
    if !after.marks.is_enforced()
        || after.marks.allows_removal()
        || placement.admits_same_nodes(&before.template.placement)
        || goes_back_to_good(index, before, after)
    {
        return None;
    }
    let pods = DaemonPods::of(index, before);
    let pods = pods.all().filter(|pod| pod.is_alive() && !pod.gated);
    let nodes = Vec::from_iter(pods.filter_map(|pod| index.nodes.get("", &pod.node)));
    let lost = nodes.iter().filter(|node| matches!(placement.admission(node), Verdict::Excluded(_))).count();
    (lost * 2 > nodes.len()).then_some(Removal { lost, total: nodes.len() })
}

/// A revision that has added many nodes must be able to fail.
fn goes_back_to_good(index: &Index, before: &Workload, after: &Workload) -> bool {
    let state = before.guard_state().ok().flatten().filter(|state| state.phase != Phase::Done);
    let good = state.and_then(|state| state.good);
    index
        .revisions_of(&before.meta)
        .any(|revision| Some(&revision.hash) == good.as_ref() && revision.digest == after.digest)
}

/// For the status write that raises `observedGeneration`. From then on, Helm and Flux would take the last template's
/// failure for the new one's.
pub fn remove_stalled(daemon_set: &mut Value) {
    if RolloutCondition::of(daemon_set).is_some_and(|condition| condition.kind == ConditionKind::Stalled) {
        RolloutCondition::set(None, daemon_set, "");
    }
}
