//! The one way to read: pure functions from the index and a query to a screenful.

pub mod attention;
pub mod cluster;
pub mod configs;
pub mod coverage;
pub mod detail;
pub mod diagnosis;
pub mod events;
pub mod explain;
pub mod find;
pub mod fleet;
pub mod grouping;
pub mod history;
pub mod list;
pub mod nodes;
mod page;
pub mod pods;
pub mod reach;
pub mod rollout;
mod search;
pub mod state;

use std::{collections::HashMap, fmt};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::page::{Listing, Page};
use self::search::Search;
use crate::{
    access::{Access, Kind},
    config::ConfigKind,
    drain::Drain,
    index::Index,
    placement::Placement,
    problem::Problem,
    record::{Meta, Pod, Revision, Workload},
    right::Right,
    workload::WorkloadKind,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Name {
    pub namespace: String,
    pub name: String,
}

/// A view with its query. Each answers with `Result<V, Problem>`, for the `V` that is named here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Topic {
    /// [`cluster::Status`]
    Cluster,
    /// [`crate::right::Lacking`]
    Rights(Vec<Right>),
    /// [`cluster::Viewer`]
    Viewer,
    /// A [`cluster::Listed`] for each context
    Clusters,
    /// [`reach::Reach`]
    Reach { placement: Box<Placement>, edited: Option<(WorkloadKind, Name)> },
    /// [`attention::Attention`], in one namespace or in all
    Attention(Option<String>),
    /// Each [`find::Hit`] for a text
    Find(String),
    /// [`list::List`]
    Workloads(list::Query),
    /// [`detail::Detail`]
    Workload(WorkloadKind, Name),
    /// [`events::Events`]
    Events { of: events::Subject, page: usize },
    /// [`rollout::Rollout`]
    Rollout(WorkloadKind, Name),
    /// [`history::History`]
    History(WorkloadKind, Name),
    /// [`configs::Reloading`]
    Reloading(WorkloadKind, Name),
    /// [`configs::Service`]
    ReloadService,
    /// [`configs::List`]
    Configs { kind: ConfigKind, namespace: Option<String>, search: String, page: usize },
    /// [`configs::Row`]
    Config(ConfigKind, Name),
    /// [`pods::Detail`]
    Pod(Name),
    /// [`pods::List`]
    PodList { scope: pods::Scope, search: String, page: usize },
    /// [`fleet::Grid`]
    Grid { of: Name, label: String },
    /// `((group, cell), fleet::Row)`, for one cell of the grid
    Cell { of: Name, label: String, group: usize, cell: usize },
    /// A [`Page`] of [`fleet::Row`]
    Pods { of: Name, query: fleet::Query },
    /// [`explain::Explanation`]
    Explanation(Name),
    /// [`coverage::Coverage`]
    Coverage { label: String, page: usize },
    /// [`nodes::List`]
    Nodes(nodes::Query),
    /// [`nodes::Detail`]
    Node(String),
    /// The name and the [`Drain`] of each of these nodes that has one
    Drains(Vec<String>),
}

/// All that a view may draw on.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub index: &'a Index,
    pub access: &'a Access,
    pub connection: &'a cluster::Connection,
    /// The latest drain of each node, by the node's UID.
    pub drains: &'a HashMap<String, Drain>,
    /// Why a controller's last move failed. A guard's is under its DaemonSet's UID, and a reload's under `reload/`
    /// and its workload's UID or its namespace.
    pub hitches: &'a HashMap<String, Problem>,
    /// In Unix seconds.
    pub now: i64,
}

impl Name {
    pub fn of(meta: &Meta) -> Self {
        Self { namespace: meta.namespace.clone(), name: meta.name.clone() }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.namespace, self.name)
    }
}

impl Topic {
    pub fn namespace(&self) -> Option<&str> {
        match self {
            Self::Cluster
            | Self::Rights(_)
            | Self::Viewer
            | Self::Clusters
            | Self::ReloadService
            | Self::Find(_)
            | Self::Reach { .. }
            | Self::Coverage { .. }
            | Self::Nodes(_)
            | Self::Node(_)
            | Self::Drains(_) => None,
            Self::Events { of: events::Subject::Node(_), .. } => Some(events::NODE_EVENTS),
            Self::Workloads(query) => query.namespace.as_deref(),
            Self::Configs { namespace, .. } | Self::Attention(namespace) => namespace.as_deref(),
            Self::PodList { scope, .. } => scope.namespace(),
            Self::Workload(_, of)
            | Self::Rollout(_, of)
            | Self::History(_, of)
            | Self::Reloading(_, of)
            | Self::Config(_, of)
            | Self::Pod(of)
            | Self::Explanation(of)
            | Self::Events { of: events::Subject::Workload(_, of), .. }
            | Self::Grid { of, .. }
            | Self::Cell { of, .. }
            | Self::Pods { of, .. } => Some(&of.namespace),
        }
    }

    /// A kind that is watched only once something needs it.
    pub fn config_kind(&self) -> Option<ConfigKind> {
        if let Self::Configs { kind, .. } | Self::Config(kind, _) = self { Some(*kind) } else { None }
    }

    /// Whether it can change while the cluster does not.
    pub fn is_timed(&self) -> bool {
        matches!(self, Self::Rollout(..) | Self::Clusters)
    }

    pub fn answer(&self, scene: &Scene<'_>) -> Value {
        match self {
            Self::Cluster => json!(Ok::<_, Problem>(cluster::status(scene))),
            // These are not about the cache. The reconciler and the server answer them.
            Self::Rights(_) | Self::Viewer | Self::Clusters => json!(Err::<(), _>(Problem::NotFound)),
            Self::Reach { placement, edited } => json!(reach::reach(scene, placement, edited.as_ref())),
            Self::Attention(namespace) => json!(attention::attention(scene, namespace.as_deref())),
            Self::Find(typed) => json!(Ok::<_, Problem>(find::find(scene, typed))),
            Self::Workloads(query) => json!(list::list(scene, query)),
            Self::Workload(kind, name) => json!(detail::detail(scene, *kind, name)),
            Self::Events { of, page } => json!(events::events(scene, of, *page)),
            Self::Rollout(kind, name) => json!(rollout::rollout(scene, *kind, name)),
            Self::History(kind, name) => json!(history::history(scene, *kind, name)),
            Self::Reloading(kind, name) => json!(configs::reloading(scene, *kind, name)),
            Self::ReloadService => json!(Ok::<_, Problem>(configs::service(scene))),
            Self::Configs { kind, namespace, search, page } => {
                json!(configs::list(scene, *kind, namespace.as_deref(), search, *page))
            }
            Self::Config(kind, name) => json!(configs::detail(scene, *kind, name)),
            Self::Pod(name) => json!(pods::detail(scene, name)),
            Self::PodList { scope, search, page } => json!(pods::list(scene, scope, search, *page)),
            Self::Grid { of, label } => json!(fleet::grid(scene, of, label)),
            Self::Cell { of, label, group, cell } => {
                json!(fleet::cell(scene, of, label, *group, *cell).map(|row| ((group, cell), row)))
            }
            Self::Pods { of, query } => json!(fleet::rows(scene, of, query)),
            Self::Explanation(name) => json!(explain::screenful(scene, name)),
            Self::Coverage { label, page } => json!(coverage::coverage(scene, label, *page)),
            Self::Nodes(query) => json!(nodes::list(scene, query)),
            Self::Node(name) => json!(nodes::detail(scene, name)),
            Self::Drains(names) => json!(nodes::drains(scene, names)),
        }
    }
}

impl<'a> Scene<'a> {
    pub(crate) fn workload(&self, kind: WorkloadKind, name: &Name) -> Result<&'a Workload, Problem> {
        self.access.check(kind.cached(), Some(&name.namespace))?;
        self.index
            .workloads(kind)
            .and_then(|all| all.get(&name.namespace, &name.name))
            .ok_or(Problem::NotFound)
    }

    fn daemon_set(&self, name: &Name) -> Result<&'a Workload, Problem> {
        self.workload(WorkloadKind::DaemonSet, name)
    }

    pub fn pod(&self, name: &Name) -> Result<&'a Pod, Problem> {
        self.access.check(Kind::Pods, Some(&name.namespace))?;
        self.index.pods.get(&name.namespace, &name.name).ok_or(Problem::NotFound)
    }

    /// A workload's pods, or the one pod that is named.
    pub(crate) fn pods_of(&self, kind: WorkloadKind, name: &Name) -> Result<Vec<&'a Pod>, Problem> {
        self.access.check(Kind::Pods, Some(&name.namespace))?;
        match kind {
            WorkloadKind::Pod => return Ok(vec![self.pod(name)?]),
            WorkloadKind::Deployment => self.access.check(Kind::ReplicaSets, Some(&name.namespace))?,
            _ => {}
        }
        Ok(self.index.pods_of(&self.workload(kind, name)?.meta).collect())
    }

    /// Newest first, and none where they cannot be seen.
    pub(crate) fn revisions_of(&self, workload: &'a Workload) -> Vec<&'a Revision> {
        let is_seen = self.access.check(workload.kind.revisions(), Some(&workload.meta.namespace)).is_ok();
        let mut revisions: Vec<_> = self.index.revisions_of(&workload.meta).filter(|_| is_seen).collect();
        revisions.sort_by_key(|revision| std::cmp::Reverse(revision.number));
        revisions
    }

    /// The DaemonSets that can be seen, with their pods.
    fn daemon_sets_with_pods(&self) -> impl Iterator<Item = &'a Workload> {
        self.index.daemon_sets.iter().filter(|daemon_set| {
            let namespace = Some(daemon_set.meta.namespace.as_str());
            [Kind::DaemonSets, Kind::Pods].iter().all(|&kind| self.access.check(kind, namespace).is_ok())
        })
    }
}
