//! A forecast, pod by pod and in groups.

use serde::{Deserialize, Serialize};

use crate::{
    api::ObjectId,
    cache::Index,
    object::{Node, Pod, Workload},
    scheduling::{Eligibility, Reason},
};

const MAX_GROUPS: usize = 200;

const NAMED_PODS: usize = 50;

/// Ordered by the harm that it does, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Evict,
    Remove,
    /// It is created, and the scheduler refuses it.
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
    /// The workload's. A pod without a controller is its own workload.
    pub kind: String,
    pub reasons: Vec<Reason>,
    pub node: String,
    /// The pod that is there now.
    pub pod: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    /// It grows with the cluster, so it is never sent to a browser.
    #[serde(skip)]
    pub pods: Vec<PodEffect>,
    pub totals: Vec<(Effect, usize)>,
    /// The first few.
    pub groups: Vec<Group>,
    /// By object, for those whose nodes the scheduler picks.
    pub eligible: Vec<(String, Eligibility)>,
}

/// The pods of one workload that fare alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub first: PodEffect,
    pub count: usize,
    /// The node and the pod of the first few.
    pub places: Vec<(String, Option<String>)>,
}

impl PodEffect {
    pub(super) fn on(pod: &Pod, index: &Index, effect: Effect, reasons: Vec<Reason>) -> Self {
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

    pub(super) fn of(
        by: &Workload,
        node: &Node,
        old: Option<&Pod>,
        effect: Effect,
        reasons: Vec<Reason>,
    ) -> Self {
        Self {
            effect,
            namespace: by.meta.namespace.clone(),
            workload: by.meta.name.clone(),
            kind: by.kind.name().into(),
            reasons,
            node: node.meta.name.clone(),
            pod: old.map(|pod| pod.meta.name.clone()),
        }
    }

    pub fn is_of(&self, id: &ObjectId) -> bool {
        self.workload == id.name && self.kind == id.kind && id.namespace.as_ref() == Some(&self.namespace)
    }

    /// In how many seconds it happens, if not at once.
    pub fn delay(&self) -> Option<i64> {
        self.reasons.iter().find_map(|reason| match reason {
            Reason::TolerationEnds { seconds, .. } | Reason::FitsLater { seconds } => Some(*seconds),
            _ => None,
        })
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.effect, &self.namespace, &self.workload, &self.kind, &self.reasons)
            == (other.effect, &other.namespace, &other.workload, &other.kind, &other.reasons)
    }
}

impl Forecast {
    pub fn makes_pods(&self) -> bool {
        self.totals.iter().any(|(effect, _)| !matches!(effect, Effect::Evict | Effect::Remove))
    }

    pub(super) fn new(mut pods: Vec<PodEffect>, eligible: Vec<(String, Eligibility)>) -> Self {
        pods.sort();
        let total = |same: &[PodEffect]| Some((same.first()?.effect, same.len()));
        let group = |same: &[PodEffect]| {
            let places = same.iter().take(NAMED_PODS).map(|pod| (pod.node.clone(), pod.pod.clone()));
            Some(Group { first: same.first()?.clone(), count: same.len(), places: places.collect() })
        };
        Self {
            totals: pods.chunk_by(|left, right| left.effect == right.effect).filter_map(total).collect(),
            groups: pods.chunk_by(PodEffect::is_like).take(MAX_GROUPS).filter_map(group).collect(),
            eligible,
            pods,
        }
    }

    pub fn takes_pods_away(&self) -> bool {
        self.totals.iter().any(|(effect, _)| *effect <= Effect::Remove)
    }

    /// How many pods are in none of the groups.
    pub fn ungrouped(&self) -> usize {
        let grouped: usize = self.groups.iter().map(|group| group.count).sum();
        self.totals.iter().map(|(_, count)| count).sum::<usize>().saturating_sub(grouped)
    }
}
