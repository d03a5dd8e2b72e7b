//! The nodes of a guarded DaemonSet: the state of each, which are judged, and which each wave takes in what order.
//!
//! This folder may not know what fails a revision, or the ways between the phases.

mod order;
mod rollout_nodes;
mod waves;

pub(crate) use self::rollout_nodes::RolloutNodes;
pub(super) use self::rollout_nodes::{GRACE_SECONDS, RolloutNode, SETTLING_SECONDS};
