//! The reconciler against a real control plane, with kubectl as the oracle. Most tests share one sandbox,
//! each in a namespace of its own. One that changes nodes has a sandbox to itself while it runs.
#![cfg(test)]

mod admitting;
mod applying;
mod assisting;
mod authoring;
mod commands;
mod configuring;
#[path = "../../../model/tests/support/corpus.rs"]
mod corpus;
mod diagnosing;
mod differential;
mod draining;
mod editing;
mod explaining;
mod forecasting;
mod guarding;
mod helm;
mod joining;
mod logs;
mod preempting;
mod reading;
mod refusals;
mod relabelling;
mod reloading;
mod rolling;
mod sharing;
mod starting;
mod support;
mod tainting;
mod templates;
mod views;
mod whole_files;
