//! What became of each object when a plan was applied.

use serde::{Deserialize, Serialize};

use super::Action;
use crate::api::{Name, ObjectId, Refusal, WorkloadKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Applied {
    pub id: ObjectId,
    pub action: Action,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Done,
    Failed(Refusal),
    /// The request went out and no answer came back, so it may have taken effect.
    Unknown(Refusal),
    /// An earlier object failed.
    NotTried,
}

impl Applied {
    pub fn all_done(results: &[Self]) -> bool {
        results.iter().all(|result| result.outcome == Outcome::Done)
    }

    /// The workload that this result created or updated, if it is about one.
    pub fn workload(&self) -> Option<(WorkloadKind, Name)> {
        if self.outcome != Outcome::Done || self.action == Action::Delete {
            return None;
        }
        let name = Name { namespace: self.id.namespace.clone()?, name: self.id.name.clone() };
        Some((WorkloadKind::of(&self.id)?, name))
    }
}
