//! The reconciler against a real control plane, with kubectl as the oracle. All tests share one sandbox, and
//! each has a namespace of its own.
#![cfg(test)]

mod applying;
mod editing;
mod logs;
mod reading;
mod refusals;
mod support;
mod views;
