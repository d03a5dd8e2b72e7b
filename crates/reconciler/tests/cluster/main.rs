//! The reconciler against a real control plane, with kubectl as the oracle. All tests share one sandbox, and
//! each has a namespace of its own.
#![cfg(test)]

mod applying;
mod assisting;
mod authoring;
mod editing;
mod logs;
mod reading;
mod refusals;
mod relabelling;
#[path = "../../../model/tests/support/mod.rs"]
mod shared;
mod support;
mod templates;
mod views;
