//! A guard as its DaemonSet's annotations describe it: the settings, a user's commands, and the stored state.
//!
//! It may not know the DaemonSet's pods. `controller::guard` makes the decisions.

mod annotations;
mod policy;
mod state;

pub(crate) use self::{
    annotations::PAUSED,
    policy::{MAX_DOWN, Policy},
    state::Down,
};
pub use self::{
    annotations::{Command, GuardAnnotations, SETTINGS, Settings},
    state::{Evidence, Fault, Phase, State},
};
