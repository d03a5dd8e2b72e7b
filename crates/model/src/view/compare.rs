//! One cluster's DaemonSets in brief, and the rows that set several clusters' side by side.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{
    coverage,
    detail::health,
    grouping::GroupName,
    rollout::guard_state,
    state::Health,
    versions::{DaemonCounts, Version},
};
use crate::{
    api::{Kind, Name, Problem},
    cache::{DaemonSetKey, Snapshot},
    object::{Strategy, Workload, guard::Phase},
};

const MAX_DAEMON_SETS: usize = 200;
const KINDS: [Kind; 3] = [Kind::DaemonSets, Kind::Pods, Kind::Nodes];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    pub nodes: usize,
    pub daemon_sets: Vec<Summary>,
    /// The cluster can have DaemonSets besides these: the user may not see them all, or they are too many.
    pub is_partial: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub name: Name,
    pub health: Health,
    pub versions: Vec<Version>,
    pub coverage: coverage::Cell,
    pub strategy: Strategy,
    /// How its guarded rollout stands, if it has had one.
    pub phase: Option<Phase>,
    /// This is equal for equal pod templates, whatever a restart or a reload has written into them.
    pub template_digest: u64,
}

/// One DaemonSet in each of the clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct Row<'a> {
    pub name: &'a Name,
    pub cells: Vec<Cell<'a>>,
    pub differences: Vec<Difference>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    Found(&'a Summary),
    Absent,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Difference {
    Presence,
    Versions,
    Template,
    Guard,
    Health,
}

/// It fails while the cluster is out of date, since a comparison with what it once had would mislead.
pub(super) fn inventory(snapshot: &Snapshot<'_>) -> Result<Inventory, Problem> {
    if let Some((_, outage)) = snapshot.connection.stale(&KINDS, None).next() {
        return Err(outage.cause.clone());
    }
    snapshot.access.check(Kind::Nodes, None)?;
    let mut left_out = Vec::new();
    snapshot.access.optional(Kind::DaemonSets, None, &mut left_out)?;
    snapshot.access.optional(Kind::Pods, None, &mut left_out)?;
    let nodes = Vec::from_iter(snapshot.index.nodes_with_pods());
    let (node_count, counts) = (nodes.len(), DaemonCounts::on(nodes.iter().map(|(_, pods)| *pods)));
    let all_nodes = BTreeMap::from([(GroupName::Unlabelled, nodes)]);
    let summary = |(daemon_set, mut row): (&Workload, coverage::Row)| Summary {
        name: row.name,
        health: health(snapshot, daemon_set),
        versions: counts.versions(DaemonSetKey::of(&daemon_set.meta)),
        coverage: row.cells.pop().unwrap_or_default(),
        strategy: daemon_set.strategy.clone(),
        phase: guard_state(snapshot, daemon_set).map(|state| state.phase),
        template_digest: daemon_set.digest_without_restarts,
    };
    let mut visible = snapshot.daemon_sets_with_pods();
    let rows = coverage::rows(snapshot.index, visible.by_ref().take(MAX_DAEMON_SETS), &all_nodes);
    let daemon_sets = rows.into_iter().map(summary).collect();
    Ok(Inventory {
        nodes: node_count,
        daemon_sets,
        is_partial: !left_out.is_empty() || visible.next().is_some(),
    })
}

/// DaemonSets are matched by namespace and name, and those that differ come first. A cluster that cannot be read is `None`.
pub fn rows<'a>(clusters: &[Option<&'a Inventory>]) -> Vec<Row<'a>> {
    let missing = |cluster: &Option<&Inventory>| match cluster {
        Some(Inventory { is_partial: false, .. }) => Cell::Absent,
        _ => Cell::Unknown,
    };
    let mut by_name = BTreeMap::new();
    for (column, cluster) in clusters.iter().enumerate() {
        for summary in cluster.iter().flat_map(|cluster| &cluster.daemon_sets) {
            let name = &summary.name;
            let empty =
                || Row { name, cells: clusters.iter().map(missing).collect(), differences: Vec::new() };
            by_name.entry((&name.namespace, &name.name)).or_insert_with(empty).cells[column] =
                Cell::Found(summary);
        }
    }
    let mut rows =
        Vec::from_iter(by_name.into_values().map(|row| Row { differences: differences(&row.cells), ..row }));
    rows.sort_by_key(|row| row.differences.is_empty());
    rows
}

fn differences(cells: &[Cell<'_>]) -> Vec<Difference> {
    let found = Vec::from_iter(cells.iter().filter_map(|cell| cell.summary()));
    let differ =
        |are_same: fn(&Summary, &Summary) -> bool| found.windows(2).any(|pair| !are_same(pair[0], pair[1]));
    let running = Vec::from_iter(
        found.iter().filter(|found| !found.versions.is_empty()).map(|found| found.names_and_tags()),
    );
    let checks = [
        (Difference::Presence, cells.contains(&Cell::Absent)),
        (Difference::Versions, running.windows(2).any(|pair| pair[0] != pair[1])),
        (Difference::Template, differ(|one, other| one.template_digest == other.template_digest)),
        (Difference::Guard, differ(|one, other| one.waves() == other.waves())),
        (Difference::Health, differ(|one, other| one.condition() == other.condition())),
    ];
    checks.into_iter().filter_map(|(difference, applies)| applies.then_some(difference)).collect()
}

impl Summary {
    /// Each region tends to have a registry of its own, so the start of an image's name is no part of its version.
    fn names_and_tags(&self) -> BTreeSet<&str> {
        let images = self.versions.iter().flat_map(|version| &version.images);
        images.filter_map(|image| image.rsplit('/').next()).collect()
    }

    fn condition(&self) -> (Health, bool) {
        (self.health, self.coverage.gaps > 0)
    }

    /// The guard's waves, if the guard is on.
    pub fn waves(&self) -> Option<&str> {
        if let Strategy::Guarded { waves } = &self.strategy { Some(waves) } else { None }
    }
}

impl<'a> Cell<'a> {
    pub fn summary(self) -> Option<&'a Summary> {
        if let Self::Found(summary) = self { Some(summary) } else { None }
    }
}
