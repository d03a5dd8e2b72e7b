//! Brings one kind's ledger up to date, and finds the changes on the way.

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

/// How many deleted configs a workload remembers, in case they come back with other data.
const MAX_ABSENT: usize = 50;

pub struct BaselinesBuilder<'a> {
    snapshot: &'a Snapshot<'a>,
    options: &'a Options,
    kind: ConfigKind,
    holder: Option<&'a Config>,
    stored: Option<&'a Baselines>,
    remembered: Option<&'a Baselines>,
    next: Baselines,
}

impl<'a> BaselinesBuilder<'a> {
    pub fn open(
        snapshot: &'a Snapshot<'a>,
        options: &'a Options,
        kind: ConfigKind,
        namespace: &str,
        remembered: Option<&'a Baselines>,
    ) -> Result<Self, Problem> {
        snapshot.access.check(kind.cached(), Some(namespace))?;
        let holder = snapshot.index.configs(kind).get(namespace, Baselines::NAME);
        let stored = holder
            .and_then(|holder| holder.ledger.as_deref())
            .map(Result::as_ref)
            .transpose()
            .map_err(Clone::clone)?;
        // A workload of a kind that cannot be seen is not gone.
        let is_seen = |key: &str| {
            let kind = key.split('/').next().and_then(WorkloadKind::named);
            kind.is_some_and(|kind| snapshot.access.check(kind.cached(), Some(namespace)).is_ok())
        };
        let unseen = stored.iter().flat_map(|ledger| &ledger.workloads).filter(|(key, _)| !is_seen(key));
        let next = Baselines {
            workloads: unseen.map(|(key, own)| (key.clone(), own.clone())).collect(),
            ..Baselines::default()
        };
        Ok(Self { snapshot, options, kind, holder, stored, remembered, next })
    }

    /// Adds what the workload has yet to restart for to `changes`, and returns the serial of its last reload.
    pub fn enter(&mut self, workload: &Workload, changes: &mut Vec<ChangedConfig>) -> u64 {
        let (rules, namespace, configs) =
            (&workload.reload, &workload.meta.namespace, self.snapshot.index.configs(self.kind));
        let Baseline { serial, configs: known } = self.baseline(workload);
        // One write can change a config and make it count, so those that might are followed too.
        let may_count = |name: &str| {
            rules.reloads(
                &Config { is_match: true, ..Config::stand_in(self.kind, namespace, name) },
                self.options.auto_all,
            )
        };
        let absent =
            known.iter().filter(|(name, _)| configs.get(namespace, name).is_none() && may_count(name));
        let mut own: BTreeMap<_, _> =
            absent.take(MAX_ABSENT).map(|(name, version)| (name.clone(), version.clone())).collect();
        let candidates: Vec<_> = match rules.has_patterns(self.kind) {
            true => configs.in_namespace(namespace).filter(|config| config.ledger.is_none()).collect(),
            false => rules.names(self.kind).filter_map(|name| configs.get(namespace, name)).collect(),
        };
        for config in candidates.into_iter().filter(|config| may_count(&config.meta.name)) {
            let (name, now) = (&config.meta.name, Baselines::version(config));
            // A hash that is there already is another Reloader's doing, unless one of ours has been rolled back.
            let is_done = || {
                rules.is_marked_for(config) && (serial == 0 || other_reloader(self.snapshot.index).is_some())
            };
            let counts = || self.options.sees(config) && rules.reloads(config, self.options.auto_all);
            match known.get(name).filter(|then| **then != now && counts() && !is_done()) {
                _ if own.contains_key(name) => {}
                Some(then) => {
                    changes.push(ChangedConfig::of(config, self.keys(then)));
                    own.insert(name.clone(), then.clone());
                }
                None => {
                    self.next.keys.entry(now.clone()).or_insert_with(|| config.keys.clone());
                    own.insert(name.clone(), now);
                }
            }
        }
        self.next.workloads.extend(
            (!own.is_empty()).then(|| {
                (Baselines::key(workload.kind, &workload.meta.uid), Baseline { serial, configs: own })
            }),
        );
        serial
    }

    pub fn close(mut self) -> BaselinesUpdate {
        let versions = self.next.workloads.values().flat_map(|own| own.configs.values());
        let lacking = versions.filter(|version| !self.next.keys.contains_key(*version));
        let kept: Vec<_> =
            lacking.filter_map(|version| Some((version.clone(), self.keys(version)?.to_vec()))).collect();
        self.next.keys.extend(kept);
        BaselinesUpdate {
            kind: self.kind,
            replaces: self.holder.map(|holder| holder.resource_version.clone()),
            is_stored: self.next == *self.stored.unwrap_or(&Baselines::default()),
            ledger: self.next,
        }
    }

    /// The latest that is known, with the workload's last reload if no ledger has it yet.
    fn baseline(&self, workload: &Workload) -> Baseline {
        let key = Baselines::key(workload.kind, &workload.meta.uid);
        let mut all: Vec<_> = [self.remembered, self.stored]
            .into_iter()
            .flatten()
            .filter_map(|ledger| ledger.workloads.get(&key))
            .collect();
        all.sort_by_key(|own| own.serial);
        let mut baseline = Baseline {
            serial: all.last().map_or(0, |own| own.serial),
            configs: all.iter().flat_map(|own| own.configs.clone()).collect(),
        };
        if let Some(last) = workload.reload.last.as_ref().filter(|last| last.serial > baseline.serial) {
            for config in last.configs.iter().filter(|config| config.kind == self.kind) {
                baseline
                    .configs
                    .entry(config.name.clone())
                    .and_modify(|version| version.clone_from(&config.version));
            }
            baseline.serial = last.serial;
        }
        baseline
    }

    fn keys(&self, version: &str) -> Option<&'a [(String, String)]> {
        [self.stored, self.remembered]
            .into_iter()
            .flatten()
            .find_map(|ledger| ledger.keys.get(version))
            .map(Vec::as_slice)
    }
}
