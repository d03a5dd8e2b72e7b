//! Guarded rollouts: waves, soaks and automatic rollback on a plain DaemonSet under OnDelete.
//!
//! All that is known is in the DaemonSet's annotations and its pods. [`turn`] gives the next move from those and the
//! time. A move records the pods that it takes down before any is deleted, so it can be cut off at any point.

mod judge;
mod marks;
mod muster;
mod policy;
mod run;
mod state;
mod turn;

pub(crate) use self::{marks::PAUSED, muster::Muster, policy::Policy};
pub use self::{
    marks::{Marks, Order, SETTINGS, STATE, Settings},
    state::{Evidence, Fault, Phase, State},
    turn::{Move, Turn, turn},
};
