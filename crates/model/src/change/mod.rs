//! The one way to write: a [`Change`] becomes a [`Plan`], and a reviewed plan becomes [`Applied`] results.
//!
//! A new change is a variant in `request.rs`, a file here that edits the object, and its command in `kubectl.rs`.
//! This layer may not know the editor or the views.

pub mod advice;
mod applied;
pub mod config;
pub mod debug;
pub mod diff;
mod fix;
pub mod forecast;
pub mod helm;
pub mod kubectl;
pub mod make_room;
pub mod new_pod;
pub mod pin;
mod plan;
pub mod relabel;
pub mod reload;
mod request;
pub mod review;
pub mod rollout;
mod taint;

pub use self::{
    applied::{Applied, Outcome},
    fix::Fix,
    plan::{Action, Impact, NoteOptions, ObjectPlan, Plan},
    request::{Change, Edit, Namespace, Propagation},
    taint::TaintEdit,
};
#[cfg(feature = "compat")]
pub use crate::compat::in_change::*;
