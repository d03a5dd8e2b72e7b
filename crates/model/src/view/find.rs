//! Workloads, nodes and pods by name.

use serde::{Deserialize, Serialize};

use super::search::Search;
use crate::{
    api::{Name, WorkloadKind},
    cache::Snapshot,
    object::Meta,
};

const OF_EACH_KIND: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// The kind is `None` for a node.
    pub kind: Option<WorkloadKind>,
    pub name: Name,
}

/// `typed` is a part of a name, or `namespace/name` with a part of each. A whole name comes first.
pub(super) fn find(snapshot: &Snapshot<'_>, typed: &str) -> Vec<Hit> {
    let (namespace, name) = typed.trim().split_once('/').unwrap_or(("", typed.trim()));
    let (index, in_name, in_namespace) = (snapshot.index, Search::new(name), Search::new(namespace));
    let is_found = |(name, meta): &Named<'_>| in_name.finds([name]) && in_namespace.finds([&meta.namespace]);
    let mut all = Vec::new();
    for kind in [WorkloadKind::DaemonSet, WorkloadKind::Deployment, WorkloadKind::StatefulSet] {
        let workloads = index.workloads(kind).into_iter().flat_map(|table| table.iter());
        all.extend(shortest(Some(kind), workloads.map(|found| named(&found.meta)).filter(is_found)));
    }
    all.extend(shortest(None, index.nodes.iter().map(|node| named(&node.meta)).filter(is_found)));
    let pods = index.pods_with_text(in_name.text()).map(|(name, pod)| (name, &pod.meta));
    all.extend(shortest(Some(WorkloadKind::Pod), pods.filter(is_found)));
    all.sort_by_key(|hit| hit.name.name != name);
    all
}

type Named<'a> = (&'a str, &'a Meta);

fn named(meta: &Meta) -> Named<'_> {
    (&meta.name, meta)
}

/// The few with the shortest names, in the order of their names.
fn shortest<'a>(kind: Option<WorkloadKind>, found: impl Iterator<Item = Named<'a>>) -> Vec<Hit> {
    let mut found = Vec::from_iter(found);
    if found.len() > OF_EACH_KIND {
        found.select_nth_unstable_by_key(OF_EACH_KIND, |&(name, meta)| (name.len(), name, &meta.namespace));
        found.truncate(OF_EACH_KIND);
    }
    found.sort_by_key(|&(name, meta)| (name, &meta.namespace));
    found.into_iter().map(|(_, meta)| Hit { kind, name: Name::of(meta) }).collect()
}
