//! A workload's revisions, and where each runs.

use serde::{Deserialize, Serialize};

use crate::{
    api::{Kind, Name, Problem, Target, WorkloadKind},
    cache::Snapshot,
    object::{Revision, reload::LastReload},
};

const MAX_REVISIONS: usize = 100;

const NAMED_NODES: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub target: Target,
    /// The revisions are ordered newest first.
    pub revisions: Vec<Row>,
    pub left_out: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub number: i64,
    pub created: i64,
    pub cause: Option<String>,
    /// A revision that comes back keeps its cause. This is the cause of its coming back.
    pub later_cause: Option<String>,
    /// When the revision last came back, if it has.
    #[serde(default)]
    pub returned: Option<i64>,
    pub images: Vec<String>,
    #[serde(default)]
    pub init_images: Vec<String>,
    pub is_current: bool,
    /// The revision has failed a guarded rollout.
    pub is_rejected: bool,
    /// A person has aborted its guarded rollout.
    #[serde(default)]
    pub is_aborted: bool,
    pub pods: usize,
    pub node_count: usize,
    /// The names of the first few nodes that run it.
    pub nodes: Vec<String>,
}

pub fn history(snapshot: &Snapshot<'_>, kind: WorkloadKind, name: &Name) -> Result<History, Problem> {
    let workload = snapshot.workload(kind, name)?;
    let mut left_out = Vec::new();
    snapshot.access.check(kind.revisions(), Some(&name.namespace))?;
    snapshot.access.optional(Kind::Pods, Some(&name.namespace), &mut left_out)?;
    let current = snapshot.index.current_revision(workload).map(|revision| revision.number);
    let state = workload.guard_state().ok().flatten().unwrap_or_default();
    // A reload's cause stays on the workload until somebody removes it, and so is copied to later revisions.
    let has_inherited_reload = |revision: &Revision| {
        let is_source = |earlier: &Revision| {
            (earlier.meta.created, earlier.number) < (revision.meta.created, revision.number)
                && (&earlier.cause, earlier.reload_serial) == (&revision.cause, revision.reload_serial)
        };
        revision.cause.as_ref().is_some_and(|cause| cause.starts_with(LastReload::CAUSE_PREFIX))
            && snapshot.index.revisions_of(&workload.meta).any(is_source)
    };
    let is_of_no_revision = |cause: &String| {
        snapshot.index.revisions_of(&workload.meta).all(|any| any.cause.as_ref() != Some(cause))
    };
    let row = |revision: &Revision| {
        let pods = snapshot.index.pods_of(&workload.meta).filter(|pod| pod.is_alive() && revision.has(pod));
        let mut nodes: Vec<_> = pods.map(|pod| &pod.node).collect();
        let pods = nodes.len();
        let is_current = current == Some(revision.number);
        nodes.retain(|node| !node.is_empty());
        nodes.sort();
        nodes.dedup();
        Row {
            number: revision.number,
            created: revision.meta.created,
            cause: revision.cause.clone().filter(|_| !has_inherited_reload(revision)),
            later_cause: workload
                .rollback_causes
                .of_revision(revision.number)
                .or(workload.cause.as_ref().filter(|cause| is_current && is_of_no_revision(cause)))
                .cloned(),
            returned: revision.returned,
            images: revision.images.clone(),
            init_images: revision.init_images.clone(),
            is_current,
            is_rejected: state.rejected.contains(&revision.hash) && !state.aborted.contains(&revision.hash),
            is_aborted: state.aborted.contains(&revision.hash),
            pods,
            node_count: nodes.len(),
            nodes: nodes.into_iter().take(NAMED_NODES).cloned().collect(),
        }
    };

    Ok(History {
        target: workload.target(),
        revisions: snapshot.revisions_of(workload).into_iter().take(MAX_REVISIONS).map(row).collect(),
        left_out,
    })
}
