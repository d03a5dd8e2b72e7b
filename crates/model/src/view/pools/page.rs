//! As much of the report as one page shows.

use serde::{Deserialize, Serialize};

use super::{Agent, Misfit, Pool, Report, report};
use crate::{
    api::{ComputeResources, Kind, Name, Problem},
    cache::Snapshot,
    view::{Page, grouping},
};

/// A label such as the host name would otherwise give a pool for every node.
pub const MAX_NAMED_POOLS: usize = 200;
pub const POOLS_ON_PAGE: usize = 5;
const LARGEST_AGENTS: usize = 5;
const SHOWN_MISFITS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PoolsPage {
    /// The labels that name the pools.
    pub labels: Vec<String>,
    /// Some of the pools, in the order of the share that DaemonSets take.
    pub pools: Vec<Pool>,
    /// How many pools come before those, and how many there are in all.
    pub earlier_pools: usize,
    pub total_pools: usize,
    /// The DaemonSets that request the most, each with its requests in each pool.
    pub largest: Vec<(Name, Vec<ComputeResources>)>,
    pub misfits: Vec<(Name, Misfit)>,
    pub more_misfits: usize,
    pub agents: Page<Agent>,
    pub label_keys: Vec<String>,
    pub left_out: Vec<Kind>,
}

pub fn page(
    snapshot: &Snapshot<'_>,
    label: &str,
    first_pool: usize,
    page: usize,
) -> Result<PoolsPage, Problem> {
    let Report { labels, mut pools, mut agents, left_out } = report(snapshot, label, MAX_NAMED_POOLS)?;
    let total_pools = pools.len();
    let earlier_pools = first_pool.min(total_pools.saturating_sub(1));
    let shown = earlier_pools..total_pools.min(earlier_pools + POOLS_ON_PAGE);
    pools = pools.drain(shown.clone()).collect();
    for agent in &mut agents {
        agent.pools = agent.pools.drain(shown.clone()).collect();
    }
    let has_pods = |agent: &&Agent| agent.pools.iter().any(|pool| !pool.versions.is_empty());
    let requests =
        |agent: &Agent| (agent.name.clone(), agent.pools.iter().map(|pool| pool.requested).collect());
    let misfits = agents.iter().filter_map(|agent| Some((agent.name.clone(), agent.misfit.clone()?)));
    Ok(PoolsPage {
        labels,
        pools,
        earlier_pools,
        total_pools,
        largest: agents.iter().filter(has_pods).take(LARGEST_AGENTS).map(requests).collect(),
        more_misfits: misfits.clone().skip(SHOWN_MISFITS).count(),
        misfits: misfits.take(SHOWN_MISFITS).collect(),
        agents: Page::of(agents, page, |agent| agent),
        label_keys: grouping::label_keys(snapshot.index),
        left_out,
    })
}
