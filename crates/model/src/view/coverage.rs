//! Every DaemonSet against groups of nodes, gaps first.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use super::{
    Name, Page, Scene,
    explain::{Account, Roll, Standing, best},
    grouping::{self, GroupName},
};
use crate::{
    access::Kind,
    index::{Load, Mark},
    problem::Problem,
    record::{Node, Workload},
};

const MAX_COLUMNS: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// Each with its number of nodes.
    pub groups: Vec<(GroupName, usize)>,
    pub page: Page<Row>,
    pub with_gaps: usize,
    pub label_keys: Vec<String>,
    pub left_out: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub name: Name,
    /// One for each group.
    pub cells: Vec<Cell>,
    pub gaps: usize,
    /// The most urgent kind of gap, and how many nodes have it.
    pub worst: Option<(Account, usize)>,
}

/// Nodes that the DaemonSet does not select are in neither count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub covered: usize,
    pub gaps: usize,
}

pub(super) fn coverage(scene: &Scene<'_>, label: &str, page: usize) -> Result<Coverage, Problem> {
    scene.access.check(Kind::Nodes, None)?;
    let mut left_out = Vec::new();
    scene.access.optional(Kind::DaemonSets, None, &mut left_out)?;
    scene.access.optional(Kind::Pods, None, &mut left_out)?;
    let nodes = scene.index.nodes.iter().map(|node| (node, scene.index.load(&node.meta.name)));
    let groups = grouping::by_label(nodes, |(node, _)| node.labels.get(label), MAX_COLUMNS);
    let mut rows: Vec<_> = scene.daemon_sets_with_pods().map(|found| row(scene, found, &groups)).collect();
    rows.sort_by_key(|row| {
        (row.gaps == 0, row.worst.as_ref().map(|(account, _)| account.standing), Reverse(row.gaps))
    });
    Ok(Coverage {
        groups: groups.into_iter().map(|(name, nodes)| (name, nodes.len())).collect(),
        with_gaps: rows.iter().filter(|row| row.gaps > 0).count(),
        page: Page::of(rows, page, |row| row),
        label_keys: grouping::label_keys(scene.index),
        left_out,
    })
}

fn row<'a>(
    scene: &Scene<'a>,
    daemon_set: &'a Workload,
    groups: &BTreeMap<GroupName, Vec<(&'a Node, Load<'a>)>>,
) -> Row {
    let (mut roll, mark) = (Roll::new(scene.index, daemon_set), Mark::of(&daemon_set.meta));
    let mut gaps: BTreeMap<Account, usize> = BTreeMap::new();
    let cell = |nodes: &Vec<(&'a Node, Load<'a>)>| {
        let unserved = Vec::from_iter(nodes.iter().filter(|(_, load)| !load.is_served_by(mark)));
        let mut cell = Cell { covered: nodes.len() - unserved.len(), gaps: 0 };
        for (node, _) in unserved {
            let account = roll.account(node, best(scene.index.daemons_on(&daemon_set.meta, &node.meta.name)));
            cell.covered += usize::from(matches!(account.standing, Standing::Running | Standing::Staying));
            if account.standing.is_gap() {
                cell.gaps += 1;
                *gaps.entry(account).or_default() += 1;
            }
        }
        cell
    };
    Row {
        name: Name::of(&daemon_set.meta),
        cells: groups.values().map(cell).collect(),
        gaps: gaps.values().sum(),
        worst: gaps.into_iter().min_by_key(|(account, count)| (account.standing, Reverse(*count))),
    }
}
