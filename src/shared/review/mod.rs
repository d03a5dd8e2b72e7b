//! The path that every change takes: plan, review, apply, results. It knows nothing of the page that made the change.

mod api;
mod dialog;
mod drain_preview;
mod findings;
mod forecast;
mod frame;
mod plan;
mod reloads;
mod results;
mod rollout_fields;
mod submission;

pub use self::{
    api::open,
    dialog::{EditAndReview, PlanDialog, fix_dialog},
    findings::refusal_list,
    frame::{Edits, FormFrame},
    plan::PlanReview,
    results::results_table,
    rollout_fields::GuardFields,
    submission::Submission,
};
