//! The compact form in which objects are cached. Times are Unix seconds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::placement::Taint;

pub type Labels = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meta {
    /// Empty for a node.
    pub namespace: String,
    pub name: String,
    pub uid: String,
    /// The UID of the controlling owner; for an event, of the object that it is about.
    pub parent: Option<String>,
    pub created: i64,
    pub deleting: bool,
}

pub trait Record: PartialEq {
    fn meta(&self) -> &Meta;
}

macro_rules! records {
    ($($record:ty),*) => {
        $(impl Record for $record {
            fn meta(&self) -> &Meta {
                &self.meta
            }
        })*
    };
}
records!(DaemonSet, Pod, Node, Revision, Event);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DaemonSet {
    pub meta: Meta,
    pub resource_version: String,
    pub labels: Labels,
    pub generation: i64,
    pub observed_generation: i64,
    pub template_generation: Option<String>,
    /// The pod selector's requirements, in kubectl's syntax.
    pub selector: Vec<String>,
    pub node_selector: Labels,
    pub has_node_affinity: bool,
    pub tolerations: Vec<Toleration>,
    pub containers: Vec<Container>,
    pub strategy: Strategy,
    pub counts: Counts,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Container {
    pub name: String,
    pub image: String,
    pub init: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Toleration {
    /// `key=value:Effect`, with `*` for any key. A part that is left out matches anything.
    pub taint: String,
    pub seconds: Option<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Strategy {
    RollingUpdate {
        unavailable: String,
        surge: String,
    },
    #[default]
    OnDelete,
}

/// The controller's own counts, as kubectl prints them. They count nodes, not pods.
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
    pub revision_hash: Option<String>,
    pub template_generation: Option<String>,
    pub ready: bool,
    pub failing: bool,
    /// kubectl's STATUS column.
    pub status: String,
    /// The kubelet's or the scheduler's explanation of a failure.
    pub message: Option<String>,
    pub restarts: u32,
    /// The one that kubectl would pick for logs comes first.
    pub containers: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub meta: Meta,
    pub labels: Labels,
    pub ready: bool,
    pub cordoned: bool,
    pub taints: Vec<Taint>,
    /// The names of what it offers to containers besides CPU and memory.
    pub resources: Vec<String>,
}

/// A ControllerRevision.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Revision {
    pub meta: Meta,
    pub hash: String,
    pub number: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub meta: Meta,
    /// As `Kind/name`.
    pub about: String,
    pub warning: bool,
    pub reason: String,
    pub message: String,
    pub count: u32,
    pub last_seen: i64,
}
