//! What only DaemonSets have: an account of every node.

mod coverage;
mod explain;
mod grid;
mod pods;

pub use self::{coverage::CoveragePage, explain::Explain, grid::NodeGrid, pods::PodsByNode};
