//! Restarting workloads when their ConfigMaps and Secrets change, by Stakater Reloader's annotations.
//!
//! A [`Ledger`] records what each workload was last started with. [`Work`] compares it with the configs as they are.

mod baseline;
mod ledger;
mod patch;
mod plan;
mod rules;
mod uses;
mod work;

use serde::{Deserialize, Serialize};

use self::patch::Changed;
pub(crate) use self::rules::PAUSED_AT;
pub use self::{
    ledger::Ledger,
    patch::{RELOADED, Reloaded, Source, resumed},
    plan::{Fate, Reload, foresee},
    rules::{Mode, Rules, Setting},
    work::{Book, Due, Work},
};
use crate::{
    config::{Config, ConfigKind},
    index::Index,
    record::Workload,
    selector::Selector,
    view::Name,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub strategy: Strategy,
    /// Changes within this time of the first give one rollout.
    pub window_ms: u64,
    /// None stands for all.
    pub namespaces: Vec<String>,
    pub ignored_namespaces: Vec<String>,
    pub namespace_selector: Selector,
    /// Of ConfigMaps and Secrets.
    pub selector: Selector,
    pub ignored_kind: Option<ConfigKind>,
    /// A workload without an `auto` annotation counts as having one.
    pub auto_all: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Strategy {
    #[default]
    EnvVars,
    Annotations,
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

    pub fn kinds(&self) -> impl Iterator<Item = ConfigKind> {
        ConfigKind::ALL.into_iter().filter(|kind| self.ignored_kind != Some(*kind))
    }

    fn sees(&self, config: &Config) -> bool {
        self.ignored_kind != Some(config.kind) && self.selector.matches(&config.labels)
    }
}

/// A Reloader that runs in the cluster, known by its image.
pub fn rival(index: &Index) -> Option<Name> {
    let is_reloader = |image: &str| image.contains("stakater/reloader");
    let is_running = |found: &&Workload| found.counts.current > 0 && found.template.images().any(is_reloader);
    index.deployments.iter().find(is_running).map(|found| Name::of(&found.meta))
}
