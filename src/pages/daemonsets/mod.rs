//! What only DaemonSets have: the node grid, coverage, and the reason why each node has or lacks a pod. It does not
//! know the pages that embed these parts.

mod accept_gap;
mod attention;
mod coverage;
mod explain;
mod grid;
mod pods;

pub use self::{
    accept_gap::AcceptGapDialog, attention::NeedsAttention, coverage::CoveragePage,
    explain::NodeExplanations, grid::NodeGrid, pods::PodsByNode,
};
