//! Events, with those that say the same of several pods or nodes folded into one row.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet, HashSetExt};
use serde::{Deserialize, Serialize};

use super::{Listing, Page};
use crate::{
    api::{Kind, Name, Problem, WorkloadKind},
    cache::{PodNameMatcher, Snapshot},
    object::{Event, Meta},
};

/// A node is in no namespace, so its events are put in this one.
const NODE_EVENTS: &str = "default";

const NAMED_NODES: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// A workload's events include those of its ReplicaSets and its pods, even of pods that have gone.
    Workload(WorkloadKind, Name),
    Node(String),
}

impl Subject {
    pub(super) fn kind(&self) -> Kind {
        match self {
            Self::Workload(kind, _) => kind.cached(),
            Self::Node(_) => Kind::Nodes,
        }
    }

    /// The namespace that holds the subject's events.
    pub(super) fn event_namespace(&self) -> &str {
        match self {
            Self::Workload(_, name) => &name.namespace,
            Self::Node(_) => NODE_EVENTS,
        }
    }
}

/// The rows are ordered newest first.
pub type Events = Listing<Row>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub latest: Event,
    pub count: u32,
    pub objects: usize,
    pub node_count: usize,
    /// The names of the first few nodes.
    pub nodes: Vec<String>,
}

pub(super) fn events(snapshot: &Snapshot<'_>, subject: &Subject, page: usize) -> Result<Events, Problem> {
    let index = snapshot.index;
    let mut left_out = Vec::new();
    let of_node;
    let events: Vec<_> = match subject {
        Subject::Node(name) => {
            snapshot.access.check(Kind::Events, Some(NODE_EVENTS))?;
            of_node = Meta { namespace: NODE_EVENTS.into(), uid: format!("Node/{name}"), ..Meta::default() };
            index.events.children(&of_node).collect()
        }
        Subject::Workload(WorkloadKind::Pod, name) => {
            snapshot.access.check(Kind::Events, Some(&name.namespace))?;
            index.events.children(&snapshot.pod(name)?.meta).collect()
        }
        Subject::Workload(kind, name) => {
            let workload = snapshot.workload(*kind, name)?;
            snapshot.access.check(Kind::Events, Some(&name.namespace))?;
            let pod_owners = index.pod_owners(&workload.meta);
            let mut events: Vec<_> = pod_owners.flat_map(|owner| index.events.children(owner)).collect();
            if snapshot.access.optional(Kind::Pods, Some(&name.namespace), &mut left_out)? {
                let pods = PodNameMatcher::of(index, workload);
                // An event's name starts with its object's.
                let alike =
                    pods.starts().flat_map(|start| index.events.starting_with(&name.namespace, start));
                events.extend(alike.filter(|event| {
                    event.last_seen >= workload.meta.created
                        && event.about.strip_prefix("Pod/").is_some_and(|pod| pods.has(pod))
                }));
            }
            events
        }
    };
    let mut by_group_key = HashMap::<_, Vec<_>>::default();
    for event in events {
        by_group_key.entry(event.gist).or_default().push(event);
    }
    let mut groups: Vec<_> =
        by_group_key.into_values().filter_map(|group| Some((latest(&group)?, group))).collect();
    groups.sort_by_cached_key(|&(latest, _)| recency(latest));
    Ok(Events { page: Page::of(groups, page, |(latest, group)| row(latest, &group)), left_out })
}

fn recency(event: &Event) -> impl Ord {
    (Reverse(event.moment()), &event.meta.name)
}

fn latest<'a>(group: &[&'a Event]) -> Option<&'a Event> {
    group.iter().copied().min_by_key(|&event| recency(event))
}

fn row(latest: &Event, group: &[&Event]) -> Row {
    // With room for all from the start, the sets need not read their texts again to grow.
    let (mut nodes, mut objects) = (HashSet::with_capacity(group.len()), HashSet::with_capacity(group.len()));
    for event in group {
        nodes.insert(&event.node);
        objects.insert(&event.about);
    }
    let mut nodes = Vec::from_iter(nodes.into_iter().filter(|node| !node.is_empty()));
    let node_count = nodes.len();
    if node_count > NAMED_NODES {
        nodes.select_nth_unstable(NAMED_NODES);
        nodes.truncate(NAMED_NODES);
    }
    nodes.sort();
    Row {
        latest: latest.clone(),
        count: group.iter().map(|event| event.count).fold(0, u32::saturating_add),
        objects: objects.len(),
        node_count,
        nodes: nodes.into_iter().cloned().collect(),
    }
}
