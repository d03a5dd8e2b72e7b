//! The reload controller's options, which the flags of `serve` set.

use serde::{Deserialize, Serialize};

use crate::{
    api::{ConfigKind, Selector},
    object::config::Config,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub strategy: Strategy,
    /// Changes within this time of the first give one rollout.
    pub window_ms: u64,
    /// An empty list stands for all namespaces.
    pub namespaces: Vec<String>,
    pub ignored_namespaces: Vec<String>,
    pub namespace_selector: Selector,
    /// Only the ConfigMaps and Secrets that match this cause reloads.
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
    pub fn kinds(&self) -> impl Iterator<Item = ConfigKind> {
        ConfigKind::ALL.into_iter().filter(|kind| self.ignored_kind != Some(*kind))
    }

    pub(crate) fn selects(&self, config: &Config) -> bool {
        self.ignored_kind != Some(config.kind) && self.selector.matches(&config.labels)
    }
}
