//! Where a pod may run, and why not elsewhere. It mirrors the DaemonSet controller and the scheduler.
//!
//! A [`NodeFilter`] gives a [`Verdict`] on each node of a [`SimulatedCluster`]. This layer may not know why the
//! question is asked: it has no changes, guards or views.

mod admissions;
mod eligibility;
mod eviction;
mod missing_pods;
mod node_filter;
mod node_rules;
mod pod_affinity;
mod preemption;
mod simulated_cluster;
mod spread;
mod verdict;

pub(crate) use self::{
    admissions::Admissions,
    eviction::Eviction,
    missing_pods::{lacks_pod, missing_pods_by_node},
    node_filter::NodeFilterCache,
};
pub use self::{
    eligibility::Eligibility,
    node_filter::NodeFilter,
    simulated_cluster::SimulatedCluster,
    verdict::{Reason, Verdict},
};
