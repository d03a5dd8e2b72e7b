//! The list of DaemonSets, Deployments or StatefulSets.

use std::{cmp::Ordering, collections::BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Name, Page, Scene, detail::health, found_in, state::Health};
use crate::{
    problem::Problem,
    record::{Counts, Workload},
    selector::Selector,
    workload::WorkloadKind,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub kind: WorkloadKind,
    pub namespace: Option<String>,
    /// Matched against name, namespace and images.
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
    pub created: i64,
}

pub(super) fn list(scene: &Scene<'_>, query: &Query) -> Result<List, Problem> {
    let limited = !scene.access.optional(query.kind.cached(), None, &mut Vec::new())?;
    let namespaces: BTreeSet<String> = if limited {
        scene.access.namespaces(query.kind.cached()).map(Into::into).collect()
    } else {
        all(scene, query).map(|workload| workload.meta.namespace.clone()).collect()
    };
    Ok(List { page: page(scene, query, &namespaces), namespaces, limited })
}

fn all<'a>(scene: &Scene<'a>, query: &Query) -> impl Iterator<Item = &'a Workload> {
    scene.index.workloads(query.kind).into_iter().flat_map(|table| table.iter())
}

fn page(scene: &Scene<'_>, query: &Query, visible: &BTreeSet<String>) -> Result<Page<Row>, Problem> {
    if query.namespace.is_some() || visible.is_empty() {
        scene.access.check(query.kind.cached(), query.namespace.as_deref())?;
    }
    let selector = Selector::parse(&query.selector)?;
    let wanted = |workload: &&Workload| {
        let meta = &workload.meta;
        let images = workload.template.containers.iter().map(|container| container.image.as_str());
        visible.contains(&meta.namespace)
            && query.namespace.as_ref().is_none_or(|namespace| *namespace == meta.namespace)
            && selector.matches(&workload.labels)
            && found_in(&query.search, [meta.name.as_str(), &meta.namespace].into_iter().chain(images))
    };
    let mut rows: Vec<_> = all(scene, query).filter(wanted).map(|found| row(scene, found)).collect();
    rows.sort_by(|left, right| {
        let order = compare(query.sort, left, right).then_with(|| left.name.name.cmp(&right.name.name));
        if query.descending { order.reverse() } else { order }
    });
    Ok(Page::of(rows, query.page, |row| row))
}

fn row(scene: &Scene<'_>, workload: &Workload) -> Row {
    Row {
        name: Name::of(&workload.meta),
        health: health(scene, workload),
        counts: workload.counts,
        images: workload.template.images().map(Into::into).collect(),
        created: workload.meta.created,
    }
}

fn compare(column: Column, left: &Row, right: &Row) -> Ordering {
    match column {
        Column::Name => Ordering::Equal,
        Column::Namespace => left.name.namespace.cmp(&right.name.namespace),
        Column::Status => left.health.cmp(&right.health),
        Column::Desired => left.counts.desired.cmp(&right.counts.desired),
        Column::Current => left.counts.current.cmp(&right.counts.current),
        Column::Ready => left.counts.ready.cmp(&right.counts.ready),
        Column::Updated => left.counts.updated.cmp(&right.counts.updated),
        Column::Available => left.counts.available.cmp(&right.counts.available),
        Column::Age => right.created.cmp(&left.created),
    }
}
