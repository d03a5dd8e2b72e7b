//! Which nodes each wave updates, and in what order.

use std::collections::HashMap;

use super::nodes::{RolloutNode, RolloutNodes};
use crate::{
    api::keys::ZONE_LABEL,
    object::guard::{Policy, State},
};

const CONTROL_PLANE_LABEL: &str = "node-role.kubernetes.io/control-plane";

/// Nodes are updated in this order, field by field, with `false` first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    /// So the nodes that an earlier attempt left on its revision go first.
    runs_good_revision: bool,
    is_working: bool,
    is_control_plane: bool,
}

impl<'a> RolloutNodes<'a> {
    /// The nodes that a wave has yet to update, in the order to update them.
    pub(super) fn remaining_in_wave(
        &self,
        wave: usize,
        policy: &Policy,
        state: &State,
    ) -> Vec<RolloutNode<'a>> {
        let (reached, mut candidates): (Vec<RolloutNode<'a>>, Vec<_>) =
            self.in_waves(state).partition(|node| !node.is_old() || node.awaits_deletion(state));
        let wanted = if let Some(canary) = policy.canary_of_wave(wave) {
            candidates.retain(|node| canary.selects(node.node));
            candidates.len()
        } else {
            let size = policy.waves.get(wave).map_or(0, |size| size.of(self.all.len()));
            size.saturating_sub(reached.len())
        };
        if wanted == 0 {
            return Vec::new();
        }
        let mut ordered = spread_over_zones(candidates, &reached, state);
        ordered.truncate(wanted);
        ordered
    }
}

/// Sorts by priority, and within one priority takes from the zone with the fewest updated nodes first.
fn spread_over_zones<'a>(
    mut candidates: Vec<RolloutNode<'a>>,
    reached: &[RolloutNode<'a>],
    state: &State,
) -> Vec<RolloutNode<'a>> {
    let priority = |node: &RolloutNode<'_>| Priority {
        runs_good_revision: node.runs(state.good.as_ref()),
        is_working: !node.is_failing(),
        is_control_plane: node.node.labels.contains_key(CONTROL_PLANE_LABEL),
    };
    let zone = |node: &RolloutNode<'a>| node.node.labels.get(ZONE_LABEL);

    let mut count_by_zone: HashMap<_, usize> = HashMap::new();
    for node in reached {
        *count_by_zone.entry(zone(node)).or_default() += 1;
    }
    candidates.sort_by_cached_key(priority);
    let mut ranked = Vec::new();
    for node in candidates {
        let count = count_by_zone.entry(zone(&node)).or_default();
        *count += 1;
        ranked.push(((priority(&node), *count), node));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, node)| node).collect()
}
