//! A simulated fleet as the cache would hold it, and what its kubelets and controllers do to the records.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::guard::{self, Condition, ContainerFailure, Crash, Index, Meta, Node, Owner, Pod, PodPhase};

/// The guarded DaemonSet's place among the apps. The two after it are DaemonSets as well.
pub const AGENT: usize = 0;
pub const DAEMON_SETS: usize = 3;
const NAMESPACES: usize = 8;
const REPLICAS: [usize; 8] = [1, 2, 2, 3, 3, 5, 10, 40];
const CRASH_LOOP_SECONDS: i64 = 40;

pub type NodeId = usize;
pub type PodId = usize;
type Step = Box<dyn FnOnce(&mut Fleet)>;

pub struct App {
    pub revision: u64,
    /// The pods of its present revision crash.
    pub is_broken: bool,
    pub pods: BTreeSet<PodId>,
}

pub struct Fleet {
    pub index: Index,
    pub now: i64,
    pub random: Rng,
    pub apps: Vec<App>,
    /// The nodes that exist, each with its pods.
    pub nodes: BTreeMap<NodeId, Vec<PodId>>,
    /// The app and the node of each pod that has ever existed.
    pub pods: Vec<(usize, NodeId)>,
    /// These pods do not recover by themselves.
    pub broken: BTreeSet<PodId>,
    nodes_made: usize,
    /// The key is a time and a serial number.
    steps: BTreeMap<(i64, usize), Step>,
    steps_made: usize,
}

impl Fleet {
    /// Every node has the DaemonSets' pods, and the other pods are scattered at random.
    pub fn new(seed: u64, nodes: usize, pods_on_each: usize) -> Self {
        let mut fleet = Self {
            index: Index::default(),
            now: 0,
            random: Rng::with_seed(seed),
            apps: Vec::new(),
            nodes: BTreeMap::new(),
            pods: Vec::new(),
            broken: BTreeSet::new(),
            nodes_made: 0,
            steps: BTreeMap::new(),
            steps_made: 0,
        };
        let app = || App { revision: 1, is_broken: false, pods: BTreeSet::new() };
        fleet.apps.resize_with(DAEMON_SETS, app);
        for _ in 0..nodes {
            let node = fleet.add_node(true);
            (0..DAEMON_SETS).for_each(|app| _ = fleet.add_pod(app, node, running));
        }
        while fleet.pods.len() < nodes * pods_on_each {
            fleet.apps.push(app());
            for _ in
                0..REPLICAS[fleet.random.usize(..REPLICAS.len())].min(nodes * pods_on_each - fleet.pods.len())
            {
                let node = fleet.random.usize(..nodes);
                fleet.add_pod(fleet.apps.len() - 1, node, running);
            }
        }
        fleet
    }

    pub fn after(&mut self, seconds: i64, step: impl FnOnce(&mut Self) + 'static) {
        self.steps_made += 1;
        self.steps.insert((self.now + seconds, self.steps_made), Box::new(step));
    }

    pub fn run_until(&mut self, time: i64) {
        while let Some(next) = self.steps.first_entry().filter(|next| next.key().0 <= time) {
            self.now = next.key().0;
            next.remove()(self);
        }
        self.now = time;
    }

    pub fn meta(app: usize, name: String) -> Meta {
        Meta { namespace: format!("team-{}", app % NAMESPACES), uid: name.clone(), name, ..Meta::default() }
    }

    pub fn any_node(&mut self) -> Option<NodeId> {
        let first = self.random.usize(..self.nodes_made);
        self.nodes.range(first..).chain(&self.nodes).next().map(|(node, _)| *node)
    }

    pub fn node(&self, node: NodeId) -> Option<&Node> {
        self.index.nodes.get("", &node_name(node))
    }

    pub fn pod(&self, pod: PodId) -> Option<&Pod> {
        let meta = Self::meta(self.pods[pod].0, pod.to_string());
        self.index.pods.get(&meta.namespace, &meta.name)
    }

    pub fn pods_on(&self, node: NodeId) -> Vec<PodId> {
        self.nodes.get(&node).cloned().unwrap_or_default()
    }

    pub fn add_node(&mut self, is_ready: bool) -> NodeId {
        let (node, now) = (self.nodes_made, self.now);
        self.nodes_made += 1;
        self.nodes.insert(node, Vec::new());
        let record = Node {
            meta: Meta { name: node_name(node), uid: node_name(node), created: now, ..Meta::default() },
            labels: [("topology.kubernetes.io/zone".into(), format!("zone-{}", node % 3))].into(),
            ready: is_ready,
            conditions: vec![condition("Ready", is_ready, now)],
            ..Node::default()
        };
        guard::insert_node(&mut self.index, record, now);
        node
    }

    pub fn change_node(&mut self, node: NodeId, change: impl FnOnce(&mut Node)) {
        let Some(mut record) = self.node(node).cloned() else { return };
        change(&mut record);
        guard::insert_node(&mut self.index, record, self.now);
    }

    pub fn set_condition(&mut self, node: NodeId, name: &str, holds: bool) {
        let condition = condition(name, holds, self.now);
        self.change_node(node, |record| {
            record.ready = if name == "Ready" { holds } else { record.ready };
            record.conditions.retain(|other| other.name != name);
            record.conditions.push(condition);
        });
    }

    /// The control plane marks the node and its pods as not ready.
    pub fn stop_node(&mut self, node: NodeId) {
        self.set_condition(node, "Ready", false);
        self.pods_on(node).into_iter().for_each(|pod| self.make_unready(pod));
    }

    /// Its pods stay until the garbage collector has noticed.
    pub fn delete_node(&mut self, node: NodeId) {
        let Some(meta) = self.node(node).map(|record| record.meta.clone()) else { return };
        self.index.nodes.remove(&meta);
        let pods = self.nodes.remove(&node).unwrap_or_default();
        self.after(50, |fleet| pods.into_iter().for_each(|pod| _ = fleet.replace_pod(pod)));
    }

    fn add_pod(&mut self, app: usize, node: NodeId, change: fn(&mut Pod, i64)) -> PodId {
        let (pod, revision) = (self.pods.len(), self.apps[app].revision);
        self.pods.push((app, node));
        self.apps[app].pods.insert(pod);
        self.nodes.entry(node).or_default().push(pod);
        let (kind, owner) = if app < DAEMON_SETS {
            ("DaemonSet", format!("app-{app}"))
        } else {
            ("ReplicaSet", format!("app-{app}-{revision}"))
        };
        let mut record = Pod {
            meta: Meta { parent: Some(owner.clone()), created: self.now, ..Self::meta(app, pod.to_string()) },
            owner: Some(Owner { kind: kind.into(), name: owner }),
            node: node_name(node),
            bound: true,
            revision_hash: Some(revision.to_string()),
            ready_since: self.now,
            ..Pod::default()
        };
        change(&mut record, self.now);
        self.index.pods.insert(record);
        pod
    }

    /// The pod is ready after 5 to 20 s, if its node is by then.
    pub fn create_pod(&mut self, app: usize, node: NodeId) -> PodId {
        let (pod, seconds) = (self.add_pod(app, node, |_, _| {}), self.random.i64(5..=20));
        if self.apps[app].is_broken {
            self.after(seconds, move |fleet| fleet.start_crash_loop(pod));
        } else {
            self.after(seconds, move |fleet| fleet.recover(pod));
        }
        pod
    }

    /// Removes the pod, and returns the one that its controller makes instead.
    pub fn replace_pod(&mut self, pod: PodId) -> Option<PodId> {
        let ((app, node), meta) = (self.pods[pod], self.pod(pod)?.meta.clone());
        self.index.pods.remove(&meta);
        self.apps[app].pods.remove(&pod);
        self.broken.remove(&pod);
        self.nodes.entry(node).and_modify(|pods| pods.retain(|other| *other != pod));
        let node = if app < DAEMON_SETS { self.node(node).map(|_| node) } else { self.schedulable_node() }?;
        Some(self.create_pod(app, node))
    }

    fn schedulable_node(&mut self) -> Option<NodeId> {
        let is_schedulable = |record: &Node| record.ready && !record.cordoned && record.taints.is_empty();
        (0..10).find_map(|_| self.any_node().filter(|node| self.node(*node).is_some_and(is_schedulable)))
    }

    pub fn change_pod(&mut self, pod: PodId, change: impl FnOnce(&mut Pod, i64)) {
        let Some(mut record) = self.pod(pod).cloned() else { return };
        change(&mut record, self.now);
        self.index.pods.insert(record);
    }

    /// The pod stops in 1 to 10 s, once its node is there to confirm that.
    pub fn delete_pod(&mut self, pod: PodId) {
        if self.pod(pod).is_some_and(|record| !record.meta.deleting) {
            self.change_pod(pod, |record, _| record.meta.deleting = true);
            let seconds = self.random.i64(1..=10);
            self.after(seconds, move |fleet| fleet.finish_deletion(pod));
        }
    }

    fn finish_deletion(&mut self, pod: PodId) {
        match self.node(self.pods[pod].1) {
            Some(node) if !node.ready => self.after(10, move |fleet| fleet.finish_deletion(pod)),
            _ => _ = self.replace_pod(pod),
        }
    }

    pub fn evict(&mut self, pod: PodId) {
        self.change_pod(pod, |record, now| {
            (record.ready, record.phase, record.status) = (false, PodPhase::Finished, "Evicted".into());
            guard::note_eviction(record, now);
        });
        self.after(5, move |fleet| _ = fleet.replace_pod(pod));
    }

    pub fn make_unready(&mut self, pod: PodId) {
        self.change_pod(pod, |record, now| {
            if record.ready {
                (record.ready, record.ready_since) = (false, now);
            }
        });
    }

    pub fn crash(&mut self, pod: PodId) {
        self.make_unready(pod);
        self.change_pod(pod, |record, now| {
            (record.restarts, record.started, record.phase) =
                (record.restarts + 1, Some(now), PodPhase::Running);
            record.last_crash = Some(Box::new(Crash { at: Some(now), ..Crash::default() }));
        });
    }

    pub fn start_crash_loop(&mut self, pod: PodId) {
        self.broken.insert(pod);
        self.crash_again(pod);
    }

    fn crash_again(&mut self, pod: PodId) {
        if self.broken.contains(&pod) {
            self.crash(pod);
            self.change_pod(pod, |record, _| {
                (record.started, record.failing, record.trouble) =
                    (None, true, Some(ContainerFailure::Crash));
            });
            self.after(CRASH_LOOP_SECONDS, move |fleet| fleet.crash_again(pod));
        }
    }

    /// The pod becomes ready, unless it is broken or its node is not ready.
    pub fn recover(&mut self, pod: PodId) {
        let can_run =
            !self.broken.contains(&pod) && self.node(self.pods[pod].1).is_some_and(|node| node.ready);
        if can_run && self.pod(pod).is_some_and(|record| !record.ready && record.is_alive()) {
            self.change_pod(pod, running);
        }
    }
}

fn running(pod: &mut Pod, now: i64) {
    (pod.ready, pod.ready_since, pod.phase) = (true, now, PodPhase::Running);
    (pod.failing, pod.trouble, pod.started) = (false, None, pod.started.or(Some(now)));
}

fn node_name(node: NodeId) -> String {
    format!("node-{node:05}")
}

fn condition(name: &str, holds: bool, now: i64) -> Condition {
    let status = if holds { "True" } else { "False" };
    Condition { name: name.into(), status: status.into(), message: String::new(), since: Some(now) }
}
