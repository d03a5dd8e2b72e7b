//! One version of a workload's pod template.

use std::sync::Arc;

use super::{Meta, Owner, Pod, placement::Placement};

/// A ControllerRevision, or a Deployment's ReplicaSet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Revision {
    pub meta: Meta,
    pub owner: Option<Owner>,
    /// What its pods have as their `revision_hash`.
    pub hash: String,
    pub number: i64,
    /// The [`super::template_digest`] of its pod template.
    pub digest: u64,
    /// Its [`super::template_digest_without_restarts`]. Only a ControllerRevision has one.
    pub digest_without_restarts: u64,
    pub cause: Option<String>,
    pub images: Vec<String>,
    pub init_images: Vec<String>,
    /// When a ControllerRevision last came back, under a new number.
    pub returned: Option<i64>,
    /// The serial of the last reload that the workload had when this revision was made.
    pub reload_serial: Option<u64>,
    /// Only a DaemonSet's revision has this.
    pub placement: Option<Arc<Placement>>,
    /// The DaemonSet had a guard's settings when this revision was made.
    pub was_guarded: bool,
}

impl Revision {
    pub(crate) fn has(&self, pod: &Pod) -> bool {
        pod.revision_hash.as_ref() == Some(&self.hash)
    }
}
