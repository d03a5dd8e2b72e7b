//! An account of every node for one DaemonSet: it has its pod, or why not.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Name, Scene};
use crate::{
    access::Kind,
    change::Target,
    fix::Fix,
    index::Index,
    placement::{Bench, Doubt, Placement, Reason, Verdict, World},
    problem::Problem,
    record::{Event, Node, Phase, Pod, Workload},
};

/// How many groups a page gets, and how many nodes of each.
const SCREENFUL: usize = 50;
/// How many of those nodes a page links to. Its table has the rest.
pub const LINKED_NODES: usize = 12;

/// Ordered by how much attention it needs, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// Its pod waits for the scheduler.
    Pending,
    /// It should have a pod, and the controller has made none that lives.
    Missing,
    Unready,
    /// Only taints keep the pod away.
    Tainted,
    /// Its pod may stay, but would not come back.
    Staying,
    Leaving,
    NotSelected,
    Running,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Account {
    pub standing: Standing,
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub daemon_set: Target,
    pub groups: Vec<Group>,
    /// The nodes that are in none of the groups.
    pub ungrouped: usize,
    pub doubts: Vec<Doubt>,
    pub left_out: Vec<Kind>,
}

/// The nodes with one account.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub account: Account,
    pub count: usize,
    /// The name and UID of the first few.
    pub nodes: Vec<(String, String)>,
    pub fixes: Vec<Fix>,
    /// The cluster's latest warning about the first of its pods, or about the DaemonSet where there is no pod.
    pub evidence: Option<Event>,
}

impl Standing {
    /// Whether the DaemonSet selects the node, and has no working pod there.
    pub fn is_gap(self) -> bool {
        self <= Self::Tainted
    }
}

impl Group {
    /// The nodes that a fix to them would change. `None` if there are too many to name.
    pub fn targets(&self) -> Option<Vec<Target>> {
        (self.nodes.len() == self.count)
            .then(|| self.nodes.iter().map(|(name, uid)| Target::node(name, uid)).collect())
    }
}

/// `limit` bounds the groups, and the nodes that each names.
pub fn explain(scene: &Scene<'_>, name: &Name, limit: usize) -> Result<Explanation, Problem> {
    let daemon_set = scene.daemon_set(name)?;
    scene.access.check(Kind::Nodes, None)?;
    scene.access.check(Kind::Pods, Some(&name.namespace))?;
    let mut left_out = Vec::new();
    scene.access.optional(Kind::Pods, None, &mut left_out)?;
    scene.access.optional(Kind::Events, Some(&name.namespace), &mut left_out)?;

    let (mut roll, pods) = (Roll::new(scene.index, daemon_set), pods_by_node(scene.index, daemon_set));
    let pod_on = |node: &Node| pods.get(node.meta.name.as_str()).copied();
    let mut accounts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for node in scene.index.nodes.iter() {
        accounts.entry(roll.account(node, pod_on(node))).or_default().push(node);
    }
    let mut accounts = Vec::from_iter(accounts);
    accounts.sort_by_key(|(account, nodes)| (account.standing, std::cmp::Reverse(nodes.len())));
    let ungrouped = accounts.iter().skip(limit).map(|(_, nodes)| nodes.len()).sum();
    let is_waiting = accounts.iter().any(|(account, _)| account.standing == Standing::Pending);
    let mut doubts = daemon_set.template.placement.doubts.clone();
    doubts.retain(|_| is_waiting);
    let group = |(account, nodes): (Account, Vec<&Node>)| {
        roll.group(account, &nodes, nodes.first().and_then(|node| pod_on(node)), limit)
    };
    Ok(Explanation {
        daemon_set: daemon_set.target(),
        groups: accounts.into_iter().take(limit).map(group).collect(),
        ungrouped,
        doubts,
        left_out,
    })
}

/// Nodes pass from group to group throughout a rollout, so it holds no more of them than the page uses.
pub(super) fn screenful(scene: &Scene<'_>, name: &Name) -> Result<Explanation, Problem> {
    let mut explanation = explain(scene, name, SCREENFUL)?;
    for group in explanation.groups.iter_mut().filter(|group| !group.fixes.iter().any(Fix::changes_nodes)) {
        group.nodes.truncate(if group.account.standing == Standing::Running { 0 } else { LINKED_NODES });
        group.nodes.iter_mut().for_each(|(_, uid)| uid.clear());
    }
    Ok(explanation)
}

/// Of two pods on a node, the one that does it most good.
pub(super) fn best<'a>(pods: impl IntoIterator<Item = &'a Pod>) -> Option<&'a Pod> {
    pods.into_iter().max_by_key(|pod| (pod.is_alive(), pod.ready, pod.bound, &pod.meta.name))
}

pub(crate) fn pods_by_node<'a>(index: &'a Index, daemon_set: &'a Workload) -> HashMap<&'a str, &'a Pod> {
    let mut pods = HashMap::default();
    for pod in index.pods.children(&daemon_set.meta) {
        pods.entry(pod.node.as_str())
            .and_modify(|other| *other = best([*other, pod]).unwrap_or(pod))
            .or_insert(pod);
    }
    pods
}

/// Calls the roll of one DaemonSet.
pub(super) struct Roll<'a> {
    index: &'a Index,
    daemon_set: &'a Workload,
    world: World<'a>,
    bench: Bench<'a>,
}

impl<'a> Roll<'a> {
    pub fn new(index: &'a Index, daemon_set: &'a Workload) -> Self {
        Self { index, daemon_set, world: World::new(index), bench: Bench::default() }
    }

    pub fn account(&mut self, node: &'a Node, pod: Option<&'a Pod>) -> Account {
        let template = &self.daemon_set.template.placement;
        let (standing, reasons) =
            match (template.admission(node), pod.filter(|pod| pod.phase != Phase::Finished)) {
                (Verdict::MayStay(reasons), Some(pod)) if pod.bound && pod.is_alive() => {
                    (Standing::Staying, reasons)
                }
                (Verdict::Excluded(reasons), Some(_)) => (Standing::Leaving, reasons),
                (Verdict::Excluded(reasons), _) if reasons.iter().any(Reason::is_selection) => {
                    (Standing::NotSelected, reasons)
                }
                (Verdict::Excluded(reasons) | Verdict::MayStay(reasons), _) => (Standing::Tainted, reasons),
                (_, None) => (Standing::Missing, self.obstacles(template, node)),
                (_, Some(pod)) if !pod.bound => (Standing::Pending, self.obstacles(pod.placement(), node)),
                (_, Some(pod)) if pod.ready && pod.is_alive() => (Standing::Running, Vec::new()),
                (_, Some(_)) => (Standing::Unready, Vec::new()),
            };
        Account { standing, reasons }
    }

    /// `pod` is that of the first node.
    pub fn group(&self, account: Account, nodes: &[&Node], pod: Option<&Pod>, limit: usize) -> Group {
        let room = |resource: &str| {
            nodes.iter().map(|node| self.world.room(node)(resource)).min().unwrap_or_default()
        };
        let mut fixes = Vec::new();
        for fix in account
            .reasons
            .iter()
            .flat_map(|reason| Fix::all_for(reason, &self.daemon_set.template.placement, nodes, room))
        {
            fixes.extend((!fixes.contains(&fix)).then_some(fix));
        }
        let subject = pod.map_or(&self.daemon_set.meta, |pod| &pod.meta);
        Group {
            count: nodes.len(),
            nodes: nodes
                .iter()
                .take(limit)
                .map(|node| (node.meta.name.clone(), node.meta.uid.clone()))
                .collect(),
            fixes,
            evidence: (account.standing <= Standing::Unready)
                .then(|| self.index.latest_warning(subject).cloned())
                .flatten(),
            account,
        }
    }

    fn obstacles(&mut self, placement: &'a Placement, node: &'a Node) -> Vec<Reason> {
        self.bench.verdict(placement, node, &self.world).1.into_reasons()
    }
}
