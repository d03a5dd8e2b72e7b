//! The order in which nodes are updated.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::rollout_nodes::{RolloutNode, RolloutNodes};
use crate::{
    api::keys::ZONE_LABEL,
    object::{Platform, Strategy, Workload, guard::State},
};

const CONTROL_PLANE_LABEL: &str = "node-role.kubernetes.io/control-plane";
/// With this many pods besides daemons, a node shows harm as well as any other does.
const ENOUGH_PODS: usize = 5;

/// This decides before anything else, field by field, with `false` first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    /// So the nodes that an earlier attempt left on its revision go first.
    runs_good_revision: bool,
    is_working: bool,
    is_control_plane: bool,
    is_canary_of_other: bool,
    is_new: bool,
}

impl<'a> RolloutNodes<'a> {
    /// Within one priority, a node of a kind that has not been reached goes first. Then the zones take turns, and within
    /// a zone the nodes with pods to judge by go first.
    pub fn in_order(
        &self,
        candidates: Vec<RolloutNode<'a>>,
        reached: &[RolloutNode<'a>],
        state: &State,
    ) -> Vec<RolloutNode<'a>> {
        let other_canaries = self.canaries_of_other_rollouts();
        let rank = |node: RolloutNode<'a>| {
            let priority = Priority {
                runs_good_revision: node.runs(state.good.as_ref()),
                is_working: !node.is_failing(),
                is_control_plane: node.node.labels.contains_key(CONTROL_PLANE_LABEL),
                is_canary_of_other: other_canaries.contains(node.name().as_str()),
                is_new: node.is_new(self.now),
            };
            let pods = self.surroundings.pods_on(node.name()).count_besides_daemons().min(ENOUGH_PODS);
            (priority, Reverse(pods), node)
        };
        let mut ranked = Vec::from_iter(candidates.into_iter().map(rank));
        ranked.sort_by_key(|(priority, pods, _)| (*priority, *pods));
        // Rollouts that start at the same moment cannot see each other's choice, so each begins at another place.
        if let Some(best) = ranked.chunk_by_mut(|one, next| (one.0, one.1) == (next.0, next.1)).next() {
            best.rotate_left(self.position_among_guarded() % best.len());
        }
        let nodes = ranked.into_iter().map(|(priority, _, node)| (priority, node)).collect();
        new_kinds_first(spread_over_zones(nodes, reached), reached)
            .into_iter()
            .map(|(_, node)| node)
            .collect()
    }

    fn guarded_daemon_sets(&self) -> impl Iterator<Item = &'a Workload> {
        self.index
            .daemon_sets
            .iter()
            .filter(|daemon_set| matches!(daemon_set.strategy, Strategy::Guarded { .. }))
    }

    fn position_among_guarded(&self) -> usize {
        self.guarded_daemon_sets().position(|other| other.meta.uid == self.daemon_set.meta.uid).unwrap_or(0)
    }

    /// Trouble on a node that two rollouts try at once would count against both.
    fn canaries_of_other_rollouts(&self) -> HashSet<String> {
        let mut names = HashSet::default();
        for other in self.guarded_daemon_sets().filter(|other| other.meta.uid != self.daemon_set.meta.uid) {
            let Ok(Some(state)) = other.guard_state() else { continue };
            if state.phase.is_in_waves() && state.wave == 0 {
                let pods = self.surroundings.pods.children(&other.meta);
                let updated = pods.filter(|pod| pod.revision_hash.as_ref() == Some(&state.revision));
                names.extend(updated.map(|pod| pod.node.clone()).chain(state.down.into_keys()));
            }
        }
        names
    }
}

type Ranked<'a> = Vec<(Priority, RolloutNode<'a>)>;

fn spread_over_zones<'a>(nodes: Ranked<'a>, reached: &[RolloutNode<'a>]) -> Ranked<'a> {
    let mut count_by_zone: HashMap<_, usize> = HashMap::default();
    let mut turn = |node: &RolloutNode<'a>| {
        let count = count_by_zone.entry(node.node.labels.get(ZONE_LABEL)).or_default();
        *count += 1;
        *count
    };
    reached.iter().for_each(|node| _ = turn(node));
    sorted_within_priority(nodes, turn)
}

/// A new architecture counts for most, then a new OS image, kernel and instance type.
fn new_kinds_first<'a>(nodes: Ranked<'a>, reached: &[RolloutNode<'a>]) -> Ranked<'a> {
    let mut seen = HashSet::default();
    let mut is_known = |node: &RolloutNode<'a>| {
        let Platform { architecture, os_image, kernel, instance_type } = &node.node.platform;
        [(0, architecture), (1, os_image), (2, kernel), (3, instance_type)].map(|part| !seen.insert(part))
    };
    reached.iter().for_each(|node| _ = is_known(node));
    sorted_within_priority(nodes, is_known)
}

/// `key` is called once for each node, in their present order.
fn sorted_within_priority<'a, K: Ord + Copy>(
    nodes: Ranked<'a>,
    mut key: impl FnMut(&RolloutNode<'a>) -> K,
) -> Ranked<'a> {
    let mut keyed = Vec::from_iter(nodes.into_iter().map(|(priority, node)| ((priority, key(&node)), node)));
    keyed.sort_by_key(|(key, _)| *key);
    keyed.into_iter().map(|((priority, _), node)| (priority, node)).collect()
}
