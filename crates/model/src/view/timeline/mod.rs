//! What changed, newest first, with entries that say the same folded into one row.
//!
//! It may not know how entries come about.

mod filter;
mod rows;

use serde::{Deserialize, Serialize};

pub use self::rows::{Author, Row};
use self::{filter::Filter, rows::Group};
use super::Page;
use crate::{
    api::{Kind, Problem, WorkloadKind},
    cache::{Snapshot, timeline::Happening},
    object::{Pod, Workload},
};

const KINDS: [Kind; 7] = [
    Kind::DaemonSets,
    Kind::Deployments,
    Kind::StatefulSets,
    Kind::Nodes,
    Kind::Events,
    Kind::ConfigMaps,
    Kind::Secrets,
];

/// How far before a pod's trouble a change is worth pointing to.
const LOOK_BACK_SECONDS: i64 = 1800;
/// The console dates a change by its own clock, a moment after the cluster has acted on it.
const CLOCK_SLACK_SECONDS: i64 = 5;
const MAX_CHANGES_BEFORE_TROUBLE: usize = 3;

/// An empty text or a zero filters nothing. A name that no node or workload has is matched as a part of names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub seconds: u32,
    pub namespace: String,
    pub workload: String,
    pub workload_kind: Option<WorkloadKind>,
    pub node: String,
    pub hides_warnings: bool,
    pub page: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    pub page: Page<Row>,
    /// Since when every change is known. Of the time before, there is only what the cluster remembers.
    pub changes_since: i64,
    pub warnings_since: i64,
    pub left_out: Vec<Kind>,
}

impl Query {
    pub(super) fn namespace(&self) -> Option<&str> {
        Some(self.namespace.trim()).filter(|namespace| !namespace.is_empty())
    }
}

pub(super) fn timeline(snapshot: &Snapshot<'_>, query: &Query) -> Result<Timeline, Problem> {
    let filter = Filter::new(snapshot, query);
    let mut left_out = Vec::new();
    for kind in KINDS.into_iter().filter(|kind| filter.can_match(*kind)) {
        match snapshot.access.check(kind, query.namespace().filter(|_| kind != Kind::Nodes)) {
            Ok(()) => {}
            // The watches of configs start with the first look at a timeline, and the rest need not wait for them.
            Err(Problem::Loading) if matches!(kind, Kind::ConfigMaps | Kind::Secrets) => {}
            Err(Problem::Loading) => return Err(Problem::Loading),
            Err(_) => left_out.push(kind),
        }
    }
    let from = if query.seconds == 0 { i64::MIN } else { snapshot.now - i64::from(query.seconds) };
    let changes = snapshot.changes(from..=i64::MAX).filter(|entry| filter.matches(entry));
    let warnings = snapshot
        .warnings(from..=i64::MAX)
        .take_while(|_| !query.hides_warnings)
        .filter(|entry| filter.matches(entry));
    let mut groups = Group::of_warnings(warnings);
    groups.extend(Group::of_changes(changes));
    groups.sort_by_key(|group| std::cmp::Reverse(group.latest.at));
    let [changes_since, warnings_since] = snapshot.index.timeline.complete_since();
    Ok(Timeline {
        page: Page::of(groups, query.page, |group| group.row(snapshot)),
        changes_since,
        warnings_since,
        left_out,
    })
}

/// What changed just before a pod's trouble began: on its node, in its workload's template, or in its configs.
pub(super) fn changes_before_trouble(snapshot: &Snapshot<'_>, workload: &Workload, pod: &Pod) -> Vec<Row> {
    let began = pod.ready_since.max(pod.meta.created);
    let changes =
        snapshot.changes(began - LOOK_BACK_SECONDS..=began + CLOCK_SLACK_SECONDS).filter(|entry| match entry
            .what
        {
            _ if entry.kind == Kind::Nodes => entry.node == pod.node,
            Happening::Template { .. }
            | Happening::Keys { .. }
            | Happening::ConfigWritten
            | Happening::Deleted => filter::is_change_of(entry, workload),
            _ => false,
        });
    changes.take(MAX_CHANGES_BEFORE_TROUBLE).map(|entry| Group::of(entry).row(snapshot)).collect()
}
