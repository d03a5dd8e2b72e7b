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
const SHOWN_POOLS: usize = 8;
const LARGEST_AGENTS: usize = 5;
const SHOWN_MISFITS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PoolsPage {
    /// The labels that name the pools.
    pub labels: Vec<String>,
    /// The pools in which DaemonSets take the largest share.
    pub pools: Vec<Pool>,
    pub more_pools: usize,
    /// The DaemonSets that request the most, each with its requests in each pool.
    pub largest: Vec<(Name, Vec<ComputeResources>)>,
    pub misfits: Vec<(Name, Misfit)>,
    pub more_misfits: usize,
    pub agents: Page<Agent>,
    pub label_keys: Vec<String>,
    pub left_out: Vec<Kind>,
}

pub fn page(snapshot: &Snapshot<'_>, label: &str, page: usize) -> Result<PoolsPage, Problem> {
    let Report { labels, mut pools, mut agents, left_out } = report(snapshot, label, MAX_NAMED_POOLS)?;
    let more_pools = pools.len().saturating_sub(SHOWN_POOLS);
    pools.truncate(SHOWN_POOLS);
    for agent in &mut agents {
        agent.pools.truncate(SHOWN_POOLS);
    }
    let requests =
        |agent: &Agent| (agent.name.clone(), agent.pools.iter().map(|pool| pool.requested).collect());
    let misfits = agents.iter().filter_map(|agent| Some((agent.name.clone(), agent.misfit.clone()?)));
    Ok(PoolsPage {
        labels,
        pools,
        more_pools,
        largest: agents.iter().take(LARGEST_AGENTS).map(requests).collect(),
        more_misfits: misfits.clone().skip(SHOWN_MISFITS).count(),
        misfits: misfits.take(SHOWN_MISFITS).collect(),
        agents: Page::of(agents, page, |agent| agent),
        label_keys: grouping::label_keys(snapshot.index),
        left_out,
    })
}
