//! The compact form in which objects are cached. Times are Unix seconds.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    amount::Amount,
    change::Target,
    document::ObjectId,
    guard::Marks,
    index::{Census, LabelKeys, Stamp, Stamps, Tally},
    placement::{PODS, Placement},
    quantity::{Amounts, Quantity},
    reload::Rules,
    selector::Selector,
    taint::Taint,
    view::Name,
    workload::{Template, WorkloadKind},
};

pub type Labels = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meta {
    /// Empty for a node.
    pub namespace: String,
    pub name: String,
    pub uid: String,
    /// The UID of the controlling owner; for an event, of the object that it is about, or `Node/<name>`.
    pub parent: Option<String>,
    pub created: i64,
    pub deleting: bool,
}

impl Meta {
    /// Owner references do not cross namespaces.
    pub(crate) fn is_child_of(&self, parent: &Self) -> bool {
        self.parent.as_ref() == Some(&parent.uid) && self.namespace == parent.namespace
    }
}

pub trait Record: Clone + PartialEq {
    type Tally: Tally<Self>;

    fn meta(&self) -> &Meta;
}

macro_rules! records {
    ($($record:ty),*) => {
        $(impl Record for $record {
            type Tally = ();

            fn meta(&self) -> &Meta {
                &self.meta
            }
        })*
    };
}
records!(Namespace, Revision, Event);

/// A DaemonSet, a Deployment or a StatefulSet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workload {
    pub kind: WorkloadKind,
    pub meta: Meta,
    pub resource_version: String,
    pub labels: Labels,
    pub generation: i64,
    pub observed_generation: i64,
    pub template_generation: Option<String>,
    pub selector: Selector,
    pub template: Arc<Template>,
    /// See [`crate::workload::template_digest`].
    pub digest: u64,
    pub strategy: Strategy,
    /// As written, also under a strategy that ignores it.
    pub max_unavailable: Option<String>,
    pub min_ready_seconds: i64,
    /// A Deployment has missed its progress deadline.
    pub is_late: bool,
    pub cause: Option<String>,
    pub marks: Marks,
    pub reload: Arc<Rules>,
    pub counts: Counts,
}

impl Record for Workload {
    type Tally = Stamps;

    fn meta(&self) -> &Meta {
        &self.meta
    }
}

impl Stamp for Workload {
    fn stamp(&self) -> impl std::hash::Hash {
        (&self.meta.uid, self.generation, &self.reload.annotations)
    }
}

impl Workload {
    pub fn id(&self) -> ObjectId {
        self.kind.id(&Name::of(&self.meta))
    }

    pub(crate) fn target(&self) -> Target {
        Target { id: self.id(), uid: self.meta.uid.clone() }
    }

    /// Whether a pod has this workload's template. `current` is its revision. Mirrors the controller's `IsPodUpdated`.
    pub(crate) fn is_current(&self, pod: &Pod, current: Option<&Revision>) -> bool {
        current.is_some_and(|current| current.has(pod)) || self.made(pod)
    }

    /// Whether a DaemonSet got its template from a reload.
    pub fn is_reloading(&self) -> bool {
        self.reload
            .last
            .as_ref()
            .is_some_and(|last| last.generation.is_some() && last.generation == self.template_generation)
    }

    pub fn can_be_guarded(&self) -> bool {
        self.kind == WorkloadKind::DaemonSet && !matches!(self.strategy, Strategy::Guarded { .. })
    }

    pub(crate) fn is_available(&self, pod: &Pod, now: i64) -> bool {
        let has_waited = self.min_ready_seconds == 0 || now > pod.ready_since + self.min_ready_seconds;
        pod.ready && pod.is_alive() && has_waited
    }

    /// Whether a DaemonSet made this pod since its template last changed.
    pub(crate) fn made(&self, pod: &Pod) -> bool {
        pod.template_generation.is_some() && pod.template_generation == self.template_generation
    }
}

/// The controller of a pod or a ReplicaSet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    pub kind: String,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Namespace {
    pub meta: Meta,
    pub labels: Labels,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Strategy {
    RollingUpdate {
        unavailable: String,
        surge: String,
    },
    /// A StatefulSet's: one pod at a time, from the highest ordinal down to `partition`.
    Ordered {
        partition: u32,
    },
    Recreate,
    Paused,
    /// OnDelete, with Rollcall deleting the pods.
    Guarded {
        waves: String,
    },
    #[default]
    OnDelete,
}

impl Strategy {
    /// How many of `total` may be down in a rolling update. Only Deployments round down.
    pub(crate) fn may_be_down(&self, kind: WorkloadKind, total: usize) -> Option<usize> {
        let Self::RollingUpdate { unavailable, .. } = self else { return None };
        let amount = Amount::parse(unavailable)?;
        Some(if kind == WorkloadKind::Deployment { amount.at_most(total) } else { amount.of(total) })
    }

    /// Whether a new pod starts before the old one stops.
    pub(crate) fn surges(&self) -> bool {
        matches!(self, Self::RollingUpdate { surge, .. } if !["0", "0%"].contains(&surge.as_str()))
    }
}

/// The controller's own counts, as kubectl prints them. A DaemonSet's count nodes, not pods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub desired: u32,
    pub current: u32,
    pub ready: u32,
    pub updated: u32,
    pub available: u32,
    pub misscheduled: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pod {
    pub meta: Meta,
    /// Where it runs, or where its DaemonSet wants it while it is unbound.
    pub node: String,
    pub bound: bool,
    pub phase: Phase,
    pub owner: Option<Owner>,
    /// It stands for a static pod, which the kubelet runs from a file.
    pub mirror: bool,
    pub has_empty_dir: bool,
    pub template: Arc<Template>,
    pub revision_hash: Option<String>,
    pub template_generation: Option<String>,
    pub ready: bool,
    /// When `ready` last changed.
    pub ready_since: i64,
    /// When the last of its containers started, if all are running.
    pub started: Option<i64>,
    /// When its grace period ends, if it is terminating.
    pub due_to_end: Option<i64>,
    pub failing: bool,
    pub trouble: Option<Trouble>,
    pub last_crash: Option<Box<Crash>>,
    /// kubectl's STATUS column.
    pub status: String,
    /// The kubelet's or the scheduler's explanation of a failure.
    pub message: Option<String>,
    pub restarts: u32,
    /// The one that kubectl would pick for logs, if it is not the first.
    pub default_container: Option<String>,
}

/// Why a container is not running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    Image,
    Config,
    Crash,
    Other,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Crash {
    pub container: String,
    pub at: Option<i64>,
    /// The kubelet's reason, with the exit code.
    pub ending: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Pending,
    Running,
    Finished,
}

impl Record for Pod {
    type Tally = Census;

    fn meta(&self) -> &Meta {
        &self.meta
    }
}

impl Pod {
    pub fn placement(&self) -> &Placement {
        &self.template.placement
    }

    /// The scheduler counts a pod that is terminating, and not one that has finished.
    pub fn takes_room(&self) -> bool {
        self.bound && self.phase != Phase::Finished
    }

    /// Neither finished nor on its way out.
    pub fn is_alive(&self) -> bool {
        !self.meta.deleting && self.phase != Phase::Finished
    }

    pub(crate) fn target(&self) -> Target {
        Target { id: WorkloadKind::Pod.id(&Name::of(&self.meta)), uid: self.meta.uid.clone() }
    }

    pub fn is_daemon(&self) -> bool {
        self.owner.as_ref().is_some_and(|owner| owner.kind == WorkloadKind::DaemonSet.name())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub meta: Meta,
    pub labels: Labels,
    pub ready: bool,
    pub cordoned: bool,
    pub taints: Vec<Taint>,
    pub allocatable: Amounts,
    pub conditions: Vec<Condition>,
    pub machine: Machine,
    pub resource_version: String,
}

impl Record for Node {
    type Tally = LabelKeys;

    fn meta(&self) -> &Meta {
        &self.meta
    }
}

impl Node {
    /// The names of what it offers to containers besides CPU and memory.
    pub(crate) fn offers(&self) -> impl Iterator<Item = &String> {
        let is_special = |name: &&String| {
            !matches!(name.as_str(), "cpu" | "memory" | PODS) && !name.starts_with("attachable-volumes-")
        };
        self.allocatable
            .iter()
            .filter(|(_, amount)| **amount > Quantity::ZERO)
            .map(|(name, _)| name)
            .filter(is_special)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub name: String,
    pub status: String,
    pub message: String,
    pub since: Option<i64>,
}

/// What a kubelet reports about itself. Any of it may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub address: String,
    pub kubelet: String,
    pub system: String,
    pub runtime: String,
}

/// A ControllerRevision, or a Deployment's ReplicaSet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Revision {
    pub meta: Meta,
    pub owner: Option<Owner>,
    /// What its pods have as their `revision_hash`.
    pub hash: String,
    pub number: i64,
    /// See [`crate::workload::template_digest`].
    pub digest: u64,
    pub cause: Option<String>,
    pub images: Vec<String>,
}

impl Revision {
    pub(crate) fn has(&self, pod: &Pod) -> bool {
        pod.revision_hash.as_ref() == Some(&self.hash)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub meta: Meta,
    /// As `Kind/name`.
    pub about: String,
    /// Where it happened, if that is known.
    pub node: String,
    pub warning: bool,
    pub reason: String,
    pub message: String,
    pub count: u32,
    pub last_seen: i64,
    /// Equal for events that say the same of different pods. [`Self::with_gist`] sets it.
    #[serde(skip)]
    pub gist: u64,
}

impl Event {
    /// Its name ends in its time in nanoseconds, which orders those within one second.
    pub(crate) fn moment(&self) -> (i64, Option<&str>) {
        (self.last_seen, self.meta.name.rsplit('.').next())
    }
}
