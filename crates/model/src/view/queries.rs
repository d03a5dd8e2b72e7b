//! Every view, each with its query and the type of its answer.
//!
//! To add a view, write the function that computes it in a file of this folder, and add one entry to the table below.
//! A page then follows it with `live::watch(move || Some(queries::my_view(…)))`. The compiler checks the function and
//! the page against the entry's answer type.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Page, attention, cluster, compare, configs, coverage, detail, events, explain, find, fleet, history,
    list, nodes, pods, pools, reach, rollout, stale_pods, timeline,
    typed::{ViewQuery, views},
};
use crate::{
    api::{
        ConfigKind,
        Kind::{self, *},
        Name, Problem, Target, WorkloadKind,
        right::{Lacking, Right},
    },
    cache::Snapshot,
    object::{drain::Drain, placement::Placement},
};

views! {
    /// The connection to the cluster, and its number of nodes.
    fn cluster_status -> cluster::Status {
        topic: Cluster,
        namespace: None,
        kinds: [],
        answer: |snapshot| Ok(cluster::status(snapshot)),
    }

    /// Those of `rights` that the user is known to lack. The reconciler answers this, from its access reviews.
    fn lacking_rights -> Lacking {
        topic: Rights(rights: Vec<Right>),
        namespace: None,
        kinds: [],
        answer: |_| not_in_the_cache(),
    }

    /// Who is signed in. The server answers this, from the session.
    fn viewer -> cluster::Viewer {
        topic: Viewer,
        namespace: None,
        kinds: [],
        answer: |_| not_in_the_cache(),
    }

    /// Every context of the kubeconfig. The server answers this, because it spans clusters.
    fn clusters -> Vec<cluster::Listed> {
        topic: Clusters,
        namespace: None,
        kinds: [],
        answer: |_| not_in_the_cache(),
    }

    /// The nodes that a pod template fits. `edited` is the workload that the template is meant for, if it exists.
    fn template_fit -> reach::TemplateFit {
        topic: Reach { placement: Box<Placement>, edited: Option<(WorkloadKind, Name)> },
        namespace: None,
        kinds: [Nodes, Pods, Namespaces],
        answer: |snapshot| reach::template_fit(snapshot, placement, edited.as_ref()),
    }

    /// What needs an operator now, in one namespace or in all.
    fn attention -> attention::Attention {
        topic: Attention(namespace: Option<String>),
        namespace: namespace.as_deref(),
        kinds: [DaemonSets, Pods, Nodes, ControllerRevisions],
        answer: |snapshot| attention::attention(snapshot, namespace.as_deref()),
    }

    /// The workloads, nodes and pods whose names contain `text`.
    fn find -> Vec<find::Hit> {
        topic: Find(text: String),
        namespace: None,
        kinds: [DaemonSets, Deployments, StatefulSets, Nodes, Pods],
        answer: |snapshot| Ok(find::find(snapshot, text)),
    }

    /// One page of the DaemonSets, Deployments or StatefulSets.
    fn workloads -> list::List {
        topic: Workloads(query: list::Query),
        namespace: query.namespace.as_deref(),
        kinds: [query.kind.cached(), query.kind.revisions(), Pods],
        answer: |snapshot| list::list(snapshot, query),
    }

    /// One workload's health, counts and spec.
    fn workload -> detail::Detail {
        topic: Workload(kind: WorkloadKind, name: Name),
        namespace: Some(&name.namespace),
        kinds: [kind.cached(), kind.revisions(), Pods, Nodes],
        answer: |snapshot| detail::detail(snapshot, *kind, name),
    }

    /// One page of the events of a workload, a pod or a node.
    fn events -> events::Events {
        topic: Events { of: events::Subject, page: usize },
        namespace: Some(of.event_namespace()),
        kinds: [Events, Pods, of.kind()],
        answer: |snapshot| events::events(snapshot, of, *page),
    }

    /// A workload's rollout, with its guard and the reasons why it is not moving.
    fn rollout -> rollout::Rollout {
        topic: Rollout(kind: WorkloadKind, name: Name),
        namespace: Some(&name.namespace),
        kinds: [kind.cached(), kind.revisions(), Pods, Nodes, Events],
        answer: |snapshot| rollout::rollout(snapshot, *kind, name),
    }

    /// One page of what has changed.
    fn timeline -> timeline::Timeline {
        topic: Timeline(query: timeline::Query),
        namespace: query.namespace(),
        kinds: [DaemonSets, Deployments, StatefulSets, Nodes, Events, ConfigMaps, Secrets],
        answer: |snapshot| timeline::timeline(snapshot, query),
    }

    /// A workload's revisions.
    fn history -> history::History {
        topic: History(kind: WorkloadKind, name: Name),
        namespace: Some(&name.namespace),
        kinds: [kind.cached(), kind.revisions(), Pods],
        answer: |snapshot| history::history(snapshot, *kind, name),
    }

    /// The ConfigMaps and Secrets that restart a workload.
    fn reloading -> configs::Reloading {
        topic: Reloading(kind: WorkloadKind, name: Name),
        namespace: Some(&name.namespace),
        kinds: [kind.cached(), kind.revisions(), Pods, ConfigMaps, Secrets],
        answer: |snapshot| configs::reloading(snapshot, *kind, name),
    }

    /// A workload's pods that started before one of its configs last changed, if there are any.
    fn stale_pods -> Option<stale_pods::StalePods> {
        topic: StalePods(kind: WorkloadKind, name: Name),
        namespace: Some(&name.namespace),
        kinds: [kind.cached(), kind.revisions(), Pods, ConfigMaps, Secrets],
        answer: |snapshot| snapshot.workload(*kind, name).map(|found| stale_pods::stale_pods(snapshot, found)),
    }

    /// Whether the reload controller runs, and whether another one does.
    fn reload_controller -> configs::ReloadController {
        topic: ReloadService,
        namespace: None,
        kinds: [],
        answer: |snapshot| Ok(configs::reload_controller(snapshot)),
    }

    /// One page of the ConfigMaps or Secrets.
    fn configs -> configs::List {
        topic: Configs { kind: ConfigKind, namespace: Option<String>, search: String, page: usize },
        namespace: namespace.as_deref(),
        kinds: [kind.cached(), DaemonSets, Deployments, StatefulSets],
        answer: |snapshot| configs::list(snapshot, *kind, namespace.as_deref(), search, *page),
    }

    /// One ConfigMap or Secret, with the workloads that use it.
    fn config -> configs::Row {
        topic: Config(kind: ConfigKind, name: Name),
        namespace: Some(&name.namespace),
        kinds: [kind.cached(), DaemonSets, Deployments, StatefulSets],
        answer: |snapshot| configs::detail(snapshot, *kind, name),
    }

    /// One pod.
    fn pod -> pods::Detail {
        topic: Pod(name: Name),
        namespace: Some(&name.namespace),
        kinds: [Pods, Nodes, ReplicaSets],
        answer: |snapshot| pods::detail(snapshot, name),
    }

    /// One page of the pods in `scope`.
    fn pods -> pods::List {
        topic: PodList { scope: pods::Scope, search: String, page: usize },
        namespace: scope.namespace(),
        kinds: [Pods, ReplicaSets, scope.kind()],
        answer: |snapshot| pods::list(snapshot, scope, search, *page),
    }

    /// A DaemonSet's node grid, grouped by the value of `label`.
    fn grid -> fleet::Grid {
        topic: Grid { of: Name, label: String },
        namespace: Some(&of.namespace),
        kinds: [DaemonSets, Pods, Nodes, ControllerRevisions],
        answer: |snapshot| fleet::grid(snapshot, of, label),
    }

    /// The node behind one cell of the grid. The answer repeats the position, so that a page can tell it from the
    /// answer about the previous cell.
    fn grid_cell -> ((usize, usize), fleet::Row) {
        topic: Cell { of: Name, label: String, group: usize, cell: usize },
        namespace: Some(&of.namespace),
        kinds: [DaemonSets, Pods, Nodes, ControllerRevisions],
        answer: |snapshot| fleet::cell(snapshot, of, label, *group, *cell).map(|row| ((*group, *cell), row)),
    }

    /// One page of a DaemonSet's pods, by node.
    fn pods_by_node -> Page<fleet::Row> {
        topic: Pods { of: Name, query: fleet::Query },
        namespace: Some(&of.namespace),
        kinds: [DaemonSets, Pods, Nodes, ControllerRevisions],
        answer: |snapshot| fleet::rows(snapshot, of, query),
    }

    /// Why each node has or lacks a DaemonSet's pod.
    fn explanation -> explain::Explanation {
        topic: Explanation(name: Name),
        namespace: Some(&name.namespace),
        kinds: [DaemonSets, Pods, Nodes, Namespaces, ReplicaSets, Events],
        answer: |snapshot| explain::explain_for_page(snapshot, name),
    }

    /// One page of the DaemonSets, against the nodes grouped by the value of `label`.
    fn coverage -> coverage::Coverage {
        topic: Coverage { label: String, page: usize },
        namespace: None,
        kinds: [DaemonSets, Pods, Nodes],
        answer: |snapshot| coverage::coverage(snapshot, label, *page),
    }

    /// One page of the DaemonSets, against the node pools. An empty `label` has the pools' label found.
    fn pools -> pools::PoolsPage {
        topic: Pools { label: String, first_pool: usize, page: usize },
        namespace: None,
        kinds: [DaemonSets, Pods, Nodes],
        answer: |snapshot| pools::page(snapshot, label, *first_pool, *page),
    }

    /// Every DaemonSet in brief, to compare with another cluster's.
    fn inventory -> compare::Inventory {
        topic: Inventory,
        namespace: None,
        kinds: [DaemonSets, Pods, Nodes, ControllerRevisions],
        answer: |snapshot| compare::inventory(snapshot),
    }

    /// One page of the nodes.
    fn nodes -> nodes::List {
        topic: Nodes(query: nodes::Query),
        namespace: None,
        kinds: [Nodes, Pods],
        answer: |snapshot| nodes::list(snapshot, query),
    }

    /// One node.
    fn node -> nodes::Detail {
        topic: Node(name: String),
        namespace: None,
        kinds: [Nodes, Pods, DaemonSets],
        answer: |snapshot| nodes::detail(snapshot, name),
    }

    /// How making room for a DaemonSet's pods stands, with the node whose turn it is.
    fn making_room -> Option<(Option<Target>, Drain)> {
        topic: MakingRoom(name: Name),
        namespace: Some(&name.namespace),
        kinds: [DaemonSets, Nodes, Pods],
        answer: |snapshot| nodes::making_room(snapshot, name),
    }

    /// The name and the latest drain of each of these nodes that has one.
    fn drains -> Vec<(String, Drain)> {
        topic: Drains(nodes: Vec<String>),
        namespace: None,
        kinds: [Nodes, Pods],
        answer: |snapshot| nodes::drains(snapshot, nodes),
    }
}

impl Topic {
    /// The kind that must be watched for this view, if it is one that is watched only on demand.
    pub fn config_kind(&self) -> Option<ConfigKind> {
        if let Self::Configs { kind, .. } | Self::Config(kind, _) = self { Some(*kind) } else { None }
    }

    /// All such kinds that this view draws on.
    pub fn config_kinds(&self) -> Vec<ConfigKind> {
        match self {
            Self::Timeline(query) if query.node.is_empty() => ConfigKind::ALL.into(),
            _ => Vec::from_iter(self.config_kind()),
        }
    }

    /// The kind that this view lists from every namespace which the user may see, if it is such a list.
    pub fn kind_across_namespaces(&self) -> Option<Kind> {
        match self {
            Self::Workloads(list::Query { kind, namespace: None, .. }) => Some(kind.cached()),
            Self::Attention(None) | Self::Coverage { .. } | Self::Pools { .. } | Self::Inventory => {
                Some(DaemonSets)
            }
            Self::Timeline(query) if query.namespace().is_none() => Some(DaemonSets),
            Self::PodList { scope: pods::Scope::All { namespace: None, .. }, .. } => Some(Pods),
            _ => None,
        }
    }

    /// Whether the answer can change while the cluster does not.
    pub fn is_timed(&self) -> bool {
        matches!(self, Self::Rollout(..) | Self::Clusters)
    }
}

/// What a snapshot answers for a view that the reconciler or the server computes, and that therefore never reaches it.
fn not_in_the_cache<Answer>() -> Result<Answer, Problem> {
    Err(Problem::NotInCache)
}
