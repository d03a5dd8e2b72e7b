//! Lists of pods, and one pod.

use std::ptr;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{Listing, Page, detail::Spec, search::Search, timeline};
use crate::{
    api::{Kind, Name, Problem, WorkloadKind},
    cache::{Index, Snapshot},
    object::{Owner, Pod},
    scheduling::Eligibility,
};

/// Sorting reads each pod's record. For more pods than this, it is quicker to pick them out of the index's order.
const MAX_SORTED: usize = 4000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    /// All pods, or with `bare` only those without a controller.
    All {
        namespace: Option<String>,
        bare: bool,
    },
    OnNode(String),
    Of(WorkloadKind, Name),
}

pub type List = Listing<Row>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub name: Name,
    /// The name is empty until the pod is bound.
    pub node: String,
    pub owner: Option<Owner>,
    pub status: String,
    pub ready: bool,
    pub failing: bool,
    pub message: Option<String>,
    pub restarts: u32,
    pub created: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub row: Row,
    pub uid: String,
    pub spec: Spec,
    /// The container that kubectl would pick for logs comes first, and the ephemeral ones last.
    pub containers: Vec<String>,
    /// Those of `containers` that are ephemeral.
    #[serde(default)]
    pub debug_containers: Vec<String>,
    /// What changed just before the pod began to fail, if it is failing.
    #[serde(default)]
    pub changes_before: Vec<timeline::Row>,
    /// This is set while the pod waits for a node that the scheduler is free to pick.
    pub eligibility: Option<Eligibility>,
}

impl Scope {
    /// The kind of object whose pods are listed.
    pub(super) fn kind(&self) -> Kind {
        if let Self::Of(kind, _) = self { kind.cached() } else { Kind::Pods }
    }

    pub(super) fn namespace(&self) -> Option<&str> {
        match self {
            Self::All { namespace, .. } => namespace.as_deref(),
            Self::OnNode(_) => None,
            Self::Of(_, name) => Some(&name.namespace),
        }
    }
}

/// `search` is matched against name, node and status.
pub(super) fn list(
    snapshot: &Snapshot<'_>,
    scope: &Scope,
    search: &str,
    page: usize,
) -> Result<List, Problem> {
    let index = snapshot.index;
    let mut left_out = Vec::new();
    match scope.namespace() {
        None if snapshot.access.namespaces(Kind::Pods).next().is_some() => left_out.push(Kind::Pods),
        namespace => snapshot.access.check(Kind::Pods, namespace)?,
    }
    let (search, row) = (Search::new(search), |pod| row(snapshot, pod));
    let mut pods: Vec<_> = match scope {
        Scope::All { namespace: None, bare: false } => {
            let (total, pods) = search_all(index, &search);
            return Ok(List { page: Page::of_counted(total, pods, page, row), left_out });
        }
        Scope::All { namespace: Some(namespace), .. } => index.pods.in_namespace(namespace).collect(),
        Scope::All { .. } => index.pods.iter().collect(),
        Scope::OnNode(node) => index.pods_on(node).pods().collect(),
        Scope::Of(kind, name) => snapshot.pods_of(*kind, name)?,
    };
    if let Scope::All { bare: true, .. } = scope {
        pods.retain(|pod| pod.owner.is_none());
    }
    pods.retain(|pod| search.finds([&pod.meta.name, &pod.node, &pod.status]));
    if !matches!(scope, Scope::All { .. }) {
        pods.sort_by_key(|pod| (!pod.failing, &pod.meta.namespace, &pod.meta.name));
    }
    Ok(List { page: Page::of(pods, page, row), left_out })
}

/// How many of the cluster's pods are found, and those pods in order.
fn search_all<'a>(index: &'a Index, search: &Search) -> (usize, Box<dyn Iterator<Item = &'a Pod> + 'a>) {
    if search.text().is_empty() {
        return (index.pods.count(), Box::new(index.pods.iter()));
    }
    let found = index
        .pods_with_text(search.text())
        .map(|(_, pod)| pod)
        .chain(index.pods_on_nodes(|node| search.finds([node])));
    let mut found = Vec::from_iter(found);
    if found.len() <= MAX_SORTED {
        found.sort_unstable_by_key(|pod| (&pod.meta.namespace, &pod.meta.name));
        found.dedup_by(|one, other| ptr::eq(*one, *other));
        return (found.len(), Box::new(found.into_iter()));
    }
    let found = HashSet::from_iter(found.into_iter().map(ptr::from_ref));
    (found.len(), Box::new(index.pods.iter().filter(move |pod| found.contains(&ptr::from_ref(pod)))))
}

pub(super) fn detail(snapshot: &Snapshot<'_>, name: &Name) -> Result<Detail, Problem> {
    let pod = snapshot.pod(name)?;
    let mut containers: Vec<_> = pod.template.containers.iter().collect();
    containers
        .sort_by_key(|container| (Some(&container.name) != pod.default_container.as_ref(), container.init));
    let is_waiting =
        pod.node.is_empty() && pod.is_alive() && snapshot.access.check(Kind::Nodes, None).is_ok();
    Ok(Detail {
        row: row(snapshot, pod),
        uid: pod.meta.uid.clone(),
        spec: Spec::of(&pod.template, &pod.placement().labels),
        containers: containers
            .into_iter()
            .map(|container| &container.name)
            .chain(&pod.debug_containers)
            .cloned()
            .collect(),
        debug_containers: pod.debug_containers.to_vec(),
        changes_before: if pod.failing {
            timeline::changes_before_trouble(snapshot, pod)
        } else {
            Vec::new()
        },
        eligibility: is_waiting.then(|| Eligibility::now(snapshot, pod.placement(), [])),
    })
}

fn row(snapshot: &Snapshot<'_>, pod: &Pod) -> Row {
    Row {
        name: Name::of(&pod.meta),
        node: if pod.bound { pod.node.clone() } else { String::new() },
        owner: snapshot.index.owner_of(pod).cloned(),
        status: pod.status.clone(),
        ready: pod.ready && pod.is_alive(),
        failing: pod.failing,
        message: pod.message.clone(),
        restarts: pod.restarts,
        created: pod.meta.created,
    }
}
