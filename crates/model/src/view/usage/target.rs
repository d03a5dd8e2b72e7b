//! What the cache knows of a chart's subject.

use std::collections::HashMap;

use super::{Level, Query};
use crate::{
    api::{Kind, Problem, Quantity, Resource, Target, WorkloadKind},
    cache::{PodNameMatcher, Snapshot},
    object::{Container, Pod, Revision},
    view::events::Subject,
};

pub struct UsageTarget {
    pub query: Query,
    /// Of a workload.
    pub target: Option<Target>,
    pub selector: Vec<String>,
    pub(super) pod_names: Option<PodNameMatcher>,
    /// A node's `kubernetes.io/hostname` label.
    pub(super) hostname: String,
    pub(super) sees_all_pods: bool,
    /// The pods that there are now, by name.
    pub(super) members: HashMap<String, TargetPod>,
    /// Those that keep running: the template's, and then any that a webhook injects.
    pub containers: Vec<Container>,
    pub(super) own_containers: usize,
    pub rollouts: Vec<(i64, i64)>,
    room: Vec<(Resource, Level, Quantity)>,
}

pub struct TargetPod {
    pub node: String,
    pub revision: Option<i64>,
}

impl UsageTarget {
    pub fn of(snapshot: &Snapshot<'_>, query: &Query) -> Result<Self, Problem> {
        let mut this = Self {
            query: query.clone(),
            target: None,
            selector: Vec::new(),
            pod_names: None,
            hostname: String::new(),
            sees_all_pods: snapshot.access.check(Kind::Pods, None).is_ok(),
            members: HashMap::new(),
            containers: Vec::new(),
            own_containers: 0,
            rollouts: Vec::new(),
            room: Vec::new(),
        };
        let (kind, name) = match &query.subject {
            Subject::Node(name) => return this.of_node(snapshot, name),
            Subject::Workload(kind, name) => (*kind, name),
        };
        let (pods, mut revisions) = (snapshot.pods_of(kind, name)?, Vec::new());
        let template = if kind == WorkloadKind::Pod {
            &snapshot.pod(name)?.template
        } else {
            let workload = snapshot.workload(kind, name)?;
            revisions = snapshot.revisions_of(workload);
            this.pod_names = Some(PodNameMatcher::of(snapshot.index, workload));
            (this.target, this.selector) = (Some(workload.target()), workload.selector.terms());
            &workload.template
        };
        this.containers =
            template.containers.iter().filter(|found| !found.init || found.sidecar).cloned().collect();
        this.own_containers = this.containers.len();
        let newest = pods
            .iter()
            .max_by_key(|pod| pod.meta.created)
            .into_iter()
            .flat_map(|pod| &pod.template.containers);
        let is_injected = |found: &&Container| template.containers.iter().all(|own| own.name != found.name);
        this.containers
            .extend(newest.filter(|found| !found.init || found.sidecar).filter(is_injected).cloned());
        this.rollouts = revisions.iter().map(|own| (began(own, &revisions, &pods), own.number)).collect();
        for pod in pods.into_iter().filter(|pod| pod.is_alive()) {
            let revision = revisions.iter().find(|own| own.has(pod)).map(|own| own.number);
            this.members.insert(pod.meta.name.clone(), TargetPod { node: pod.node.clone(), revision });
        }
        Ok(this)
    }

    fn of_node(mut self, snapshot: &Snapshot<'_>, name: &str) -> Result<Self, Problem> {
        snapshot.access.check(Kind::Nodes, None)?;
        let node = snapshot.index.nodes.get("", name).ok_or(Problem::NotFound)?;
        self.hostname = node.labels.get("kubernetes.io/hostname").map_or(name, String::as_str).into();
        for resource in Resource::ALL {
            if self.sees_all_pods {
                self.room.push((
                    resource,
                    Level::Requested,
                    snapshot.index.pods_on(name).requested(resource.name()),
                ));
            }
            self.room.extend(
                node.allocatable.get(resource.name()).map(|all| (resource, Level::Allocatable, *all)),
            );
        }
        Ok(self)
    }

    pub fn levels(&self, resource: Resource) -> Vec<(Level, f64)> {
        let wanted =
            |found: &&Container| self.query.container.is_empty() || found.name == self.query.container;
        let bounds = || self.containers.iter().filter(wanted).map(|found| found.bounds(resource));
        let request =
            bounds().filter_map(|own| own.request.or(own.limit)).fold(Quantity::ZERO, |sum, own| sum + own);
        // One container without a limit leaves the pod without.
        let limit = bounds().try_fold(Quantity::ZERO, |sum, own| Some(sum + own.limit?)).unwrap_or_default();
        let room =
            self.room.iter().filter(|(of, ..)| *of == resource).map(|&(_, level, amount)| (level, amount));
        let all = [(Level::Request, request), (Level::Limit, limit)].into_iter().chain(room);
        all.filter(|(_, amount)| *amount > Quantity::ZERO)
            .map(|(level, amount)| (level, amount.approximately()))
            .collect()
    }
}

/// A revision that a rollback brings back keeps its creation time, so its oldest new pod tells when.
fn began(revision: &Revision, all: &[&Revision], pods: &[&Pod]) -> i64 {
    let earlier =
        all.iter().filter(|other| other.number < revision.number).map(|other| other.meta.created).max();
    let overtaken = earlier.filter(|time| *time > revision.meta.created);
    let own = pods.iter().filter(|pod| revision.has(pod)).map(|pod| pod.meta.created);
    own.filter(|time| overtaken.is_some_and(|overtaken| *time >= overtaken))
        .min()
        .unwrap_or(revision.meta.created)
}
