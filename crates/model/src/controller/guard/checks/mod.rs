//! Metric checks: their definitions, the queries for one rollout, and what the answers mean.
//!
//! Only the console's administrator writes PromQL. A guard's annotation names checks and limits, and names from the
//! cluster cannot end the string that they go into. This folder may not know how a query reaches Prometheus.

mod built_in;
mod definitions;
mod queries;
mod readings;

pub use self::{
    definitions::{Definitions, Unit},
    queries::{CheckQueries, RolloutQueries},
    readings::{Outcome, Reading, Readings},
};
