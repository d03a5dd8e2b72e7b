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
    let index = snapshot.index;
    let hits = |kind, all: &mut dyn Iterator<Item = &Meta>| {
        let mut found = Vec::from_iter(all);
        Search::new(name).narrow(&mut found, |meta| [&meta.name]);
        Search::new(namespace).narrow(&mut found, |meta| [&meta.namespace]);
        if found.len() > OF_EACH_KIND {
            found.select_nth_unstable_by_key(OF_EACH_KIND, |meta| {
                (meta.name.len(), &meta.name, &meta.namespace)
            });
            found.truncate(OF_EACH_KIND);
        }
        found.sort_by_key(|meta| (&meta.name, &meta.namespace));
        Vec::from_iter(found.into_iter().map(|meta| Hit { kind, name: Name::of(meta) }))
    };
    let mut all = Vec::new();
    for kind in [WorkloadKind::DaemonSet, WorkloadKind::Deployment, WorkloadKind::StatefulSet] {
        all.extend(hits(
            Some(kind),
            &mut index.workloads(kind).into_iter().flat_map(|table| table.iter()).map(|found| &found.meta),
        ));
    }
    all.extend(hits(None, &mut index.nodes.iter().map(|node| &node.meta)));
    all.extend(hits(Some(WorkloadKind::Pod), &mut index.pods.iter().map(|pod| &pod.meta)));
    all.sort_by_key(|hit| hit.name.name != name);
    all
}
