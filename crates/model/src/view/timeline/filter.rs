//! Which entries a query asks for.

use foldhash::HashMap;

use super::Query;
use crate::{
    api::{ConfigKind, Kind},
    cache::{
        PodNameMatcher, Snapshot,
        timeline::{StoredEntry, What},
    },
    object::Workload,
};

/// Finding a workload's pods by name walks them all, so a part of a name stands for only this many workloads.
const MAX_WORKLOADS: usize = 20;

pub(super) struct Filter<'a> {
    query: &'a Query,
    node: Wanted<'a>,
    workload: Wanted<'a>,
    /// The workloads that are asked for and still exist, by namespace.
    workloads: HashMap<&'a str, Vec<(&'a Workload, PodNameMatcher)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted<'a> {
    Any,
    Named(&'a str),
    Containing(&'a str),
}

impl<'a> Wanted<'a> {
    fn new(text: &'a str, is_whole_name: impl FnOnce(&str) -> bool) -> Self {
        match text.trim() {
            "" => Self::Any,
            name if is_whole_name(name) => Self::Named(name),
            part => Self::Containing(part),
        }
    }

    fn admits(self, name: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Named(wanted) => name == wanted,
            Self::Containing(part) => name.contains(part),
        }
    }
}

impl<'a> Filter<'a> {
    pub fn new(snapshot: &Snapshot<'a>, query: &'a Query) -> Self {
        let index = snapshot.index;
        let candidates = || {
            let all = [&index.daemon_sets, &index.deployments, &index.stateful_sets]
                .into_iter()
                .flat_map(|table| table.iter());
            all.filter(|found| {
                query.workload_kind.is_none_or(|kind| kind == found.kind)
                    && query.namespace().is_none_or(|namespace| namespace == found.meta.namespace)
            })
        };
        let workload =
            Wanted::new(query.workload_name(), |name| candidates().any(|found| found.meta.name == name));
        let mut workloads: HashMap<_, Vec<_>> = HashMap::default();
        if workload != Wanted::Any {
            for found in candidates().filter(|found| workload.admits(&found.meta.name)).take(MAX_WORKLOADS) {
                workloads
                    .entry(found.meta.namespace.as_str())
                    .or_default()
                    .push((found, PodNameMatcher::of(index, found)));
            }
        }
        Self {
            query,
            node: Wanted::new(&query.node, |name| index.nodes.get("", name).is_some()),
            workload,
            workloads,
        }
    }

    /// Whether entries of this kind can be among those that are asked for.
    pub fn can_match(&self, kind: Kind) -> bool {
        match kind {
            Kind::Events => !self.query.hides_warnings,
            Kind::Nodes => self.query.namespace().is_none() && self.workload == Wanted::Any,
            Kind::ConfigMaps | Kind::Secrets => self.node == Wanted::Any,
            _ => {
                self.node == Wanted::Any
                    && self.query.workload_kind.is_none_or(|wanted| wanted.cached() == kind)
            }
        }
    }

    pub fn matches(&self, entry: &StoredEntry) -> bool {
        self.can_match(entry.kind)
            && self.query.namespace().is_none_or(|namespace| namespace == entry.name.namespace)
            && self.node.admits(&entry.node)
            && (self.workload == Wanted::Any || self.is_of_workload(entry))
    }

    fn is_of_workload(&self, entry: &StoredEntry) -> bool {
        let mut known = self.workloads.get(entry.name.namespace.as_str()).into_iter().flatten();
        let name = entry.name.name.as_str();
        match (&entry.what, entry.kind) {
            (What::Warning { kind, .. }, _) => known.any(|(workload, pods)| match kind.as_str() {
                "Pod" => pods.has(name),
                "ReplicaSet" => name.rsplit_once('-').is_some_and(|(owner, _)| owner == workload.meta.name),
                _ => kind == workload.kind.name() && name == workload.meta.name,
            }),
            (_, Kind::ConfigMaps | Kind::Secrets) => known.any(|(workload, _)| is_change_of(entry, workload)),
            _ => self.workload.admits(name),
        }
    }
}

/// Whether the entry is about this workload, or about a config that it uses.
pub(super) fn is_change_of(entry: &StoredEntry, workload: &Workload) -> bool {
    let uses = |kind: ConfigKind| workload.reload.uses.contains_key(&(kind, entry.name.name.clone()));
    entry.name.namespace == workload.meta.namespace
        && match entry.kind {
            Kind::ConfigMaps => uses(ConfigKind::ConfigMap),
            Kind::Secrets => uses(ConfigKind::Secret),
            kind => kind == workload.kind.cached() && entry.name.name == workload.meta.name,
        }
}
