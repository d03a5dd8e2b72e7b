//! What only DaemonSets have: an account of every node.

mod attention;
mod coverage;
mod explain;
mod grid;
mod pods;

pub use self::{
    attention::NeedsAttention, coverage::CoveragePage, explain::Explain, grid::NodeGrid, pods::PodsByNode,
};
