//! What is cached of a Node.

use serde::{Deserialize, Serialize};

use super::{Meta, drain, taint::Taint};
use crate::api::{Amounts, Labels, PODS, Quantity};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub meta: Meta,
    pub labels: Labels,
    pub ready: bool,
    pub cordoned: bool,
    pub taints: Vec<Taint>,
    pub allocatable: Amounts,
    pub conditions: Vec<Condition>,
    pub machine: NodeInfo,
    pub resource_version: String,
    pub drain: Option<Box<drain::Report>>,
}

impl Node {
    /// Notes since when the drain's report has been unchanged, by a comparison with the record that this one replaces.
    pub fn note_drain_report(&mut self, earlier: Option<&Self>, now: i64) {
        if let Some(report) = &mut self.drain {
            let earlier = earlier.and_then(|earlier| earlier.drain.as_deref());
            let same = earlier
                .filter(|earlier| drain::Report { seen: report.seen, ..(*earlier).clone() } == **report);
            report.seen = same.map_or(now, |same| same.seen);
        }
    }

    /// The names of the resources that the node offers besides CPU and memory.
    pub(crate) fn offers(&self) -> impl Iterator<Item = &String> {
        let is_extended = |name: &&String| {
            !matches!(name.as_str(), "cpu" | "memory" | PODS) && !name.starts_with("attachable-volumes-")
        };
        self.allocatable
            .iter()
            .filter(|(_, amount)| **amount > Quantity::ZERO)
            .map(|(name, _)| name)
            .filter(is_extended)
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
pub struct NodeInfo {
    pub address: String,
    pub kubelet: String,
    pub system: String,
    pub runtime: String,
}

/// The sandbox puts this label on its nodes.
const SIMULATED_LABEL: &str = "rollcall.internal/simulated";

impl Node {
    pub fn is_simulated(&self) -> bool {
        self.labels.contains_key(SIMULATED_LABEL)
    }
}

impl Condition {
    /// `Ready` should be true, and every other condition should not be.
    pub fn is_bad(&self) -> bool {
        (self.name == "Ready") != (self.status == "True")
    }
}
