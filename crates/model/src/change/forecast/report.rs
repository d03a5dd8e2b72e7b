//! A forecast, pod by pod and in groups.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::ShareChange;
use crate::{
    api::{Name, ObjectId, WorkloadKind},
    cache::Index,
    object::{Node, Pod, Workload},
    scheduling::{Eligibility, Reason},
};

const MAX_GROUPS: usize = 200;

const NAMED_PODS: usize = 50;

/// What happens to one pod. The variants are ordered by the harm that they do, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Effect {
    Evict,
    Remove,
    /// The API server will not create the pod.
    Refused,
    /// The pod is created, and the scheduler refuses it or its containers cannot start.
    Pending,
    Replace,
    Start,
}

/// The fields are in the order that groups are sorted by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PodEffect {
    pub effect: Effect,
    pub namespace: String,
    pub workload: String,
    /// The kind of the workload. A pod without a controller is its own workload.
    pub kind: String,
    pub reasons: Vec<Reason>,
    pub node: String,
    /// The name of the pod that is on the node before the change, if there is one.
    pub pod: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    /// This list grows with the cluster, so it is never sent to a browser.
    #[serde(skip)]
    pub pods: Vec<PodEffect>,
    pub totals: Vec<(Effect, usize)>,
    /// The first few groups, most harmful first.
    pub groups: Vec<Group>,
    /// The nodes that fit each object whose nodes the scheduler picks.
    pub eligible: Vec<(String, Eligibility)>,
    /// The user cannot see all the pods on the nodes that change.
    #[serde(default)]
    pub is_partial: bool,
    /// The node pools of which DaemonSets come to request another share. It is empty unless all pods can be seen.
    #[serde(default)]
    pub shares: Vec<ShareChange>,
    /// Other workloads' pods were not read, because each new pod needs just the room of the one that it replaces.
    #[serde(skip)]
    pub assumes_same_room: bool,
}

/// The pods of one workload that have the same effect for the same reasons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub first: PodEffect,
    pub count: usize,
    /// The node and the name of the first few pods.
    pub places: Vec<(String, Option<String>)>,
}

impl PodEffect {
    pub(super) fn on_pod(pod: &Pod, index: &Index, effect: Effect, reasons: Vec<Reason>) -> Self {
        let (kind, workload) = index.known_as(pod);
        Self {
            effect,
            namespace: pod.meta.namespace.clone(),
            workload: workload.into(),
            kind: kind.into(),
            reasons,
            node: pod.node.clone(),
            pod: Some(pod.meta.name.clone()),
        }
    }

    /// The effect on a pod that `workload` creates for `node`.
    pub(super) fn on_new_pod(
        workload: &Workload,
        node: &Node,
        replaced: Option<&Pod>,
        effect: Effect,
        reasons: Vec<Reason>,
    ) -> Self {
        Self {
            effect,
            namespace: workload.meta.namespace.clone(),
            workload: workload.meta.name.clone(),
            kind: workload.kind.name().into(),
            reasons,
            node: node.meta.name.clone(),
            pod: replaced.map(|pod| pod.meta.name.clone()),
        }
    }

    pub fn is_of(&self, id: &ObjectId) -> bool {
        self.workload == id.name && self.kind == id.kind && id.namespace.as_ref() == Some(&self.namespace)
    }

    pub fn is_preempted(&self) -> bool {
        matches!(self.reasons.first(), Some(Reason::Preempted { .. }))
    }

    /// The seconds until the effect happens, or `None` if it happens at once.
    pub fn delay(&self) -> Option<i64> {
        self.reasons.iter().find_map(|reason| match reason {
            Reason::TolerationEnds { seconds, .. } | Reason::FitsLater { seconds } => Some(*seconds),
            _ => None,
        })
    }

    pub fn is_in_same_group(&self, other: &Self) -> bool {
        (self.effect, &self.namespace, &self.workload, &self.kind, &self.reasons)
            == (other.effect, &other.namespace, &other.workload, &other.kind, &other.reasons)
    }
}

impl Group {
    fn of(pods: &[PodEffect]) -> Option<Self> {
        let places = pods.iter().take(NAMED_PODS).map(|pod| (pod.node.clone(), pod.pod.clone())).collect();
        Some(Self { first: pods.first()?.clone(), count: pods.len(), places })
    }
}

impl Forecast {
    pub fn makes_pods(&self) -> bool {
        self.totals.iter().any(|(effect, _)| !matches!(effect, Effect::Evict | Effect::Remove))
    }

    pub(super) fn new(mut pods: Vec<PodEffect>, eligible: Vec<(String, Eligibility)>) -> Self {
        pods.sort();
        let totals = pods
            .chunk_by(|left, right| left.effect == right.effect)
            .filter_map(|chunk| Some((chunk.first()?.effect, chunk.len())))
            .collect();
        let groups =
            pods.chunk_by(PodEffect::is_in_same_group).take(MAX_GROUPS).filter_map(Group::of).collect();
        Self { pods, totals, groups, eligible, ..Self::default() }
    }

    /// The DaemonSets that create pods.
    pub fn creators(&self) -> Vec<ObjectId> {
        let is_created =
            |pod: &&PodEffect| pod.effect > Effect::Remove && pod.kind == WorkloadKind::DaemonSet.name();
        let names = BTreeSet::from_iter(
            self.pods.iter().filter(is_created).map(|pod| (&pod.namespace, &pod.workload)),
        );
        let id = |(namespace, name): (&String, &String)| {
            WorkloadKind::DaemonSet.id(&Name { namespace: namespace.clone(), name: name.clone() })
        };
        names.into_iter().map(id).collect()
    }

    pub fn takes_pods_away(&self) -> bool {
        self.totals.iter().any(|(effect, _)| matches!(effect, Effect::Evict | Effect::Remove))
    }

    /// How many pods are in none of the groups.
    pub fn ungrouped(&self) -> usize {
        let grouped: usize = self.groups.iter().map(|group| group.count).sum();
        self.totals.iter().map(|(_, count)| count).sum::<usize>().saturating_sub(grouped)
    }
}
