//! Why a workload's latest rollbacks were made.
//!
//! A ControllerRevision that comes back keeps its first change cause, and the workload's own is gone with the next
//! change. So the causes are stored on the workload, by the number that the revision gets when it comes back.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    api::keys::{CHANGE_CAUSE, ROLLBACK_CAUSES},
    document::{set_annotation, stored},
};

const FORMAT: u64 = 1;

/// This is the default of `revisionHistoryLimit`.
const MAX_CAUSES: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RollbackCauses {
    causes: BTreeMap<i64, String>,
}

impl RollbackCauses {
    /// There are none if the annotation cannot be read.
    pub fn of(workload: &Value) -> Self {
        let text = workload["metadata"]["annotations"][ROLLBACK_CAUSES].as_str();
        text.and_then(|text| stored::read(text, FORMAT).ok()?).unwrap_or_default()
    }

    pub fn of_revision(&self, number: i64) -> Option<&String> {
        self.causes.get(&number)
    }

    /// Stores the workload's change cause, if it has one, as that of the revision with this number.
    pub fn record(workload: &mut Value, number: i64) {
        let Some(cause) = workload["metadata"]["annotations"][CHANGE_CAUSE].as_str() else { return };
        let mut all = Self::of(workload);
        all.causes.insert(number, cause.into());
        while all.causes.len() > MAX_CAUSES {
            all.causes.pop_first();
        }
        set_annotation(workload, ROLLBACK_CAUSES, Some(&stored::text(&all, FORMAT)));
    }
}
