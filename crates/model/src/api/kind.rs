//! The kinds of object that Rollcall knows by name.

use serde::{Deserialize, Serialize};

use super::{Name, ObjectId};

/// A cached kind. It is serialized as the resource name that RBAC rules use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    DaemonSets,
    Pods,
    Nodes,
    ControllerRevisions,
    Events,
    Deployments,
    ReplicaSets,
    StatefulSets,
    Namespaces,
    ConfigMaps,
    Secrets,
}

impl Kind {
    pub const CLUSTER_WIDE: [Self; 2] = [Self::Nodes, Self::Namespaces];
    /// The namespaced kinds that are always watched.
    pub const NAMESPACED: [Self; 7] = [
        Self::DaemonSets,
        Self::Deployments,
        Self::StatefulSets,
        Self::ReplicaSets,
        Self::Pods,
        Self::ControllerRevisions,
        Self::Events,
    ];
}

/// The variants are serialized as the API's names for these kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ConfigKind {
    #[default]
    ConfigMap,
    Secret,
}

impl ConfigKind {
    pub const ALL: [Self; 2] = [Self::ConfigMap, Self::Secret];

    pub fn of(id: &ObjectId) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| id.is("", kind.name()))
    }

    pub fn name(self) -> &'static str {
        if self == Self::Secret { "Secret" } else { "ConfigMap" }
    }

    pub fn cached(self) -> Kind {
        if self == Self::Secret { Kind::Secrets } else { Kind::ConfigMaps }
    }

    pub fn id(self, name: &Name) -> ObjectId {
        let namespace = Some(name.namespace.clone());
        ObjectId { api_version: "v1".into(), kind: self.name().into(), namespace, name: name.name.clone() }
    }
}

/// The variants are serialized as the API's names for these kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum WorkloadKind {
    #[default]
    DaemonSet,
    Deployment,
    StatefulSet,
    Pod,
}

impl WorkloadKind {
    pub const ALL: [Self; 4] = [Self::DaemonSet, Self::Deployment, Self::StatefulSet, Self::Pod];

    pub fn of(id: &ObjectId) -> Option<Self> {
        let kind = Self::named(&id.kind)?;
        let group = if kind == Self::Pod { "" } else { "apps" };
        (id.group() == group).then_some(kind)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::DaemonSet => "DaemonSet",
            Self::Deployment => "Deployment",
            Self::StatefulSet => "StatefulSet",
            Self::Pod => "Pod",
        }
    }

    pub fn cached(self) -> Kind {
        match self {
            Self::DaemonSet => Kind::DaemonSets,
            Self::Deployment => Kind::Deployments,
            Self::StatefulSet => Kind::StatefulSets,
            Self::Pod => Kind::Pods,
        }
    }

    pub fn revisions(self) -> Kind {
        if self == Self::Deployment { Kind::ReplicaSets } else { Kind::ControllerRevisions }
    }

    pub fn id(self, name: &Name) -> ObjectId {
        ObjectId {
            api_version: if self == Self::Pod { "v1" } else { "apps/v1" }.into(),
            kind: self.name().into(),
            namespace: Some(name.namespace.clone()),
            name: name.name.clone(),
        }
    }
}
