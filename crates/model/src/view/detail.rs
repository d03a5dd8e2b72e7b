//! One workload.

use serde::{Deserialize, Serialize};

use super::{Name, Scene, reach::Eligibility, rollout::guard_state, state::Health};
use crate::{
    access::Kind,
    problem::Problem,
    record::{Counts, Labels, Pod, Strategy, Workload},
    workload::{Container, Template, WorkloadKind},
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
    /// Where the scheduler picks the nodes, and they can be listed.
    pub eligibility: Option<Eligibility>,
}

/// What a page shows of a pod or a pod template.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub containers: Vec<Container>,
    /// The object's own.
    pub labels: Labels,
    pub node_name: String,
    pub node_selector: Labels,
    pub has_node_affinity: bool,
    /// Each with its seconds.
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

/// Where the caller cannot see pods, it rests on the controller's counts.
pub(super) fn health(scene: &Scene<'_>, workload: &Workload) -> Health {
    let sees_pods = scene.access.check(Kind::Pods, Some(&workload.meta.namespace)).is_ok();
    let pods = scene.index.failing_pods_of(&workload.meta).take_while(|_| sees_pods);
    // Only a DaemonSet clears away its failed pods.
    let counts = |pod: &&Pod| pod.is_alive() || pod.is_daemon() && !pod.meta.deleting;
    Health::of(workload, pods.filter(counts).count(), guard_state(scene, workload).map(|state| state.phase))
}

pub(super) fn detail(scene: &Scene<'_>, kind: WorkloadKind, name: &Name) -> Result<Detail, Problem> {
    let workload = scene.workload(kind, name)?;
    let is_picked = kind != WorkloadKind::DaemonSet && scene.access.check(Kind::Nodes, None).is_ok();
    let own = scene.index.pods_of(&workload.meta);
    Ok(Detail {
        uid: workload.meta.uid.clone(),
        resource_version: workload.resource_version.clone(),
        created: workload.meta.created,
        health: health(scene, workload),
        counts: workload.counts,
        strategy: workload.strategy.clone(),
        selector: workload.selector.terms(),
        spec: Spec::of(&workload.template, &workload.labels),
        eligibility: is_picked.then(|| Eligibility::now(scene, &workload.template.placement, own)),
    })
}
