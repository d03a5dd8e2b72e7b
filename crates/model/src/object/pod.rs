//! What is cached of a Pod.

use std::sync::Arc;

use super::{Meta, Owner, Template, placement::Placement};
use crate::api::{Name, Target, WorkloadKind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pod {
    pub meta: Meta,
    /// The node that the pod runs on, or that its DaemonSet means it for while it is unbound.
    pub node: String,
    pub bound: bool,
    /// The admission webhook has given it a scheduling gate, so that it does not start before its node's wave.
    pub gated: bool,
    pub phase: Phase,
    pub owner: Option<Owner>,
    /// A mirror pod stands for a static pod, which the kubelet runs from a file.
    pub mirror: bool,
    pub has_empty_dir: bool,
    pub has_host_path: bool,
    /// When its kubelet took it on.
    pub start_time: Option<i64>,
    pub template: Arc<Template>,
    pub revision_hash: Option<String>,
    pub template_generation: Option<String>,
    pub ready: bool,
    /// When `ready` last changed.
    pub ready_since: i64,
    /// When the last of its containers started, if all are running.
    pub started: Option<i64>,
    /// When the container that has been running longest started.
    pub first_started: Option<i64>,
    /// When its grace period ends, if it is terminating.
    pub due_to_end: Option<i64>,
    pub failing: bool,
    /// Why one of its containers is not running.
    pub trouble: Option<ContainerFailure>,
    pub last_crash: Option<Box<Crash>>,
    /// When its kubelet evicted it or the scheduler preempted it. An eviction through the API, as in a drain, is neither.
    pub evicted_at: Option<i64>,
    /// kubectl's STATUS column.
    pub status: String,
    /// The kubelet's or the scheduler's explanation of a failure.
    pub message: Option<String>,
    pub restarts: u32,
    /// The container that kubectl would pick for logs, if it is not the first.
    pub default_container: Option<String>,
    /// The names of its ephemeral containers.
    pub debug_containers: Box<[String]>,
}

/// Why a container is not running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ContainerFailure {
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

impl Pod {
    pub fn placement(&self) -> &Placement {
        &self.template.placement
    }

    /// The scheduler counts a pod that is terminating, and not one that has finished.
    pub fn takes_room(&self) -> bool {
        self.bound && self.phase != Phase::Finished
    }

    /// Whether the pod has neither finished nor begun to terminate.
    pub fn is_alive(&self) -> bool {
        !self.meta.deleting && self.phase != Phase::Finished
    }

    /// Whether a container of the pod has been running since before `time`, which is the API server's. The pod's
    /// creation is by that clock too, so a kubelet whose clock is behind cannot make a new pod look old.
    pub(crate) fn started_before(&self, time: i64) -> bool {
        self.is_alive()
            && self.meta.created < time
            && self.first_started.is_some_and(|started| started < time)
    }

    /// Whether the pod has stopped being ready since its containers started. Both times are the kubelet's.
    pub(crate) fn has_lost_readiness(&self) -> bool {
        !self.ready && self.started.is_some_and(|started| self.ready_since > started)
    }

    /// The names of all its containers, with the ephemeral ones last.
    pub(crate) fn container_names(&self) -> impl Iterator<Item = &String> {
        self.template.containers.iter().map(|container| &container.name).chain(&self.debug_containers)
    }

    pub fn target(&self) -> Target {
        Target { id: WorkloadKind::Pod.id(&Name::of(&self.meta)), uid: self.meta.uid.clone() }
    }

    pub fn is_daemon(&self) -> bool {
        self.owner.as_ref().is_some_and(|owner| owner.kind == WorkloadKind::DaemonSet.name())
    }
}
