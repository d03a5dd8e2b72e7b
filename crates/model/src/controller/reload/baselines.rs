//! Brings the baselines of one kind of config up to date, and finds the configs that differ from them.

use std::collections::BTreeMap;

use super::{BaselinesUpdate, other_reloader, patch::ChangedConfig};
use crate::{
    api::{ConfigKind, Problem, WorkloadKind},
    cache::Snapshot,
    object::{
        Workload,
        config::{Baseline, Baselines, Config},
        reload::Options,
    },
};

/// A workload remembers this many deleted configs, in case they come back with other data.
const MAX_DELETED_CONFIGS: usize = 50;

pub struct BaselinesBuilder<'a> {
    snapshot: &'a Snapshot<'a>,
    options: &'a Options,
    kind: ConfigKind,
    /// This is the ConfigMap or Secret in which the baselines are stored.
    storage: Option<&'a Config>,
    stored: Option<&'a Baselines>,
    /// These come from the last pass, and may not have been stored yet.
    remembered: Option<&'a Baselines>,
    next: Baselines,
}

impl<'a> BaselinesBuilder<'a> {
    pub fn new(
        snapshot: &'a Snapshot<'a>,
        options: &'a Options,
        kind: ConfigKind,
        namespace: &str,
        remembered: Option<&'a Baselines>,
    ) -> Result<Self, Problem> {
        snapshot.access.check(kind.cached(), Some(namespace))?;
        let storage = snapshot.index.configs(kind).get(namespace, Baselines::NAME);
        let stored = match storage.and_then(|storage| storage.ledger.as_deref()) {
            Some(Ok(stored)) => Some(stored),
            Some(Err(problem)) => return Err(problem.clone()),
            None => None,
        };
        // A workload of a kind that this console cannot see may still exist, so it keeps its baseline.
        let mut next = Baselines::default();
        for (key, baseline) in stored.iter().flat_map(|stored| &stored.workloads) {
            let workload_kind = key.split('/').next().and_then(WorkloadKind::named);
            let is_visible = workload_kind
                .is_some_and(|kind| snapshot.access.check(kind.cached(), Some(namespace)).is_ok());
            if !is_visible {
                next.workloads.insert(key.clone(), baseline.clone());
            }
        }
        Ok(Self { snapshot, options, kind, storage, stored, remembered, next })
    }

    /// Adds the configs that the workload has yet to restart for to `changes`. Returns the serial of its last reload.
    pub fn add_workload(&mut self, workload: &Workload, changes: &mut Vec<ChangedConfig>) -> u64 {
        let Baseline { serial, configs: known_versions } = self.latest_baseline(workload);
        let configs = self.snapshot.index.configs(self.kind);
        let mut versions: BTreeMap<_, _> = known_versions
            .iter()
            .filter(|(name, _)| {
                configs.get(&workload.meta.namespace, name).is_none() && self.is_tracked(workload, name)
            })
            .take(MAX_DELETED_CONFIGS)
            .map(|(name, version)| (name.clone(), version.clone()))
            .collect();
        for config in self.candidates(workload) {
            let name = &config.meta.name;
            if versions.contains_key(name) || !self.is_tracked(workload, name) {
                continue;
            }
            let current = Baselines::version(config);
            match known_versions.get(name) {
                // The baseline keeps the old version until the workload has been reloaded.
                Some(known) if *known != current && self.needs_reload(workload, config, serial) => {
                    changes.push(ChangedConfig::of(config, self.key_digests(known)));
                    versions.insert(name.clone(), known.clone());
                }
                _ => {
                    self.next.keys.entry(current.clone()).or_insert_with(|| config.keys.clone());
                    versions.insert(name.clone(), current);
                }
            }
        }
        if !versions.is_empty() {
            let key = Baselines::key(workload.kind, &workload.meta.uid);
            self.next.workloads.insert(key, Baseline { serial, configs: versions });
        }
        serial
    }

    pub fn finish(mut self) -> BaselinesUpdate {
        // An old version keeps its keys' digests, so that its reload can name the keys that changed.
        for version in self.next.workloads.values().flat_map(|baseline| baseline.configs.values()) {
            if !self.next.keys.contains_key(version)
                && let Some(digests) = self.key_digests(version)
            {
                self.next.keys.insert(version.clone(), digests.to_vec());
            }
        }
        BaselinesUpdate {
            kind: self.kind,
            replaces: self.storage.map(|storage| storage.resource_version.clone()),
            is_stored: self.next == *self.stored.unwrap_or(&Baselines::default()),
            ledger: self.next,
        }
    }

    /// Returns the existing configs that the workload's rules could apply to. One can come up twice.
    fn candidates(&self, workload: &Workload) -> Vec<&'a Config> {
        let configs = self.snapshot.index.configs(self.kind);
        let namespace = &workload.meta.namespace;
        if workload.reload.has_patterns(self.kind) {
            configs.in_namespace(namespace).filter(|config| config.ledger.is_none()).collect()
        } else {
            workload.reload.names(self.kind).filter_map(|name| configs.get(namespace, name)).collect()
        }
    }

    /// Whether a config of this name would reload the workload, given the right annotations. One write can both
    /// change a config's data and add those annotations, so its version must be known beforehand.
    fn is_tracked(&self, workload: &Workload, name: &str) -> bool {
        let matching =
            Config { is_match: true, ..Config::placeholder(self.kind, &workload.meta.namespace, name) };
        workload.reload.reloads(&matching, self.options.auto_all)
    }

    /// Whether a config that has changed should restart the workload.
    fn needs_reload(&self, workload: &Workload, config: &Config, last_serial: u64) -> bool {
        if !self.options.selects(config) || !workload.reload.reloads(config, self.options.auto_all) {
            return false;
        }
        // If the template has the new hash already, another Reloader has restarted the workload. The exception is a
        // workload that Rollcall has reloaded, with no other Reloader around: there a rollback brought the hash back.
        let is_reloaded_by_another = workload.reload.template_has_hash_of(config)
            && (last_serial == 0 || other_reloader(self.snapshot.index).is_some());
        !is_reloaded_by_another
    }

    /// Merges the stored and the remembered baseline, and then the workload's last reload if neither has it yet.
    fn latest_baseline(&self, workload: &Workload) -> Baseline {
        let key = Baselines::key(workload.kind, &workload.meta.uid);
        let sources = [self.remembered, self.stored].into_iter().flatten();
        let mut oldest_first: Vec<_> =
            sources.filter_map(|baselines| baselines.workloads.get(&key)).collect();
        oldest_first.sort_by_key(|baseline| baseline.serial);
        let mut latest = Baseline {
            serial: oldest_first.last().map_or(0, |baseline| baseline.serial),
            configs: oldest_first.iter().flat_map(|baseline| baseline.configs.clone()).collect(),
        };
        if let Some(last_reload) = &workload.reload.last
            && last_reload.serial > latest.serial
        {
            for config in last_reload.configs.iter().filter(|config| config.kind == self.kind) {
                if let Some(version) = latest.configs.get_mut(&config.name) {
                    version.clone_from(&config.version);
                }
            }
            latest.serial = last_reload.serial;
        }
        latest
    }

    fn key_digests(&self, version: &str) -> Option<&'a [(String, String)]> {
        let mut sources = [self.stored, self.remembered].into_iter().flatten();
        sources.find_map(|baselines| baselines.keys.get(version)).map(Vec::as_slice)
    }
}
