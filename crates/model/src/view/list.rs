//! The list of DaemonSets.

use std::{cmp::Ordering, collections::BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Name, Page, Scene, detail::failing_pods, found_in, state::Health};
use crate::{
    access::Kind,
    problem::Problem,
    record::{Counts, DaemonSet},
    selector::Selector,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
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
    /// DaemonSets cannot be listed cluster-wide, so only `namespaces` are shown.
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
    let limited = !scene.access.optional(Kind::DaemonSets, None, &mut Vec::new())?;
    let namespaces: BTreeSet<String> = if limited {
        scene.access.namespaces(Kind::DaemonSets).map(Into::into).collect()
    } else {
        scene.index.daemon_sets.iter().map(|daemon_set| daemon_set.meta.namespace.clone()).collect()
    };
    Ok(List { page: page(scene, query, &namespaces), namespaces, limited })
}

fn page(scene: &Scene<'_>, query: &Query, visible: &BTreeSet<String>) -> Result<Page<Row>, Problem> {
    if query.namespace.is_some() || visible.is_empty() {
        scene.access.check(Kind::DaemonSets, query.namespace.as_deref())?;
    }
    let selector = Selector::parse(&query.selector)?;
    let wanted = |daemon_set: &&DaemonSet| {
        let meta = &daemon_set.meta;
        let images = daemon_set.containers.iter().map(|container| container.image.as_str());
        visible.contains(&meta.namespace)
            && query.namespace.as_ref().is_none_or(|namespace| *namespace == meta.namespace)
            && selector.matches(&daemon_set.labels)
            && found_in(&query.search, [meta.name.as_str(), &meta.namespace].into_iter().chain(images))
    };
    let mut rows: Vec<_> =
        scene.index.daemon_sets.iter().filter(wanted).map(|found| row(scene, found)).collect();
    rows.sort_by(|left, right| {
        let order = compare(query.sort, left, right).then_with(|| left.name.name.cmp(&right.name.name));
        if query.descending { order.reverse() } else { order }
    });
    Ok(Page::of(rows, query.page, |row| row))
}

fn row(scene: &Scene<'_>, daemon_set: &DaemonSet) -> Row {
    let ordinary = daemon_set.containers.iter().filter(|container| !container.init);
    Row {
        name: Name { namespace: daemon_set.meta.namespace.clone(), name: daemon_set.meta.name.clone() },
        health: Health::of(daemon_set, failing_pods(scene, daemon_set)),
        counts: daemon_set.counts,
        images: ordinary.map(|container| container.image.clone()).collect(),
        created: daemon_set.meta.created,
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
