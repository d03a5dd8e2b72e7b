//! Starting, following and undoing rollouts. It does not know the workload's page, which embeds its tabs.

mod actions;
mod case;
mod checks;
mod diagnosis;
mod failed_log;
mod guard;
mod history;
mod notes;
mod progress;

pub use self::{
    actions::RolloutActions,
    history::{HistoryTab, RevisionDiff},
    progress::RolloutTab,
};
