//! The clusters that tests run on, and the helpers that they share.
//!
//! This folder knows no single test. What it reads from a cluster for comparison never passes through Rollcall's code.

mod clusters;
mod manifests;
pub mod plans;
mod requests;
mod scope;
mod wait;
pub mod webhooks;

pub use self::{
    clusters::{FLEET, WORKERS, in_namespace, on_fleet, on_new_cluster, on_new_cluster_with, with_nodes},
    manifests::{container, daemon_set, objects, workload},
    scope::{Scope, lines_and_problems},
    wait::{TIMEOUT, eventually, until, until_ok},
};
