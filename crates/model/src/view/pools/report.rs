//! The whole table of DaemonSets and pools.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::sizes::{Misfit, NodeRooms};
use crate::{
    api::{ComputeResources, Kind, Name, Problem, Resource},
    cache::{DaemonSetKey, NodePods, NodeSummary, PoolLabels, Snapshot},
    view::{
        coverage,
        grouping::{self, GroupName},
        versions::{DaemonCounts, Version},
    },
};

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The labels that name the pools.
    pub labels: Vec<String>,
    /// The pool in which DaemonSets take the largest share comes first.
    pub pools: Vec<Pool>,
    /// The DaemonSet that takes the largest share of the cluster comes first.
    pub agents: Vec<Agent>,
    pub left_out: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    pub name: GroupName,
    pub nodes: usize,
    pub allocatable: ComputeResources,
    /// What the pods of the report's DaemonSets request.
    pub requested: ComputeResources,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    pub name: Name,
    /// There is one for each pool, in the same order.
    pub pools: Vec<AgentInPool>,
    pub misfit: Option<Misfit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentInPool {
    pub coverage: coverage::Cell,
    pub versions: Vec<Version>,
    pub requested: ComputeResources,
}

/// `label` names the pools, and is found if it is empty. Pools past the first `named` count as one.
pub fn report(snapshot: &Snapshot<'_>, label: &str, named: usize) -> Result<Report, Problem> {
    snapshot.access.check(Kind::Nodes, None)?;
    let mut left_out = Vec::new();
    snapshot.access.optional(Kind::DaemonSets, None, &mut left_out)?;
    snapshot.access.optional(Kind::Pods, None, &mut left_out)?;
    let labels = PoolLabels::new(snapshot.index, label);
    let groups = nodes_by_pool(snapshot, &labels, named);
    let counts =
        Vec::from_iter(groups.values().map(|nodes| DaemonCounts::on(nodes.iter().map(|(_, pods)| *pods))));
    let mut rooms = NodeRooms::default();
    let allocatable = Vec::from_iter(groups.values().map(|nodes| rooms.add_pool(nodes)));

    let mut agents = Vec::new();
    let rows = coverage::rows(snapshot.index, snapshot.daemon_sets_with_pods(), &groups);
    for (daemon_set, coverage::Row { name, cells, .. }) in rows {
        let key = DaemonSetKey::of(&daemon_set.meta);
        let in_pool = |(coverage, counts): (_, &DaemonCounts<'_>)| AgentInPool {
            coverage,
            versions: counts.versions(key),
            requested: counts.requested(key),
        };
        let pools = cells.into_iter().zip(&counts).map(in_pool).collect();
        agents.push(Agent { name, pools, misfit: rooms.misfit(snapshot.index, daemon_set) });
    }
    let pool = |(position, (name, nodes)): (usize, (GroupName, Vec<_>))| Pool {
        name,
        nodes: nodes.len(),
        allocatable: allocatable[position],
        requested: agents.iter().map(|agent| agent.pools[position].requested).sum(),
    };
    let pools = groups.into_iter().enumerate().map(pool).collect();
    Ok(Report { labels: labels.0, pools, agents, left_out }.largest_first())
}

pub(super) fn nodes_by_pool<'a>(
    snapshot: &Snapshot<'a>,
    labels: &PoolLabels,
    named: usize,
) -> BTreeMap<GroupName, Vec<(&'a NodeSummary, NodePods<'a>)>> {
    grouping::by_label(snapshot.index.nodes_with_pods(), |(node, _)| Some(node), &labels.0, named)
}

impl AgentInPool {
    /// Whether the DaemonSet selects a node of the pool, or has a pod there.
    pub fn is_present(&self) -> bool {
        self.coverage != coverage::Cell::default() || !self.versions.is_empty()
    }
}

impl Report {
    /// The DaemonSets that are present in the pool at this position.
    pub fn agents_in(&self, position: usize) -> impl Iterator<Item = (&Agent, &AgentInPool)> {
        let all = self.agents.iter().filter_map(move |agent| Some((agent, agent.pools.get(position)?)));
        all.filter(|(_, in_pool)| in_pool.is_present())
    }

    fn largest_first(mut self) -> Self {
        let mut order = Vec::from_iter(0..self.pools.len());
        let pool_share =
            |position: usize| larger_share(self.pools[position].requested, self.pools[position].allocatable);
        order.sort_by(|left, right| pool_share(*right).total_cmp(&pool_share(*left)));
        self.pools = in_order(&self.pools, &order);
        for agent in &mut self.agents {
            agent.pools = in_order(&agent.pools, &order);
        }
        let allocatable = self.pools.iter().map(|pool| pool.allocatable).sum();
        let share =
            |agent: &Agent| larger_share(agent.pools.iter().map(|pool| pool.requested).sum(), allocatable);
        self.agents.sort_by(|left, right| share(right).total_cmp(&share(left)));
        self
    }
}

fn in_order<T: Clone>(items: &[T], order: &[usize]) -> Vec<T> {
    order.iter().map(|position| items[*position].clone()).collect()
}

fn larger_share(part: ComputeResources, whole: ComputeResources) -> f64 {
    part.percent_of(whole, Resource::Cpu).max(part.percent_of(whole, Resource::Memory))
}
