//! DaemonSets against node pools: what runs in each, and what share of the pool it takes.
//!
//! It may not know how the figures are drawn or written.

mod page;
mod report;
mod sizes;
mod usage;

pub(super) use self::page::page;
pub use self::{
    page::{MAX_NAMED_POOLS, POOLS_ON_PAGE, PoolsPage},
    report::{Agent, AgentInPool, Pool, Report, report},
    sizes::{Misfit, NodeSize},
    usage::{AgentUse, PoolUse, UseTargets},
};
