//! Changes that would get a DaemonSet's pod onto a node. `offer` picks them for a reason, and `edit` makes them.
//!
//! It may not know how a verdict is reached, or how a change is written.

mod edit;
mod offer;

use serde::{Deserialize, Serialize};

use crate::api::{ObjectId, Warning};

const HIGHEST_PRIORITY: &str = "system-node-critical";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Fix {
    Tolerate {
        taint: String,
    },
    DropNodeName,
    DropSelector {
        key: String,
    },
    DropAffinity,
    /// Lowers each container's request in proportion, until the pod's is at most `room`.
    Shrink {
        resource: String,
        room: String,
    },
    DropHostPort {
        port: String,
    },
    DropPodAffinity,
    DropAntiAffinity,
    Preempt,
    Label {
        key: String,
        value: String,
    },
    Untaint {
        taint: String,
    },
    /// Moves other pods to other nodes.
    MakeRoom,
    /// Gives this request to each container that has none, in place of a default that admission would add.
    Request {
        resource: String,
        amount: String,
    },
    /// `field` is `runtimeClassName` or `priorityClassName`.
    DropClass {
        field: String,
    },
    /// `hard` is as in `pods=5,limits.cpu=10`.
    RaiseQuota {
        name: String,
        hard: String,
    },
    /// Sets the level that the namespace enforces.
    LowerPodSecurity {
        level: String,
    },
    CreateServiceAccount {
        name: String,
    },
    /// Has a rolling update stop each old pod before it starts the new one.
    StopSurge,
    /// Records that a gap is meant, and changes no pod.
    AcceptGap {
        gap: String,
        reason: String,
    },
    /// Has an accepted gap count again.
    CountGap {
        gap: String,
    },
}

impl Fix {
    /// The object that the fix edits in place of the DaemonSet.
    pub fn other_object(&self, daemon_set: &ObjectId) -> Option<ObjectId> {
        let (kind, namespace, name) = match self {
            Self::RaiseQuota { name, .. } => ("ResourceQuota", daemon_set.namespace.clone(), name.clone()),
            Self::LowerPodSecurity { .. } => ("Namespace", None, daemon_set.namespace.clone()?),
            _ => return None,
        };
        Some(ObjectId { api_version: "v1".into(), kind: kind.into(), namespace, name })
    }

    /// What the fix gives up, where its diff does not make that plain.
    pub fn caution(&self) -> Option<Warning> {
        match self {
            Self::LowerPodSecurity { level } => Some(Warning::WeakensPodSecurity { level: level.clone() }),
            Self::DropClass { field } if field == "runtimeClassName" => Some(Warning::LosesRuntime),
            _ => None,
        }
    }

    pub fn changes_nodes(&self) -> bool {
        matches!(self, Self::Label { .. } | Self::Untaint { .. })
    }
}
