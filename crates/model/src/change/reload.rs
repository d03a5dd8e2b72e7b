//! Whom a change to a config restarts, and whom it does not.

use serde::{Deserialize, Serialize};

use super::{
    Plan,
    forecast::{BeforeAfter, ChangedObjects},
};
use crate::{
    api::{Kind, Problem, Target, Warning},
    cache::Snapshot,
    controller::reload::other_reloader,
    object::{
        Workload,
        config::{Baselines, Config},
    },
};

const MAX_USERS: usize = 200;

/// A workload that uses a config, or restarts for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reload {
    pub workload: Target,
    pub fate: ReloadOutcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReloadOutcome {
    Restarts,
    /// It asks to, and this console runs no reload controller.
    Off,
    /// It asks to, and the controller's filters leave it out.
    Filtered,
    Stays,
    /// What it uses is deleted.
    Breaks,
}

impl ReloadOutcome {
    /// Whether the workload goes on with the old values until somebody restarts it.
    pub fn leaves_stale(self) -> bool {
        !matches!(self, Self::Restarts | Self::Breaks)
    }

    /// `None` for a workload that has nothing to do with the config.
    pub(crate) fn of(snapshot: &Snapshot<'_>, workload: &Workload, config: &Config) -> Option<Self> {
        let options = snapshot.connection.reload.as_ref();
        match options {
            _ if !workload.reload.reloads(config, options.is_some_and(|options| options.auto_all)) => {
                workload
                    .reload
                    .uses
                    .contains_key(&(config.kind, config.meta.name.clone()))
                    .then_some(Self::Stays)
            }
            None => Some(Self::Off),
            Some(options)
                if options.sees(config) && options.serves(snapshot.index, &config.meta.namespace) =>
            {
                Some(Self::Restarts)
            }
            Some(_) => Some(Self::Filtered),
        }
    }
}

impl Reload {
    pub(crate) fn all_of(snapshot: &Snapshot<'_>, config: &Config) -> Vec<Self> {
        let one = |workload: &Workload| {
            Some(Self { workload: workload.target(), fate: ReloadOutcome::of(snapshot, workload, config)? })
        };
        snapshot.index.workloads_in(&config.meta.namespace).filter_map(one).collect()
    }
}

/// Adds the reloads to the plan, and their new templates to the shifts.
pub fn add_reloads(
    snapshot: &Snapshot<'_>,
    changed: &mut ChangedObjects,
    plan: &mut Plan,
) -> Result<(), Problem> {
    let (mut all, mut left_out) = (Vec::<Reload>::new(), Vec::new());
    for BeforeAfter { before, after } in &changed.configs {
        let Some(config) = after.as_ref().or(before.as_ref()) else { continue };
        let namespace = &config.meta.namespace;
        let ledger = snapshot
            .index
            .configs(config.kind)
            .get(namespace, Baselines::NAME)
            .and_then(|holder| holder.ledger.as_deref()?.as_ref().ok());
        let fate = |workload: &Workload| match (before, after) {
            (Some(before), Some(after)) => {
                ReloadOutcome::of(snapshot, workload, after).filter(|_| before.hash != after.hash)
            }
            (_, None) => workload
                .reload
                .uses
                .contains_key(&(config.kind, config.meta.name.clone()))
                .then_some(ReloadOutcome::Breaks),
            // It may have been there before, with other data.
            (None, _) => ReloadOutcome::of(snapshot, workload, config).filter(|_| {
                ledger.is_some_and(|ledger| {
                    ledger.differs(&Baselines::key(workload.kind, &workload.meta.uid), config)
                })
            }),
        };
        all.extend(
            snapshot
                .index
                .workloads_in(namespace)
                .filter_map(|workload| Some(Reload { workload: workload.target(), fate: fate(workload)? })),
        );
        for kind in
            [Kind::DaemonSets, Kind::Deployments, Kind::StatefulSets].into_iter().filter(|_| before.is_some())
        {
            snapshot.access.optional(kind, Some(namespace), &mut left_out)?;
        }
    }
    all.sort_by_key(|reload| (reload.workload.uid.clone(), reload.fate));
    all.dedup_by(|later, first| later.workload == first.workload);
    all.sort_by_key(|reload| (reload.fate, reload.workload.id.to_string()));
    for Reload { workload: Target { id, uid }, .. } in
        all.iter().filter(|reload| reload.fate == ReloadOutcome::Restarts)
    {
        let workload = snapshot
            .index
            .workloads_in(id.namespace.as_deref().unwrap_or_default())
            .find(|found| found.meta.uid == *uid);
        let is_shifted = changed
            .workloads
            .iter()
            .filter_map(|change| change.before.as_ref())
            .any(|other| other.meta.uid == *uid);
        let restarted = |workload: &Workload| BeforeAfter {
            before: Some(workload.clone()),
            after: Some(Workload { digest: !workload.digest, ..workload.clone() }),
        };
        changed.workloads.extend(workload.filter(|_| !is_shifted).map(restarted));
    }
    let rival = other_reloader(snapshot.index)
        .filter(|_| !all.is_empty())
        .map(|name| Warning::Reloader { name: name.to_string() });
    left_out.sort();
    left_out.dedup();
    plan.warnings.extend(
        left_out.into_iter().map(|kind| Warning::PartialForecast { kind }).chain(rival).map(Into::into),
    );
    plan.more_reloads = all.len().saturating_sub(MAX_USERS);
    all.truncate(MAX_USERS);
    plan.reloads = all;
    Ok(())
}
