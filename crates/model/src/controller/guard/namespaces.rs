//! The namespaces that have guarded DaemonSets, for a console that has to watch them one by one.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::KINDS;
use crate::{
    api::{Kind, Problem},
    cache::Snapshot,
    document::{set_annotation, stored},
    object::Workload,
};

const ANNOTATION: &str = "rollcall.internal/guarded-namespaces";
const FORMAT: u64 = 1;
/// Each namespace costs a watch of every kind.
const MAX_NAMESPACES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GuardedNamespaces {
    namespaces: BTreeSet<String>,
}

impl GuardedNamespaces {
    /// Whether a kind that the guard needs is watched namespace by namespace.
    pub fn are_needed(snapshot: &Snapshot<'_>) -> bool {
        let is_forbidden = |kind| snapshot.access.check(kind, None) == Err(Problem::CannotList { kind });
        !is_forbidden(Kind::Nodes) && KINDS.into_iter().any(is_forbidden)
    }

    /// Reads the annotation of this object. One that is missing or damaged names no namespace.
    pub fn of(object: &Value) -> Result<Self, Problem> {
        let text = object["metadata"]["annotations"][ANNOTATION].as_str().unwrap_or_default();
        Ok(stored::read(text, FORMAT)?.unwrap_or_default())
    }

    pub fn put_on(&self, object: &mut Value) {
        let text = (!self.namespaces.is_empty()).then(|| stored::text(self, FORMAT));
        set_annotation(object, ANNOTATION, text.as_deref());
    }

    pub fn names(&self) -> &BTreeSet<String> {
        &self.namespaces
    }

    pub fn union(&self, other: &Self) -> Self {
        let further = self.namespaces.difference(&other.namespaces);
        Self { namespaces: other.namespaces.iter().chain(further).take(MAX_NAMESPACES).cloned().collect() }
    }

    pub fn add_guarded<'a>(&mut self, daemon_sets: impl IntoIterator<Item = &'a Workload>) {
        for daemon_set in daemon_sets {
            if daemon_set.marks.waves().is_some() && self.namespaces.len() < MAX_NAMESPACES {
                self.namespaces.insert(daemon_set.meta.namespace.clone());
            }
        }
    }

    /// Takes the cache's word for each namespace whose DaemonSets are current in it.
    pub fn update_from(&mut self, snapshot: &Snapshot<'_>) {
        self.namespaces.retain(|namespace| snapshot.check_current(&[Kind::DaemonSets], namespace).is_err());
        // A deleted namespace is forbidden, but so is every other while an API server starts.
        if self.namespaces.len() >= MAX_NAMESPACES {
            let is_forbidden = |namespace: &str| {
                matches!(
                    snapshot.access.check(Kind::DaemonSets, Some(namespace)),
                    Err(Problem::CannotList { .. })
                )
            };
            self.namespaces.retain(|namespace| !is_forbidden(namespace));
        }
        self.add_guarded(snapshot.index.daemon_sets.iter());
    }
}
