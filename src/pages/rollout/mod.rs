//! Starting, following and undoing rollouts.

mod actions;
mod diagnosis;
mod guard;
mod history;
mod progress;

pub use self::{actions::Actions, history::HistoryTab, progress::RolloutTab};
