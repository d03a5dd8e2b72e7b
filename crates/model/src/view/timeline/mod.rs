//! What changed, newest first, with entries that say the same folded into one row.
//!
//! It may not know how entries come about.

mod filter;
mod rows;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

pub use self::rows::{Author, Row};
use self::{filter::Filter, rows::Group};
use super::Page;
use crate::{
    api::{Kind, Problem, WorkloadKind},
    cache::{
        Snapshot,
        timeline::{StoredEntry, What},
    },
    object::Pod,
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
/// The kubelet waits up to five minutes between restarts. Incidents that are further apart than this are not one trouble.
const MAX_INCIDENT_GAP_SECONDS: i64 = 600;
/// The console dates a change by its own clock, a moment after the cluster has acted on it.
const CLOCK_SLACK_SECONDS: i64 = 5;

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
        let namespace =
            self.workload.split_once('/').map_or(self.namespace.as_str(), |(namespace, _)| namespace);
        Some(namespace.trim()).filter(|namespace| !namespace.is_empty())
    }

    /// A workload can be given as `namespace/name`.
    fn workload_name(&self) -> &str {
        self.workload.rsplit('/').next().unwrap_or_default()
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

/// The last change of each kind just before a pod's trouble began: to its node, its workload, and their ConfigMaps and
/// Secrets.
pub(super) fn changes_before_trouble(snapshot: &Snapshot<'_>, pod: &Pod) -> Vec<Row> {
    let (kind, name) = snapshot.index.known_as(pod);
    let workloads = WorkloadKind::named(kind).and_then(|kind| snapshot.index.workloads(kind));
    let workload = workloads.and_then(|all| all.get(&pod.meta.namespace, name));
    let began = start_of_trouble(snapshot, pod);
    let is_related = |entry: &&StoredEntry| match entry.what {
        _ if entry.kind == Kind::Nodes => entry.node == pod.node,
        What::GuardStarted { .. }
        | What::GuardWaits { .. }
        | What::GuardPassed { .. }
        | What::GuardFailed { .. } => false,
        _ => workload.is_some_and(|workload| filter::is_change_of(entry, workload)),
    };
    let mut kinds = HashSet::new();
    let related =
        snapshot.changes(began - LOOK_BACK_SECONDS..=began + CLOCK_SLACK_SECONDS).filter(is_related);
    let mut latest = Vec::from_iter(related.filter(|entry| kinds.insert(entry.kind)));
    // A template or a config is the likelier cause.
    latest.sort_by_key(|entry| entry.kind == Kind::Nodes);
    latest.into_iter().map(|entry| Group::of(entry).row(snapshot)).collect()
}

/// A pod that keeps crashing becomes unready again and again, and it is the first time in that series that counts.
fn start_of_trouble(snapshot: &Snapshot<'_>, pod: &Pod) -> i64 {
    let incidents = snapshot.index.history_of(pod).map_or(&[][..], |history| &history.incidents);
    let mut began = incidents.last().map_or(pod.ready_since, |last| last.at.max(pod.ready_since));
    for incident in incidents.iter().rev() {
        if began - incident.at > MAX_INCIDENT_GAP_SECONDS {
            break;
        }
        began = incident.at;
    }
    began.max(pod.meta.created)
}
