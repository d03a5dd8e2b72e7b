//! The reconciler against a real control plane, with kubectl as the oracle. Most tests share one sandbox,
//! each in a namespace of its own. Those that change nodes take turns on a second.
#![cfg(test)]

mod applying;
mod assisting;
mod authoring;
mod configuring;
mod diagnosing;
mod differential;
mod draining;
mod editing;
mod explaining;
mod forecasting;
mod guarding;
mod joining;
mod logs;
mod reading;
mod refusals;
mod relabelling;
mod reloading;
mod rolling;
#[path = "../../../model/tests/support/mod.rs"]
mod shared;
mod sharing;
mod support;
mod tainting;
mod templates;
mod views;
