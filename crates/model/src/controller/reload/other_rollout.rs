//! Tells whether a rollout that somebody else started brings a changed config to the pods, so that a reload would
//! restart them a second time.

use crate::{
    api::Kind,
    cache::Snapshot,
    object::{Workload, config::DataChange},
};

/// A file's objects are written one after another, so a template can change this long before its config does.
const SAME_FILE_SECONDS: i64 = 2;

#[derive(PartialEq)]
pub enum OtherRollout {
    /// This is also the answer in doubt, which costs one rollout too many.
    None,
    /// The reload is not due, but will be if that rollout is undone.
    UnderWay,
    /// Every pod has started since the change.
    Complete,
}

impl OtherRollout {
    pub fn of(snapshot: &Snapshot<'_>, workload: &Workload, change: DataChange) -> Self {
        let Snapshot { index, .. } = snapshot;
        let kinds = [Kind::Pods, workload.kind.revisions()];
        if !change.is_observed || snapshot.check_current(&kinds, &workload.meta.namespace).is_err() {
            return Self::None;
        }
        let Some(current) = index.current_revision(workload) else {
            let awaits_revision = workload.observed_generation < workload.generation;
            return if awaits_revision { Self::UnderWay } else { Self::None };
        };
        let earlier = index.revisions_of(&workload.meta).filter(|revision| revision.number < current.number);
        let Some(previous) = earlier.max_by_key(|revision| revision.number) else { return Self::None };
        // A template that has come back has an old revision, whose creation says nothing about this rollout.
        let is_new = current.meta.created >= previous.meta.created.max(change.at - SAME_FILE_SECONDS);
        let is_from_reload =
            current.reload_serial.is_some() && current.reload_serial != previous.reload_serial;
        // A pod can mount the old data long before its containers start.
        let older_pods =
            || index.pods_of(&workload.meta).filter(|pod| pod.is_alive() && pod.meta.created < change.at);
        if !is_new || is_from_reload || older_pods().any(|pod| current.has(pod)) {
            Self::None
        } else if older_pods().next().is_some() {
            Self::UnderWay
        } else {
            Self::Complete
        }
    }
}
