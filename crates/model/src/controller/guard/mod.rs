//! Guarded rollouts: waves, soaks and automatic rollback on a plain DaemonSet under OnDelete.
//!
//! All that is known is in the DaemonSet's annotations and its pods, and [`decide`] gives the next action from those
//! and the time. These invariants hold:
//!
//! - A node is recorded as down before its pod is deleted, and stays so until its new pod is available. So an action
//!   can be cut off at any point, and the limit on nodes that are down still holds.
//! - Only a pod that is down already is ever deleted beyond that limit.
//! - Nothing is deleted once [`decide`] has returned a problem.
//! - No wave passes on the word of the cache alone. `confirm.rs` says what is checked with the API server first.
//!
//! A new rule that fails a rollout goes in `failure.rs`, and one about which nodes go first in `waves.rs`. This
//! folder may not know the reload controller or drains.

mod confirm;
mod decide;
mod failure;
mod namespaces;
mod nodes;
mod phases;
mod replacement;
mod start;
mod waves;

pub(crate) use self::nodes::RolloutNodes;
pub use self::{
    confirm::{Confirmation, LiveObjects, decide_if_confirmed},
    decide::{Decision, GuardAction, KINDS, decide},
    namespaces::GuardedNamespaces,
};
