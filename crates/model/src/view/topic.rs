//! Every view, with its query.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    attention, cluster, configs, coverage, detail, events, explain, find, fleet, history, list, nodes, pods,
    reach, rollout,
};
use crate::{
    api::{ConfigKind, Name, Problem, WorkloadKind, right::Right},
    cache::Snapshot,
    object::placement::Placement,
};

/// A view with its query. Each answers with `Result<V, Problem>`, for the `V` that is named here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Topic {
    /// [`cluster::Status`]
    Cluster,
    /// [`crate::api::right::Lacking`]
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

    pub fn answer(&self, snapshot: &Snapshot<'_>) -> Value {
        match self {
            Self::Cluster => json!(Ok::<_, Problem>(cluster::status(snapshot))),
            // These are not about the cache. The reconciler and the server answer them.
            Self::Rights(_) | Self::Viewer | Self::Clusters => json!(Err::<(), _>(Problem::NotFound)),
            Self::Reach { placement, edited } => json!(reach::reach(snapshot, placement, edited.as_ref())),
            Self::Attention(namespace) => json!(attention::attention(snapshot, namespace.as_deref())),
            Self::Find(typed) => json!(Ok::<_, Problem>(find::find(snapshot, typed))),
            Self::Workloads(query) => json!(list::list(snapshot, query)),
            Self::Workload(kind, name) => json!(detail::detail(snapshot, *kind, name)),
            Self::Events { of, page } => json!(events::events(snapshot, of, *page)),
            Self::Rollout(kind, name) => json!(rollout::rollout(snapshot, *kind, name)),
            Self::History(kind, name) => json!(history::history(snapshot, *kind, name)),
            Self::Reloading(kind, name) => json!(configs::reloading(snapshot, *kind, name)),
            Self::ReloadService => json!(Ok::<_, Problem>(configs::service(snapshot))),
            Self::Configs { kind, namespace, search, page } => {
                json!(configs::list(snapshot, *kind, namespace.as_deref(), search, *page))
            }
            Self::Config(kind, name) => json!(configs::detail(snapshot, *kind, name)),
            Self::Pod(name) => json!(pods::detail(snapshot, name)),
            Self::PodList { scope, search, page } => json!(pods::list(snapshot, scope, search, *page)),
            Self::Grid { of, label } => json!(fleet::grid(snapshot, of, label)),
            Self::Cell { of, label, group, cell } => {
                json!(fleet::cell(snapshot, of, label, *group, *cell).map(|row| ((group, cell), row)))
            }
            Self::Pods { of, query } => json!(fleet::rows(snapshot, of, query)),
            Self::Explanation(name) => json!(explain::screenful(snapshot, name)),
            Self::Coverage { label, page } => json!(coverage::coverage(snapshot, label, *page)),
            Self::Nodes(query) => json!(nodes::list(snapshot, query)),
            Self::Node(name) => json!(nodes::detail(snapshot, name)),
            Self::Drains(names) => json!(nodes::drains(snapshot, names)),
        }
    }
}
