//! The list of nodes, and one node.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Listing, Page, explain::Group, node_explainer::NodeExplainer, search::Search};
#[cfg(feature = "compat")]
pub use crate::compat::in_view_nodes::*;
use crate::{
    api::{Kind, Labels, Name, PODS, Problem, Quantity, Resource, Selector, Target},
    cache::{NodeMemo, NodeSummary, Snapshot, best_pod},
    object::{
        Condition, Node, NodeInfo, Pod, Workload,
        drain::{Drain, State},
    },
    scheduling::missing_pods_by_node,
};

const ROLE_PREFIX: &str = "node-role.kubernetes.io/";

const NEW_NODE_SECONDS: i64 = 1800;

const MAX_DAEMON_SETS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// This text is matched against name, roles, taints, and the versions of the kubelet, the OS and the kernel.
    pub search: String,
    pub selector: String,
    pub only: Option<Only>,
    pub sort: Column,
    pub descending: bool,
    pub page: usize,
    /// The rows have their [`System`].
    #[serde(default)]
    pub with_system: bool,
    /// Only nodes with these versions are listed. An empty one stands for any.
    #[serde(default)]
    pub system: System,
}

/// The versions that patching a node changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct System {
    pub kubelet: String,
    pub os: String,
    pub kernel: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Only {
    Unhealthy,
    Cordoned,
    Tainted,
    /// A DaemonSet's pod is not ready on the node.
    UnreadyAgents,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Column {
    #[default]
    Name,
    Status,
    Cpu,
    Memory,
    Pods,
    Age,
}

/// The variants are ordered by how much attention they need, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NodeHealth {
    NotReady,
    NoNetwork,
    /// A monitor, such as node-problem-detector, has reported a problem.
    HasProblem,
    Strained,
    Ready,
}

pub type List = Listing<Row>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub uid: String,
    pub fitness: NodeHealth,
    /// The names of the conditions that a monitor has set, and that show a problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
    pub cordoned: bool,
    pub draining: bool,
    #[serde(default)]
    pub is_drain_interrupted: bool,
    pub roles: Vec<String>,
    pub taints: Vec<String>,
    /// The usage of CPU, memory and pods. This is `None` if the user cannot list pods.
    pub usage: Option<[Usage; 3]>,
    pub created: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub system: Option<System>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unready_agents: Option<UnreadyAgents>,
}

/// The DaemonSets whose pods are not ready on a node, or are missing there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnreadyAgents {
    /// The name of the one that the others are most likely to need.
    pub first: String,
    pub count: usize,
    /// The node is new, and takes no ordinary pod yet.
    pub is_node_waiting: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub resource: String,
    pub requested: Quantity,
    pub allocatable: Quantity,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub row: Row,
    pub resource_version: String,
    pub labels: Labels,
    pub conditions: Vec<Condition>,
    pub machine: NodeInfo,
    /// The usage of the resources that the row leaves out, such as GPUs.
    pub other_usage: Vec<Usage>,
    /// The DaemonSets that lack a working pod here come first.
    pub daemon_sets: Vec<(Target, Group)>,
    pub left_out: Vec<Kind>,
}

const MAIN_RESOURCES: [&str; 3] = ["cpu", "memory", PODS];

impl Row {
    pub fn target(&self) -> Target {
        Target::node(&self.name, &self.uid)
    }
}

impl System {
    fn of(node: &Node) -> Self {
        let [kubelet, os, kernel] = node.versions().map(String::clone);
        Self { kubelet, os, kernel }
    }

    fn admits(&self, node: &Node) -> bool {
        let wanted = [&self.kubelet, &self.os, &self.kernel];
        wanted.into_iter().zip(node.versions()).all(|(wanted, found)| wanted.is_empty() || wanted == found)
    }
}

/// Each map is by the node's name.
struct AgentTrouble<'a> {
    unready: BTreeMap<&'a str, Vec<&'a Pod>>,
    missing: BTreeMap<&'a str, Vec<&'a Workload>>,
}

impl<'a> AgentTrouble<'a> {
    fn of(snapshot: &Snapshot<'a>) -> Self {
        Self { unready: snapshot.index.unready_daemons_by_node(), missing: missing_pods_by_node(snapshot) }
    }

    fn is_on(&self, node: &Node) -> bool {
        self.unready.contains_key(node.meta.name.as_str())
            || self.missing.contains_key(node.meta.name.as_str())
    }
}

impl UnreadyAgents {
    fn of(snapshot: &Snapshot<'_>, node: &Node, trouble: &AgentTrouble<'_>) -> Option<Self> {
        let pods = trouble.unready.get(node.meta.name.as_str()).map_or(&[][..], Vec::as_slice);
        let missing = trouble.missing.get(node.meta.name.as_str()).map_or(&[][..], Vec::as_slice);
        // A startup taint is removed by the agent that names it in a toleration.
        let names_startup_taint = |pod: &&&Pod| {
            let mut tolerations = pod.placement().tolerations.iter();
            tolerations.any(|toleration| node.startup_taints().any(|taint| toleration.names(taint)))
        };
        let may_bring_network = |pod: &&&Pod| node.lacks_network() && pod.placement().demand.host_network;
        let awaited = pods.iter().find(names_startup_taint).or_else(|| pods.iter().find(may_bring_network));
        let first_unready = awaited.or(pods.first()).map(|pod| snapshot.index.known_as(pod).1);
        Some(Self {
            first: first_unready.or_else(|| Some(&missing.first()?.meta.name))?.into(),
            count: pods.len() + missing.len(),
            is_node_waiting: awaited.is_some() && snapshot.now - node.meta.created < NEW_NODE_SECONDS,
        })
    }
}

impl Usage {
    fn of(snapshot: &Snapshot<'_>, node: &Node, resource: &str) -> Self {
        Self {
            resource: resource.into(),
            requested: snapshot.index.pods_on(&node.meta.name).requested(resource),
            allocatable: node.allocatable.get(resource).copied().unwrap_or_default(),
        }
    }

    pub fn percent(&self) -> u32 {
        self.requested.percent_of(self.allocatable)
    }
}

impl NodeHealth {
    pub(super) fn of(node: &Node) -> Self {
        if node.ready {
            node.problems().map(Self::of_problem).min().unwrap_or(Self::Ready)
        } else {
            Self::NotReady
        }
    }

    fn of_problem(condition: &Condition) -> Self {
        match condition.name.as_str() {
            "Ready" => Self::NotReady,
            "NetworkUnavailable" => Self::NoNetwork,
            name if name.ends_with("Pressure") => Self::Strained,
            _ => Self::HasProblem,
        }
    }
}

pub(super) fn list(snapshot: &Snapshot<'_>, query: &Query) -> Result<List, Problem> {
    snapshot.access.check(Kind::Nodes, None)?;
    let mut left_out = Vec::new();
    let sees_pods = snapshot.access.optional(Kind::Pods, None, &mut left_out)?;
    let selector = Selector::parse(&query.selector)?;
    let search = Search::new(&query.search);
    let trouble = AgentTrouble::of(snapshot);
    let mut selected = NodeMemo::new(selector.keys());
    let wanted = |summary: &&NodeSummary| {
        let node = summary.node();
        let is_kept = query.only.is_none_or(|only| match only {
            Only::Unhealthy => NodeHealth::of(node) != NodeHealth::Ready,
            Only::Cordoned => node.cordoned,
            Only::Tainted => !node.taints.is_empty(),
            Only::UnreadyAgents => trouble.is_on(node),
        });
        let is_found = || {
            search.finds([&node.meta.name])
                || search.finds(roles(node))
                || search.finds(node.taints.iter().map(ToString::to_string))
                || search.finds(node.versions())
        };
        is_kept
            && query.system.admits(node)
            && *selected.get(summary, |node| selector.matches(&node.labels))
            && is_found()
    };
    let requested = |node: &NodeSummary, resource| snapshot.index.pods_on_summary(node).requested(resource);
    let percent = |node: &NodeSummary, resource: Resource| {
        requested(node, resource.name()).percent_of(node.allocatable.unwrap_or_default().get(resource))
    };
    let key = |node: &NodeSummary| match query.sort {
        Column::Name => 0,
        Column::Status => 2 * NodeHealth::of(node.node()) as i64 + i64::from(!node.node().cordoned),
        Column::Cpu => percent(node, Resource::Cpu).into(),
        Column::Memory => percent(node, Resource::Memory).into(),
        Column::Pods => requested(node, PODS).percent_of(Quantity::ONE).into(),
        Column::Age => node.node().meta.created.saturating_neg(),
    };
    let mut nodes =
        Vec::from_iter(snapshot.index.node_summaries().filter(wanted).map(|node| (key(node), node.node())));
    nodes.sort_by_key(|(key, _)| *key);
    if query.descending {
        nodes.reverse();
    }
    let listed = |(_, node): (_, &Node)| Row {
        system: query.with_system.then(|| System::of(node)),
        ..row(snapshot, node, sees_pods, &trouble)
    };
    Ok(List { page: Page::of(nodes, query.page, listed), left_out })
}

pub(super) fn detail(snapshot: &Snapshot<'_>, name: &str) -> Result<Detail, Problem> {
    snapshot.access.check(Kind::Nodes, None)?;
    let node = snapshot.index.nodes.get("", name).ok_or(Problem::NotFound)?;
    let mut left_out = Vec::new();
    let sees_pods = snapshot.access.optional(Kind::Pods, None, &mut left_out)?;
    snapshot.access.optional(Kind::DaemonSets, None, &mut left_out)?;
    let others = node.offers().filter(|_| sees_pods);
    let mut daemon_sets: Vec<_> =
        snapshot.daemon_sets_with_pods().map(|found| explain_daemon_set(snapshot, found, node)).collect();
    daemon_sets.sort_by_key(|(_, group)| group.account.rank());
    daemon_sets.truncate(MAX_DAEMON_SETS);
    Ok(Detail {
        row: row(snapshot, node, sees_pods, &AgentTrouble::of(snapshot)),
        resource_version: node.resource_version.clone(),
        labels: node.labels.clone(),
        conditions: node.conditions.clone(),
        machine: node.machine.clone(),
        other_usage: others.map(|resource| Usage::of(snapshot, node, resource)).collect(),
        daemon_sets,
        left_out,
    })
}

pub(super) fn drains(snapshot: &Snapshot<'_>, names: &[String]) -> Result<Vec<(String, Drain)>, Problem> {
    snapshot.access.check(Kind::Nodes, None)?;
    let drain = |name: &String| {
        let mut drain = snapshot.drain_of(snapshot.index.nodes.get("", name)?)?;
        // Somebody who sees more may have started the drain, so hide the pods that this user cannot list.
        if snapshot.connection.is_shared && snapshot.access.check(Kind::Pods, None).is_err() {
            drain.pods.retain(|(pod, _)| snapshot.access.check(Kind::Pods, Some(&pod.namespace)).is_ok());
            if let State::Failed { cause } = &mut drain.state {
                *cause = None;
            }
        }
        Some((name.clone(), drain))
    };
    Ok(names.iter().filter_map(drain).collect())
}

fn explain_daemon_set<'a>(
    snapshot: &Snapshot<'a>,
    daemon_set: &'a Workload,
    node: &'a Node,
) -> (Target, Group) {
    let pod = best_pod(snapshot.index.daemons_on(&daemon_set.meta, &node.meta.name));
    let mut explainer = NodeExplainer::new(snapshot.index, daemon_set);
    let explanation = explainer.explain(node, pod);
    (daemon_set.target(), explainer.group(explanation, &[node], pod, 1))
}

pub(super) fn making_room(
    snapshot: &Snapshot<'_>,
    name: &Name,
) -> Result<Option<(Option<Target>, Drain)>, Problem> {
    snapshot.access.check(Kind::Nodes, None)?;
    snapshot.access.check(Kind::Pods, None)?;
    Ok(snapshot.making_room(&snapshot.daemon_set(name)?.meta.uid))
}

fn row(snapshot: &Snapshot<'_>, node: &Node, sees_pods: bool, trouble: &AgentTrouble<'_>) -> Row {
    let drain = snapshot.drain_state(node);
    Row {
        name: node.meta.name.clone(),
        uid: node.meta.uid.clone(),
        fitness: NodeHealth::of(node),
        problems: node
            .problems()
            .filter(|condition| NodeHealth::of_problem(condition) == NodeHealth::HasProblem)
            .map(|condition| condition.name.clone())
            .collect(),
        cordoned: node.cordoned,
        draining: drain.as_ref().is_some_and(State::is_active),
        is_drain_interrupted: drain == Some(State::Interrupted),
        roles: roles(node).map(Into::into).collect(),
        taints: node.taints.iter().map(ToString::to_string).collect(),
        usage: sees_pods.then(|| MAIN_RESOURCES.map(|resource| Usage::of(snapshot, node, resource))),
        created: node.meta.created,
        system: None,
        unready_agents: UnreadyAgents::of(snapshot, node, trouble),
    }
}

/// Finds a node's roles as kubectl does.
fn roles(node: &Node) -> impl Iterator<Item = &str> {
    let named = node.labels.keys().filter_map(|key| key.strip_prefix(ROLE_PREFIX));
    named.chain(node.labels.get("kubernetes.io/role").map(String::as_str)).filter(|role| !role.is_empty())
}
