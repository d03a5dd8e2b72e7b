//! Restarts workloads when their ConfigMaps and Secrets change, by Stakater Reloader's annotations.
//!
//! The stored baselines record what each workload was last started with, and [`Work`] compares them with the
//! configs as they are. [`decide`] then says what to write, and when. It may not know the guard or drains.

mod baselines;
mod other_rollout;
mod patch;
mod pause;
mod schedule;
mod storage;
mod work;

pub use self::{
    patch::resumed,
    pause::{PausePeriod, should_resume},
    schedule::{Now, ReloadAction, Role, Schedule, WriteResult, decide},
    work::{BaselinesUpdate, DueReload, Work},
};
use crate::{
    api::Name,
    cache::Index,
    object::{Workload, reload::Options},
};

/// Finds a Stakater Reloader that runs in the cluster, by its image.
pub fn other_reloader(index: &Index) -> Option<Name> {
    let is_reloader = |image: &str| image.contains("stakater/reloader");
    let is_running = |found: &&Workload| found.counts.current > 0 && found.template.images().any(is_reloader);
    index.deployments.iter().find(is_running).map(|found| Name::of(&found.meta))
}

impl Options {
    pub fn serves(&self, index: &Index, namespace: &str) -> bool {
        let is_in = |list: &[String]| list.iter().any(|name| name == namespace);
        let is_selected = || {
            index
                .namespaces
                .get("", namespace)
                .is_some_and(|found| self.namespace_selector.matches(&found.labels))
        };
        (self.namespaces.is_empty() || is_in(&self.namespaces))
            && !is_in(&self.ignored_namespaces)
            && (self.namespace_selector.is_empty() || is_selected())
    }
}
