//! The cache at one moment, as one user may see it.

use std::collections::HashMap;

use super::{Access, Connection, Index};
use crate::{
    api::{Kind, Name, Problem, Target, WorkloadKind},
    object::{Pod, Revision, Workload, drain::Drain},
};

/// All that a view, a forecast or a controller may draw on.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub index: &'a Index,
    pub access: &'a Access,
    pub connection: &'a Connection,
    /// The latest drain of each node, by the node's UID.
    pub drains: &'a HashMap<String, Drain>,
    /// The controllers' errors: why the last action of each failed. A guard's is under its DaemonSet's UID, and a
    /// reload's under `reload/` and its workload's UID or its namespace. A replacement of pods has `replace/`.
    pub hitches: &'a HashMap<String, Problem>,
    /// The time, in Unix seconds.
    pub now: i64,
}

impl<'a> Snapshot<'a> {
    /// Fails unless these kinds can be seen in the namespace, and are current. A controller asks before it decides.
    pub(crate) fn check_current(&self, kinds: &[Kind], namespace: &str) -> Result<(), Problem> {
        for kind in kinds {
            self.access.check(*kind, Some(namespace).filter(|_| !Kind::CLUSTER_WIDE.contains(kind)))?;
        }
        self.connection.check_current(kinds, Some(namespace))
    }

    pub(crate) fn workload(&self, kind: WorkloadKind, name: &Name) -> Result<&'a Workload, Problem> {
        self.access.check(kind.cached(), Some(&name.namespace))?;
        self.index
            .workloads(kind)
            .and_then(|all| all.get(&name.namespace, &name.name))
            .ok_or(Problem::NotFound)
    }

    /// Fails if another workload has taken the target's name.
    pub(crate) fn targeted_workload(&self, Target { id, uid }: &Target) -> Result<&'a Workload, Problem> {
        let kind = WorkloadKind::of(id).ok_or_else(|| Problem::wrong_kind(id))?;
        let name = Name { namespace: id.namespace.clone().unwrap_or_default(), name: id.name.clone() };
        let workload = self.workload(kind, &name)?;
        if workload.meta.uid == *uid { Ok(workload) } else { Err(Problem::Replaced) }
    }

    pub fn daemon_set(&self, name: &Name) -> Result<&'a Workload, Problem> {
        self.workload(WorkloadKind::DaemonSet, name)
    }

    pub fn pod(&self, name: &Name) -> Result<&'a Pod, Problem> {
        self.access.check(Kind::Pods, Some(&name.namespace))?;
        self.index.pods.get(&name.namespace, &name.name).ok_or(Problem::NotFound)
    }

    /// A workload's pods, or the one pod that is named.
    pub(crate) fn pods_of(&self, kind: WorkloadKind, name: &Name) -> Result<Vec<&'a Pod>, Problem> {
        self.access.check(Kind::Pods, Some(&name.namespace))?;
        match kind {
            WorkloadKind::Pod => return Ok(vec![self.pod(name)?]),
            WorkloadKind::Deployment => self.access.check(Kind::ReplicaSets, Some(&name.namespace))?,
            _ => {}
        }
        Ok(self.index.pods_of(&self.workload(kind, name)?.meta).collect())
    }

    /// A workload's revisions, newest first. There are none for a user who may not list them.
    pub(crate) fn revisions_of(&self, workload: &'a Workload) -> Vec<&'a Revision> {
        let is_seen = self.access.check(workload.kind.revisions(), Some(&workload.meta.namespace)).is_ok();
        let mut revisions: Vec<_> = self.index.revisions_of(&workload.meta).filter(|_| is_seen).collect();
        revisions.sort_by_key(|revision| std::cmp::Reverse(revision.number));
        revisions
    }

    /// The DaemonSets that can be seen, with their pods.
    pub(crate) fn daemon_sets_with_pods(&self) -> impl Iterator<Item = &'a Workload> {
        self.index.daemon_sets.iter().filter(|daemon_set| {
            let namespace = Some(daemon_set.meta.namespace.as_str());
            [Kind::DaemonSets, Kind::Pods].iter().all(|&kind| self.access.check(kind, namespace).is_ok())
        })
    }
}
