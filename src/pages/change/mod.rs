//! The path that every change takes: plan, review, apply, results.

mod api;
mod dialog;
mod drain;
mod findings;
mod forecast;
mod note;
mod reloads;
mod results;
mod review;
mod submission;

pub use self::{
    api::open,
    dialog::{PlanDialog, Stages},
    findings::refusal_list,
    note::GuardFields,
    results::results_table,
    review::Review,
    submission::Submission,
};
