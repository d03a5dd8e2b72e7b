//! The path that every change takes: plan, review, apply, results.

mod api;
mod findings;
mod results;
mod review;
mod submission;

pub use self::{
    api::open, findings::refusal_list, results::results_table, review::Review, submission::Submission,
};
