//! The list of DaemonSets, Deployments or StatefulSets.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{
    Page,
    detail::health,
    older_pods::{OlderPods, older_pods},
    rollout::counts,
    search::Search,
    state::Health,
};
use crate::{
    api::{Name, Problem, Selector, WorkloadKind},
    cache::Snapshot,
    object::{Counts, Workload},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub kind: WorkloadKind,
    pub namespace: Option<String>,
    /// This text is matched against name, namespace and images.
    pub search: String,
    pub selector: String,
    pub sort: Column,
    pub descending: bool,
    pub page: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Column {
    #[default]
    Name,
    Namespace,
    Status,
    Desired,
    Current,
    Ready,
    Updated,
    Available,
    Age,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct List {
    /// A bad selector or a forbidden namespace fails the rows alone, so that the filters stay usable.
    pub page: Result<Page<Row>, Problem>,
    /// The namespaces that can be picked.
    pub namespaces: BTreeSet<String>,
    /// The kind cannot be listed cluster-wide, so only `namespaces` are shown.
    pub limited: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub name: Name,
    pub health: Health,
    pub counts: Counts,
    pub images: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub older_pods: Option<OlderPods>,
    pub created: i64,
}

pub(super) fn list(snapshot: &Snapshot<'_>, query: &Query) -> Result<List, Problem> {
    let limited = !snapshot.access.optional(query.kind.cached(), None, &mut Vec::new())?;
    let namespaces: BTreeSet<String> = if limited {
        snapshot.access.namespaces(query.kind.cached()).map(Into::into).collect()
    } else {
        BTreeSet::from_iter(all(snapshot, query).map(|workload| &workload.meta.namespace))
            .into_iter()
            .cloned()
            .collect()
    };
    Ok(List { page: page(snapshot, query, &namespaces), namespaces, limited })
}

fn all<'a>(snapshot: &Snapshot<'a>, query: &Query) -> impl Iterator<Item = &'a Workload> {
    snapshot.index.workloads(query.kind).into_iter().flat_map(|table| table.iter())
}

fn page(snapshot: &Snapshot<'_>, query: &Query, visible: &BTreeSet<String>) -> Result<Page<Row>, Problem> {
    if query.namespace.is_some() || visible.is_empty() {
        snapshot.access.check(query.kind.cached(), query.namespace.as_deref())?;
    }
    let selector = Selector::parse(&query.selector)?;
    let search = Search::new(&query.search);
    let wanted = |workload: &&Workload| {
        let meta = &workload.meta;
        let images = workload.template.containers.iter().map(|container| container.image.as_str());
        visible.contains(&meta.namespace)
            && query.namespace.as_ref().is_none_or(|namespace| *namespace == meta.namespace)
            && selector.matches(&workload.labels)
            && search.finds([meta.name.as_str(), &meta.namespace].into_iter().chain(images))
    };
    let mut workloads: Vec<_> = all(snapshot, query).filter(wanted).collect();
    // The index has them by namespace already.
    if query.sort != Column::Namespace {
        workloads.sort_by_cached_key(|&workload| (rank(snapshot, query.sort, workload), &workload.meta.name));
    }
    if query.descending {
        workloads.reverse();
    }
    Ok(Page::of(workloads, query.page, |workload| row(snapshot, workload)))
}

fn rank(snapshot: &Snapshot<'_>, column: Column, workload: &Workload) -> i64 {
    match column {
        Column::Name | Column::Namespace => 0,
        Column::Status => health(snapshot, workload) as i64,
        Column::Desired => workload.counts.desired.into(),
        Column::Current => workload.counts.current.into(),
        Column::Ready => workload.counts.ready.into(),
        Column::Updated => counts(snapshot, workload).updated.into(),
        Column::Available => workload.counts.available.into(),
        Column::Age => workload.meta.created.saturating_neg(),
    }
}

fn row(snapshot: &Snapshot<'_>, workload: &Workload) -> Row {
    Row {
        name: Name::of(&workload.meta),
        health: health(snapshot, workload),
        counts: counts(snapshot, workload),
        older_pods: older_pods(snapshot, workload),
        images: workload.template.images().map(Into::into).collect(),
        created: workload.meta.created,
    }
}
