//! What the cache knows of a chart's subject.

use std::collections::HashMap;

use super::{Level, Query};
use crate::{
    api::{Kind, Name, Problem, Quantity, Resource, Target, WorkloadKind},
    cache::{PodNameMatcher, Snapshot},
    object::{Container, Pod, Revision},
    view::events::Subject,
};

pub struct UsageTarget {
    pub query: Query,
    /// The workload, if the subject is one.
    pub target: Option<Target>,
    pub selector: Vec<String>,
    pub(super) pod_names: Option<PodNameMatcher>,
    /// A node's `kubernetes.io/hostname` label.
    pub(super) hostname: String,
    pub(super) sees_all_pods: bool,
    /// The pods that are alive, by name.
    pub(crate) pods: HashMap<String, TargetPod>,
    /// The containers that keep running: the template's, and then any that a webhook injects.
    pub containers: Vec<Container>,
    /// How many of `containers` are the template's.
    pub(super) template_container_count: usize,
    pub rollouts: Vec<(i64, i64)>,
    /// What a node can allocate, and what its pods request.
    node_levels: Vec<(Resource, Level, Quantity)>,
}

pub struct TargetPod {
    pub node: String,
    pub revision: Option<i64>,
}

impl UsageTarget {
    pub fn of(snapshot: &Snapshot<'_>, query: &Query) -> Result<Self, Problem> {
        let empty = Self {
            query: query.clone(),
            target: None,
            selector: Vec::new(),
            pod_names: None,
            hostname: String::new(),
            sees_all_pods: snapshot.access.check(Kind::Pods, None).is_ok(),
            pods: HashMap::new(),
            containers: Vec::new(),
            template_container_count: 0,
            rollouts: Vec::new(),
            node_levels: Vec::new(),
        };
        match &query.subject {
            Subject::Node(name) => empty.with_node(snapshot, name),
            Subject::Workload(kind, name) => empty.with_workload(snapshot, *kind, name),
        }
    }

    fn with_workload(
        mut self,
        snapshot: &Snapshot<'_>,
        kind: WorkloadKind,
        name: &Name,
    ) -> Result<Self, Problem> {
        let pods = snapshot.pods_of(kind, name)?;
        let mut revisions = Vec::new();
        let template = if kind == WorkloadKind::Pod {
            &snapshot.pod(name)?.template
        } else {
            let workload = snapshot.workload(kind, name)?;
            revisions = snapshot.revisions_of(workload);
            self.pod_names = Some(PodNameMatcher::of(snapshot.index, workload));
            self.target = Some(workload.target());
            self.selector = workload.selector.terms();
            &workload.template
        };

        self.containers =
            template.containers.iter().filter(|container| keeps_running(container)).cloned().collect();
        self.template_container_count = self.containers.len();
        if let Some(newest) = pods.iter().max_by_key(|pod| pod.meta.created) {
            for container in &newest.template.containers {
                let is_injected = template.containers.iter().all(|declared| declared.name != container.name);
                if is_injected && keeps_running(container) {
                    self.containers.push(container.clone());
                }
            }
        }

        for revision in &revisions {
            self.rollouts.push((rollout_start(revision, &revisions, &pods), revision.number));
        }
        for pod in pods.into_iter().filter(|pod| pod.is_alive()) {
            let revision =
                revisions.iter().find(|revision| revision.has(pod)).map(|revision| revision.number);
            self.pods.insert(pod.meta.name.clone(), TargetPod { node: pod.node.clone(), revision });
        }
        Ok(self)
    }

    fn with_node(mut self, snapshot: &Snapshot<'_>, name: &str) -> Result<Self, Problem> {
        snapshot.access.check(Kind::Nodes, None)?;
        let node = snapshot.index.nodes.get("", name).ok_or(Problem::NotFound)?;
        self.hostname = node.labels.get("kubernetes.io/hostname").map_or(name, String::as_str).into();
        for resource in Resource::ALL {
            if self.sees_all_pods {
                let requested = snapshot.index.pods_on(name).requested(resource.name());
                self.node_levels.push((resource, Level::Requested, requested));
            }
            if let Some(&allocatable) = node.allocatable.get(resource.name()) {
                self.node_levels.push((resource, Level::Allocatable, allocatable));
            }
        }
        Ok(self)
    }

    /// The horizontal lines of a chart. A level of zero is left out.
    pub fn levels(&self, resource: Resource) -> Vec<(Level, f64)> {
        let wanted = &self.query.container;
        let mut request = Quantity::ZERO;
        let mut limit = Some(Quantity::ZERO);
        for container in
            self.containers.iter().filter(|container| wanted.is_empty() || container.name == *wanted)
        {
            let bounds = container.bounds(resource);
            request = request + bounds.request.or(bounds.limit).unwrap_or_default();
            // One container without a limit leaves the whole pod without one.
            limit = limit.zip(bounds.limit).map(|(sum, limit)| sum + limit);
        }
        let mut levels = vec![(Level::Request, request), (Level::Limit, limit.unwrap_or_default())];
        for &(level_resource, level, amount) in &self.node_levels {
            if level_resource == resource {
                levels.push((level, amount));
            }
        }
        levels.retain(|(_, amount)| *amount > Quantity::ZERO);
        levels.into_iter().map(|(level, amount)| (level, amount.approximately())).collect()
    }
}

fn keeps_running(container: &Container) -> bool {
    !container.init || container.sidecar
}

/// When a revision began to roll out.
fn rollout_start(revision: &Revision, revisions: &[&Revision], pods: &[&Pod]) -> i64 {
    let predecessors = revisions.iter().filter(|other| other.number < revision.number);
    match predecessors.map(|other| other.meta.created).max() {
        // A revision that a rollback brings back keeps its creation time, so its oldest new pod gives the time.
        Some(superseded_at) if superseded_at > revision.meta.created => {
            let created = pods.iter().filter(|pod| revision.has(pod)).map(|pod| pod.meta.created);
            created.filter(|time| *time >= superseded_at).min().unwrap_or(revision.meta.created)
        }
        _ => revision.meta.created,
    }
}
