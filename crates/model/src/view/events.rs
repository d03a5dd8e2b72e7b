//! Events, with those that say the same of several pods or nodes folded into one row.

use std::{cmp::Reverse, net::Ipv4Addr};

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{Listing, Name, Page, Scene};
use crate::{
    access::Kind,
    lineage::Lineage,
    problem::Problem,
    record::{Event, Meta},
    workload::WorkloadKind,
};

/// A node is in no namespace, so its events are put in this one.
pub(super) const NODE_EVENTS: &str = "default";
const NAMED_NODES: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// With its ReplicaSets and its pods, also those that have gone.
    Workload(WorkloadKind, Name),
    Node(String),
}

/// Newest first.
pub type Events = Listing<Row>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub latest: Event,
    pub count: u32,
    pub objects: usize,
    pub node_count: usize,
    /// The first few.
    pub nodes: Vec<String>,
}

pub(super) fn events(scene: &Scene<'_>, subject: &Subject, page: usize) -> Result<Events, Problem> {
    let (index, mut left_out, mut lineage) = (scene.index, Vec::new(), None);
    let of_node;
    let mut events: Vec<_> = match subject {
        Subject::Node(name) => {
            scene.access.check(Kind::Events, Some(NODE_EVENTS))?;
            of_node = Meta { namespace: NODE_EVENTS.into(), uid: format!("Node/{name}"), ..Meta::default() };
            index.events.children(&of_node).collect()
        }
        Subject::Workload(WorkloadKind::Pod, name) => {
            scene.access.check(Kind::Events, Some(&name.namespace))?;
            index.events.children(&scene.pod(name)?.meta).collect()
        }
        Subject::Workload(kind, name) => {
            let workload = scene.workload(*kind, name)?;
            scene.access.check(Kind::Events, Some(&name.namespace))?;
            let makers = index.makers(&workload.meta);
            let mut events: Vec<_> = makers.flat_map(|maker| index.events.children(maker)).collect();
            if scene.access.optional(Kind::Pods, Some(&name.namespace), &mut left_out)? {
                let pods = lineage.insert(Lineage::of(index, workload));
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
    events.sort_by_cached_key(|&event| (Reverse(event.moment()), &event.meta.name));
    events.dedup_by_key(|event| &event.meta.uid);

    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::default());
    let mut repeated = HashMap::default();
    for event in events {
        let by_gist = || {
            *places
                .entry((event.warning, &event.reason, gist(event, lineage.as_ref())))
                .or_insert(groups.len())
        };
        let place = *repeated.entry((event.warning, &event.reason, &event.message)).or_insert_with(by_gist);
        match groups.get_mut(place) {
            Some(group) => group.push(event),
            None => groups.push(vec![event]),
        }
    }
    Ok(Events { page: Page::of(groups, page, |group| row(&group)), left_out })
}

fn row(group: &[&Event]) -> Row {
    let nodes = group.iter().map(|event| &event.node).filter(|node| !node.is_empty());
    let mut nodes = Vec::from_iter(HashSet::from_iter(nodes));
    let node_count = nodes.len();
    if node_count > NAMED_NODES {
        nodes.select_nth_unstable(NAMED_NODES);
        nodes.truncate(NAMED_NODES);
    }
    nodes.sort();
    Row {
        latest: group.first().map(|event| Event::clone(event)).unwrap_or_default(),
        count: group.iter().map(|event| event.count).fold(0, u32::saturating_add),
        objects: HashSet::from_iter(group.iter().map(|event| &event.about)).len(),
        node_count,
        nodes: nodes.into_iter().cloned().collect(),
    }
}

/// The words of its message, without those that differ from one pod to the next. Images and exit codes stay.
fn gist<'a>(event: &'a Event, pods: Option<&Lineage>) -> Vec<&'a str> {
    let is_duration = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_digit())
            && word.ends_with('s')
            && word.chars().all(|letter| "0123456789.hmµns".contains(letter))
    };
    let varies = |word: &str| {
        word == event.node
            || Some(word) == event.meta.parent.as_deref()
            || pods.is_some_and(|pods| pods.has(word))
            || word.starts_with("kube-api-access-")
            || word.split(':').next().is_some_and(|host| host.parse::<Ipv4Addr>().is_ok())
            || word.matches(':').count() > 1
                && word.chars().all(|letter| letter.is_ascii_hexdigit() || "[:]".contains(letter))
            || word.len() >= 32 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
            || is_duration(word)
    };
    let words = event.message.split(|letter: char| !letter.is_alphanumeric() && !".-:[]".contains(letter));
    words.filter(|word| !varies(word.trim_end_matches(['.', ':', '-']))).collect()
}
