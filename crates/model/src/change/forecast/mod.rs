//! What a change will do to pods: which start, stay pending, are replaced, removed or evicted.
//!
//! The forecast runs the cluster's controllers in turn on a [`SimulatedCluster`]: taint eviction, the workload
//! controllers, admission, and then the scheduler.
//!
//! It reads objects before and after, and may not know which change was asked for.

mod admission;
mod daemon_sets;
mod evictions;
mod guards;
mod preemption;
mod replicas;
mod report;
mod same_room;
mod scheduler;
mod shares;
mod warnings;

use std::collections::BTreeMap;

use foldhash::HashSet;

use self::scheduler::UnscheduledPod;
pub use self::{
    report::{Effect, Forecast, Group, PodEffect},
    same_room::forecast_from_own_pods,
    shares::{Share, ShareChange},
};
use super::new_pod::NewPod;
use crate::{
    api::{Finding, Kind, Name, ObjectId, Problem, Warning, WorkloadKind},
    cache::{Index, Snapshot},
    object::{
        Budget, Meta, Node, Pod, Quota, Workload,
        config::Config,
        placement::Placement,
        taint::{NO_EXECUTE, Taint},
    },
    scheduling::{Eligibility, Reason, SimulatedCluster},
};

/// One object before and after a change. A side is `None` where the object does not exist.
pub struct BeforeAfter<T> {
    pub before: Option<T>,
    pub after: Option<T>,
}

#[derive(Default)]
pub struct ChangedObjects {
    pub nodes: Vec<BeforeAfter<Node>>,
    pub workloads: Vec<BeforeAfter<Workload>>,
    pub pods: Vec<BeforeAfter<Pod>>,
    pub configs: Vec<BeforeAfter<Config>>,
    /// What the cluster makes of each workload's next pod. One that is not here is judged by its template.
    pub new_pods: Vec<(ObjectId, NewPod)>,
    pub budgets: Vec<Budget>,
}

impl ChangedObjects {
    pub fn affects_pods(&self) -> bool {
        !(self.nodes.is_empty() && self.workloads.is_empty() && self.pods.is_empty())
    }

    pub fn new_pod(&self, workload: &ObjectId) -> Option<&NewPod> {
        self.new_pods.iter().find(|(id, _)| id == workload).map(|(_, pod)| pod)
    }

    /// The workloads that change and stay, and the pods that are created.
    pub fn pod_sources(&self) -> Vec<ObjectId> {
        let workloads =
            self.workloads.iter().filter_map(|versions| versions.after.as_ref()).map(Workload::id);
        workloads
            .chain(self.pods.iter().filter_map(BeforeAfter::created).map(|pod| pod.target().id))
            .collect()
    }

    /// Whether a config is deleted or may lose a key. The names of the keys are not kept for a config with very many.
    pub fn removes_keys(&self) -> bool {
        let mut updates =
            self.configs.iter().filter_map(|versions| versions.before.as_ref().zip(versions.after.as_ref()));
        self.configs.iter().any(|config| config.deleted().is_some())
            || updates.any(|(before, after)| {
                before.key_count > before.keys.len()
                    || before.keys.iter().any(|(key, _)| after.keys.iter().all(|(kept, _)| kept != key))
            })
    }

    /// The nodes that are deleted, or get a NoExecute taint.
    pub fn evicting_nodes(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter_map(|BeforeAfter { before, after }| {
            let before = before.as_ref()?;
            let is_new = |taint: &Taint| taint.effect == NO_EXECUTE && !before.taints.contains(taint);
            after
                .as_ref()
                .is_none_or(|after| after.taints.iter().any(is_new))
                .then_some(before.meta.name.as_str())
        })
    }

    /// The kinds that a forecast of this change draws on.
    pub fn kinds(&self) -> Vec<Kind> {
        let mut kinds = vec![Kind::Nodes, Kind::Pods, Kind::Namespaces, Kind::DaemonSets, Kind::ReplicaSets];
        for workload in self.workloads.iter().filter_map(BeforeAfter::latest) {
            kinds.extend([workload.kind.cached(), workload.kind.revisions()]);
        }
        if !self.configs.is_empty() {
            kinds.extend([Kind::Deployments, Kind::StatefulSets, Kind::ControllerRevisions]);
        }
        kinds
    }

    /// The namespaces of the changed objects. A forecast needs to see the pods in each.
    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        let workloads = self.workloads.iter().filter_map(BeforeAfter::latest).map(|workload| &workload.meta);
        let pods = self.pods.iter().filter_map(BeforeAfter::latest).map(|pod| &pod.meta);
        let configs = self.configs.iter().filter_map(BeforeAfter::latest).map(|config| &config.meta);
        workloads.chain(pods).chain(configs).map(|meta| meta.namespace.as_str())
    }
}

impl<T> BeforeAfter<T> {
    /// The object after the change, or before it if it is deleted.
    pub(super) fn latest(&self) -> Option<&T> {
        self.after.as_ref().or(self.before.as_ref())
    }

    /// The object, if the change deletes it.
    fn deleted(&self) -> Option<&T> {
        if self.after.is_none() { self.before.as_ref() } else { None }
    }

    /// The object, if the change creates it.
    fn created(&self) -> Option<&T> {
        if self.before.is_none() { self.after.as_ref() } else { None }
    }
}

pub fn forecast(
    snapshot: &Snapshot<'_>,
    changed: &ChangedObjects,
) -> Result<(Forecast, Vec<Finding<Warning>>), Problem> {
    let unseen_kinds = check_access(snapshot, changed)?;

    let mut simulation = Simulation::new(snapshot, changed);
    let before_removals = simulation.cluster.clone();
    simulation.evict_at_once();
    simulation.remove_deleted_pods();
    simulation.sync_replicas();
    simulation.sync_daemon_sets();
    simulation.admit_new_pods();
    simulation.evict_later();
    simulation.schedule(&before_removals);
    let eligible = simulation.eligible_nodes();
    simulation.add_warnings(snapshot);
    for kind in unseen_kinds {
        simulation.warnings.push(Warning::PartialForecast { kind }.into());
    }
    let sees_all_pods = snapshot.access.check(Kind::Pods, None).is_ok();
    let is_partial = !sees_all_pods && !changed.nodes.is_empty();
    let shares = if sees_all_pods { simulation.share_changes() } else { Vec::new() };
    Ok((Forecast { is_partial, shares, ..Forecast::new(simulation.effects, eligible) }, simulation.warnings))
}

/// Fails if the user cannot see a kind that the forecast needs. Returns the kinds that it has to do without.
fn check_access(snapshot: &Snapshot<'_>, changed: &ChangedObjects) -> Result<Vec<Kind>, Problem> {
    let access = &snapshot.access;
    access.check(Kind::Nodes, None)?;
    for namespace in changed.namespaces() {
        access.check(Kind::Pods, Some(namespace))?;
    }
    let mut unseen_kinds = Vec::new();
    access.optional(Kind::Pods, None, &mut unseen_kinds)?;
    access.optional(Kind::Namespaces, None, &mut unseen_kinds)?;
    for workload in changed.workloads.iter().filter_map(|versions| versions.before.as_ref()) {
        let namespace = Some(workload.meta.namespace.as_str());
        let revision_kind = workload.kind.revisions();
        if revision_kind == Kind::ReplicaSets {
            // A Deployment's pods can be found only through its ReplicaSets.
            access.check(revision_kind, namespace)?;
        } else {
            access.optional(revision_kind, namespace, &mut unseen_kinds)?;
        }
    }
    if !changed.nodes.is_empty() {
        access.optional(Kind::DaemonSets, None, &mut unseen_kinds)?;
    }
    unseen_kinds.dedup();
    Ok(unseen_kinds)
}

struct Simulation<'a> {
    index: &'a Index,
    changed: &'a ChangedObjects,
    now: i64,
    cluster: SimulatedCluster<'a>,
    /// The pods that go without a replacement, and so free their share of a quota.
    removed_pods: Vec<&'a Pod>,
    /// The quotas of each namespace, with the usage that the change has led to so far.
    quotas: BTreeMap<&'a str, Vec<Quota>>,
    victims: Vec<&'a Pod>,
    /// The UIDs of the pods that are evicted, removed or replaced. Only the first cause is reported for each.
    leaving_pods: HashSet<&'a str>,
    /// The pods that the DaemonSet controller creates, in one group for each DaemonSet.
    new_pods: Vec<Vec<UnscheduledPod<'a>>>,
    /// The pods that are evicted when a toleration ends, by the seconds until then.
    delayed_evictions: BTreeMap<i64, Vec<&'a Pod>>,
    effects: Vec<PodEffect>,
    warnings: Vec<Finding<Warning>>,
}

impl<'a> Simulation<'a> {
    fn new(snapshot: &Snapshot<'a>, changed: &'a ChangedObjects) -> Self {
        let index = snapshot.index;
        let mut cluster = SimulatedCluster::new(index);
        for versions in &changed.nodes {
            if let Some(node) = versions.latest() {
                cluster.set_node(&node.meta.name, versions.after.as_ref());
            }
        }
        Self {
            index,
            changed,
            now: snapshot.now,
            cluster,
            removed_pods: Vec::new(),
            quotas: BTreeMap::new(),
            victims: Vec::new(),
            leaving_pods: HashSet::default(),
            new_pods: Vec::new(),
            delayed_evictions: BTreeMap::new(),
            effects: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Removes the pods that are deleted, and those whose workload is.
    fn remove_deleted_pods(&mut self) {
        let Self { index, changed, .. } = *self;
        for workload in changed.workloads.iter().filter_map(BeforeAfter::deleted) {
            for pod in index.pods_of(&workload.meta) {
                self.remove_pod(pod, Effect::Remove, vec![Reason::Deleted]);
            }
        }
        for deleted in changed.pods.iter().filter_map(BeforeAfter::deleted) {
            if let Some(pod) = index.pods.get(&deleted.meta.namespace, &deleted.meta.name) {
                self.remove_pod(pod, Effect::Remove, vec![Reason::Deleted]);
            }
        }
    }

    /// The nodes that fit each changed object other than a DaemonSet. The scheduler picks among them, so the
    /// forecast names no node for such an object's new pods.
    fn eligible_nodes(&mut self) -> Vec<(String, Eligibility)> {
        let changed = self.changed;
        let mut eligible = Vec::new();
        for workload in changed.workloads.iter().filter_map(|versions| versions.after.as_ref()) {
            if workload.kind != WorkloadKind::DaemonSet {
                let (object, eligibility) =
                    self.check_eligibility(workload.kind, &workload.meta, &workload.template.placement);
                if eligibility.fitting == 0 {
                    self.leave_replacements_pending(workload, &eligibility);
                }
                eligible.push((object, eligibility));
            }
        }
        for pod in changed.pods.iter().filter_map(BeforeAfter::created) {
            eligible.push(self.check_eligibility(WorkloadKind::Pod, &pod.meta, pod.placement()));
        }
        eligible
    }

    /// Returns the object's name and the nodes that fit it, and warns if none does.
    fn check_eligibility(
        &mut self,
        kind: WorkloadKind,
        meta: &'a Meta,
        placement: &'a Placement,
    ) -> (String, Eligibility) {
        let id = kind.id(&Name::of(meta));
        let (object, new_pod) = (id.to_string(), self.changed.new_pod(&id));
        let (admitted, obstacle) = new_pod.map_or((placement, None), |pod| (&pod.placement, pod.obstacle()));
        let has_obstacle = obstacle.is_some();
        let mut eligibility = Eligibility::of_admitted(
            placement,
            admitted,
            obstacle,
            self.cluster.clone(),
            self.index.pods_of(meta),
        );
        // These are among the plan's warnings.
        eligibility.doubts.retain(|rule| !rule.is_about_every_node());
        if eligibility.fitting == 0 && !has_obstacle {
            self.warn(object.clone(), Warning::NoMatchingNode);
        }
        (object, eligibility)
    }

    /// Frees the pod's room on its node, and reports why it leaves.
    fn remove_pod(&mut self, pod: &'a Pod, effect: Effect, reasons: Vec<Reason>) {
        if effect != Effect::Replace && self.is_staying(pod) {
            self.removed_pods.push(pod);
        }
        self.cluster.remove(pod);
        self.report_leaving(pod, effect, reasons);
    }

    /// A pod that is already terminating is not reported, because the change is not the cause.
    fn report_leaving(&mut self, pod: &'a Pod, effect: Effect, reasons: Vec<Reason>) {
        if pod.meta.deleting {
            return;
        }
        let is_first_cause = self.leaving_pods.insert(&pod.meta.uid);
        if is_first_cause {
            self.effects.push(PodEffect::on_pod(pod, self.index, effect, reasons));
        }
    }

    /// What the scheduler reads of the workload's next pod.
    fn placement_of(&self, workload: &'a Workload) -> &'a Placement {
        self.changed.new_pod(&workload.id()).map_or(&workload.template.placement, |pod| &pod.placement)
    }

    fn is_staying(&self, pod: &Pod) -> bool {
        pod.is_alive() && !self.leaving_pods.contains(pod.meta.uid.as_str())
    }

    fn warn(&mut self, object: String, what: Warning) {
        let warning = Finding { object: Some(object), ..what.into() };
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
