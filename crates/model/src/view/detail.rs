//! One workload.

use serde::{Deserialize, Serialize};

use super::{
    diagnosis::has_refused_pods,
    older_pods::{OlderPods, older_pods},
    rollout::{counts, guard_state, revision_to_return_to},
    state::Health,
};
use crate::{
    api::{Kind, Labels, Name, Problem, WorkloadKind},
    cache::Snapshot,
    object::{Container, Counts, Pod, Strategy, Template, Workload},
    scheduling::Eligibility,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub uid: String,
    pub resource_version: String,
    pub created: i64,
    pub health: Health,
    pub counts: Counts,
    pub strategy: Strategy,
    /// The pod selector's requirements, in kubectl's syntax.
    pub selector: Vec<String>,
    pub spec: Spec,
    /// This is set if the scheduler picks the workload's nodes, and the user can list nodes.
    pub eligibility: Option<Eligibility>,
    #[serde(default)]
    pub older_pods: Option<OlderPods>,
    /// The number of the revision that "Roll back" leads to.
    #[serde(default)]
    pub previous_revision: Option<i64>,
}

/// What a page shows of a pod or a pod template.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub containers: Vec<Container>,
    /// The labels of the object itself, and not of its pods.
    pub labels: Labels,
    pub node_name: String,
    pub node_selector: Labels,
    pub has_node_affinity: bool,
    /// Each toleration, with its `tolerationSeconds`.
    pub tolerations: Vec<(String, Option<i64>)>,
}

impl Spec {
    pub(super) fn of(Template { containers, placement }: &Template, labels: &Labels) -> Self {
        let written = placement.tolerations.iter().filter(|toleration| !toleration.automatic);
        Self {
            containers: containers.clone(),
            labels: labels.clone(),
            node_name: placement.selection.node_name.clone(),
            node_selector: placement.selection.node_selector.clone(),
            has_node_affinity: placement.selection.has_affinity(),
            tolerations: written.map(|toleration| (toleration.to_string(), toleration.seconds)).collect(),
        }
    }
}

/// If the user cannot list pods, the health is judged by the controller's counts alone.
pub(super) fn health(snapshot: &Snapshot<'_>, workload: &Workload) -> Health {
    let sees_pods = snapshot.access.check(Kind::Pods, Some(&workload.meta.namespace)).is_ok();
    let pods = snapshot.index.failing_pods_of(&workload.meta).take_while(|_| sees_pods);
    // Only a DaemonSet clears away its failed pods.
    let matters = |pod: &&Pod| pod.is_alive() || pod.is_daemon() && !pod.meta.deleting;
    let phase = guard_state(snapshot, workload).map(|state| state.phase);
    match Health::of(workload, pods.filter(matters).count(), phase) {
        Health::Healthy | Health::NoNodes if has_uncounted_unready_pod(snapshot, workload) => {
            Health::Unavailable
        }
        Health::RollingOut | Health::Unavailable if sees_pods && has_refused_pods(snapshot, workload) => {
            Health::Refused
        }
        health => health,
    }
}

/// The controller stops counting a node once it has a taint, as a dead node does, although the pod stays there.
fn has_uncounted_unready_pod(snapshot: &Snapshot<'_>, workload: &Workload) -> bool {
    workload.counts.misscheduled > 0
        && snapshot.index.unready_pods().any(|pod| pod.meta.is_child_of(&workload.meta))
}

pub(super) fn detail(snapshot: &Snapshot<'_>, kind: WorkloadKind, name: &Name) -> Result<Detail, Problem> {
    let workload = snapshot.workload(kind, name)?;
    let has_eligibility = kind != WorkloadKind::DaemonSet && snapshot.access.check(Kind::Nodes, None).is_ok();
    let own = snapshot.index.pods_of(&workload.meta);
    Ok(Detail {
        uid: workload.meta.uid.clone(),
        resource_version: workload.resource_version.clone(),
        created: workload.meta.created,
        health: health(snapshot, workload),
        counts: counts(snapshot, workload),
        older_pods: older_pods(snapshot, workload),
        previous_revision: revision_to_return_to(snapshot, workload),
        strategy: workload.shown_strategy(),
        selector: workload.selector.terms(),
        spec: Spec::of(&workload.template, &workload.labels),
        eligibility: has_eligibility.then(|| Eligibility::now(snapshot, &workload.template.placement, own)),
    })
}
