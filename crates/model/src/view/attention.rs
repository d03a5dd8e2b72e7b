//! What needs an operator now: gaps in coverage, stuck rollouts and sick nodes.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{
    detail::health,
    diagnosis::{Cause, stalls},
    explain::{NodeExplainer, NodeVerdict},
    nodes::NodeHealth,
    state::Health,
};
#[cfg(feature = "compat")]
pub use crate::compat::in_view_attention::*;
use crate::{
    api::{Kind, Name, Problem},
    cache::{Snapshot, best_pod},
    object::{Node, Workload},
};

const NAMED: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attention {
    /// Each DaemonSet with its number of nodes that lack a working pod, and how many of those a taint keeps it from.
    pub gaps: MostUrgent<(Name, usize, usize)>,
    /// Without a cause, its guard has stopped it.
    pub stuck: MostUrgent<(Name, Option<Cause>)>,
    /// `None` where nodes cannot be listed.
    pub sick: Option<MostUrgent<(String, NodeHealth)>>,
}

/// The most urgent of a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MostUrgent<T> {
    pub first: Vec<T>,
    pub total: usize,
}

impl<T> MostUrgent<T> {
    fn by<K: Ord>(all: impl Iterator<Item = T>, urgency: impl FnMut(&T) -> K) -> Self {
        let mut first = Vec::from_iter(all);
        let total = first.len();
        first.sort_by_key(urgency);
        first.truncate(NAMED);
        Self { first, total }
    }
}

/// It is on the first page, so it goes by the controllers' counts, and looks at pods only where those show trouble.
pub(super) fn attention(snapshot: &Snapshot<'_>, namespace: Option<&str>) -> Result<Attention, Problem> {
    if namespace.is_some() || snapshot.access.namespaces(Kind::DaemonSets).next().is_none() {
        snapshot.access.check(Kind::DaemonSets, namespace)?;
    }
    let sees_nodes = snapshot.access.optional(Kind::Nodes, None, &mut Vec::new())?;
    let tainted = Vec::from_iter(snapshot.index.nodes.iter().filter(|node| !node.taints.is_empty()));
    let wanted = snapshot
        .index
        .daemon_sets
        .iter()
        .filter(|found| namespace.is_none_or(|only| only == found.meta.namespace));
    let all = Vec::from_iter(wanted.map(|daemon_set| (daemon_set, health(snapshot, daemon_set))));
    let gaps = all.iter().filter_map(|&(daemon_set, health)| {
        // A rollout takes pods down as it goes.
        let down = if health == Health::RollingOut {
            0
        } else {
            daemon_set.counts.desired.saturating_sub(daemon_set.counts.ready)
        };
        let kept_off = kept_off(snapshot, daemon_set, &tainted);
        Some((Name::of(&daemon_set.meta), down as usize + kept_off, kept_off))
            .filter(|(_, gaps, _)| *gaps > 0)
    });
    let stuck = all.iter().filter_map(|&(daemon_set, health)| {
        Some((Name::of(&daemon_set.meta), stuck(snapshot, daemon_set, health)?))
    });
    let unfit = snapshot
        .index
        .nodes
        .iter()
        .map(|node| (node, NodeHealth::of(node)))
        .filter(|(_, fitness)| *fitness != NodeHealth::Ready);
    Ok(Attention {
        gaps: MostUrgent::by(gaps, |(_, gaps, kept_off)| Reverse((gaps - kept_off, *gaps))),
        stuck: MostUrgent::by(stuck, |(_, cause)| *cause),
        sick: sees_nodes.then(|| {
            MostUrgent::by(unfit.map(|(node, fitness)| (node.meta.name.clone(), fitness)), |(_, fitness)| {
                *fitness
            })
        }),
    })
}

fn kept_off<'a>(snapshot: &Snapshot<'a>, daemon_set: &'a Workload, tainted: &[&'a Node]) -> usize {
    let mut roll = NodeExplainer::new(snapshot.index, daemon_set);
    let barred = tainted.iter().filter(|node| !daemon_set.template.placement.admission(node).should_run());
    let pod_on = |node: &Node| best_pod(snapshot.index.daemons_on(&daemon_set.meta, &node.meta.name));
    barred.filter(|node| roll.account(node, pod_on(node)).standing == NodeVerdict::Tainted).count()
}

fn stuck(snapshot: &Snapshot<'_>, daemon_set: &Workload, health: Health) -> Option<Option<Cause>> {
    let is_behind = daemon_set.counts.updated < daemon_set.counts.desired || daemon_set.counts.available == 0;
    match health {
        Health::Halted => Some(None),
        Health::Failing | Health::Unavailable | Health::RollingOut if is_behind => {
            let stalls = stalls(snapshot, daemon_set, snapshot.index.current_revision(daemon_set));
            // The rest are somebody's choice.
            stalls.first().map(|stall| stall.cause).filter(|cause| *cause < Cause::Paused).map(Some)
        }
        _ => None,
    }
}
