//! The parts of `metadata` that every record keeps.

use serde::{Deserialize, Serialize};

use crate::api::{Labels, Name};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meta {
    /// This is empty for an object that is in no namespace.
    pub namespace: String,
    pub name: String,
    pub uid: String,
    /// The UID of the controlling owner. An event has the UID of the object that it is about, or `Node/<name>`.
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

impl Name {
    pub fn of(meta: &Meta) -> Self {
        Self { namespace: meta.namespace.clone(), name: meta.name.clone() }
    }
}
