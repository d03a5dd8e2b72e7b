//! Brings the baselines of one kind of config up to date, and finds the configs that differ from them.

use std::collections::BTreeMap;

use super::{
    BaselinesUpdate, other_reloader, other_rollout::OtherRollout, patch::ChangedConfig, storage::Storage,
};
use crate::{
    api::{ConfigKind, Problem},
    cache::Snapshot,
    object::{
        Workload,
        config::{Baseline, Baselines, Config, VersionChange},
        reload::{LastReload, MAX_SERIAL, Options},
    },
};

/// A workload remembers this many deleted configs, in case they come back with other data.
const MAX_DELETED_CONFIGS: usize = 50;

/// The configs that a workload has yet to restart for.
#[derive(Default)]
pub struct Changes {
    pub due: Vec<ChangedConfig>,
    /// Somebody else's rollout is bringing these to the pods.
    pub under_way: Vec<ChangedConfig>,
}

pub struct BaselinesBuilder<'a> {
    snapshot: &'a Snapshot<'a>,
    options: &'a Options,
    kind: ConfigKind,
    storage: Storage<'a>,
    /// The stored baselines come first. Those of the last pass follow, since they may not have been stored yet.
    known: Vec<&'a Baselines>,
    next: Baselines,
}

impl<'a> BaselinesBuilder<'a> {
    pub fn new(
        snapshot: &'a Snapshot<'a>,
        options: &'a Options,
        kind: ConfigKind,
        namespace: &'a str,
        remembered: impl Iterator<Item = &'a Baselines>,
    ) -> Result<Self, Problem> {
        snapshot.check_current(&[kind.cached()], namespace)?;
        let storage = Storage::read(snapshot.index, kind, namespace)?;
        // A workload of a kind that this console cannot see may still exist, so it keeps its baseline.
        let is_unseen = |key: &str| {
            Baselines::kind_of_key(key)
                .is_none_or(|kind| snapshot.check_current(&[kind.cached()], namespace).is_err())
        };
        let mut next = Baselines::default();
        for (key, part) in
            storage.stored().flat_map(|stored| &stored.workloads).filter(|(key, _)| is_unseen(key))
        {
            // With the lowest serial of its parts, the whole catches up on all that any part has missed.
            let whole = next.workloads.entry(key.clone()).or_insert_with(|| part.clone());
            whole.serial = whole.serial.min(part.serial);
            whole.configs.extend(part.configs.clone());
        }
        let known = storage.stored().chain(remembered).collect();
        Ok(Self { snapshot, options, kind, storage, known, next })
    }

    /// Adds the configs that the workload has yet to restart for to `changes`. Returns the serial of its last reload.
    pub fn add_workload(&mut self, workload: &Workload, changes: &mut Changes) -> u64 {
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
            let recorded = self.known.iter().find_map(|baselines| baselines.change_of(config));
            let change = recorded.unwrap_or(config.changed);
            let outdated = known_versions
                .get(name)
                .filter(|known| **known != current && self.needs_reload(workload, config, serial));
            let outdated = outdated.map(|known| (known, OtherRollout::of(self.snapshot, workload, change)));
            match outdated {
                // The baseline keeps the old version until the pods have the new one.
                Some((known, OtherRollout::None)) => {
                    changes.due.push(ChangedConfig::of(config, self.key_digests(known)));
                    versions.insert(name.clone(), known.clone());
                    continue;
                }
                Some((known, OtherRollout::UnderWay)) => {
                    changes.under_way.push(ChangedConfig::of(config, self.key_digests(known)));
                    versions.insert(name.clone(), known.clone());
                }
                Some((_, OtherRollout::Complete)) | None => {
                    self.next.keys.entry(current.clone()).or_insert_with(|| config.keys.clone());
                    versions.insert(name.clone(), current.clone());
                }
            }
            self.next.changed.insert(name.clone(), VersionChange { version: current, change });
        }
        if !versions.is_empty() {
            let key = Baselines::key(workload.kind, &workload.meta.uid);
            self.next.workloads.insert(key, Baseline { serial, configs: versions });
        }
        serial
    }

    pub fn finish(mut self) -> Vec<BaselinesUpdate> {
        // An old version keeps its keys' digests, so that its reload can name the keys that changed. It keeps its
        // time too, in case the config goes back to it.
        for (name, version) in self.next.workloads.values().flat_map(|baseline| &baseline.configs) {
            if !self.next.keys.contains_key(version)
                && let Some(digests) = self.key_digests(version)
            {
                self.next.keys.insert(version.clone(), digests.to_vec());
            }
            if !self.next.changed.contains_key(name)
                && let Some(change) = self.known.iter().find_map(|baselines| baselines.changed.get(name))
            {
                self.next.changed.insert(name.clone(), change.clone());
            }
        }
        self.storage.split(&self.next)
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

    /// Merges the known baselines with the workload's own record of its reloads. For each config, the version with
    /// the highest serial counts.
    fn latest_baseline(&self, workload: &Workload) -> Baseline {
        let key = Baselines::key(workload.kind, &workload.meta.uid);
        let mut latest: BTreeMap<&String, (u64, String)> = BTreeMap::new();
        for Baseline { serial, configs } in
            self.known.iter().filter_map(|baselines| baselines.workloads.get(&key))
        {
            let serial = if *serial < MAX_SERIAL { *serial } else { 0 };
            for (name, version) in configs {
                if latest.get(name).is_none_or(|(highest, _)| serial > *highest) {
                    latest.insert(name, (serial, version.clone()));
                }
            }
        }
        let last_reload = workload.reload.last.as_ref();
        for reloaded in last_reload.into_iter().flat_map(LastReload::versions) {
            if let Some(known) = latest.get_mut(&reloaded.name)
                && reloaded.kind == self.kind
                && reloaded.serial > known.0
            {
                *known = (reloaded.serial, reloaded.version);
            }
        }
        let serials = latest.values().map(|(serial, _)| *serial).chain(last_reload.map(LastReload::serial));
        Baseline {
            serial: serials.max().unwrap_or(0) % MAX_SERIAL,
            configs: latest.into_iter().map(|(name, (_, version))| (name.clone(), version)).collect(),
        }
    }

    fn key_digests(&self, version: &str) -> Option<&'a [(String, String)]> {
        self.known.iter().find_map(|baselines| baselines.keys.get(version)).map(Vec::as_slice)
    }
}
