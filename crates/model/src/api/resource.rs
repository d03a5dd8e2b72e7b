//! The resources that pods request and nodes offer.

use serde::{Deserialize, Serialize};

use super::Quantity;

/// The resource of which every pod takes one.
pub const PODS: &str = "pods";

/// A resource whose use is measured: CPU in cores, and memory in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Resource {
    Cpu,
    Memory,
}

impl Resource {
    pub const ALL: [Self; 2] = [Self::Cpu, Self::Memory];

    pub fn name(self) -> &'static str {
        if self == Self::Cpu { "cpu" } else { "memory" }
    }

    /// Writes an amount rounded, for reading at a glance.
    pub fn roughly(self, amount: f64) -> String {
        match self {
            Self::Cpu if amount < 0.00995 => format!("{:.1}m", amount * 1000.0),
            Self::Cpu if amount < 0.9995 => format!("{:.0}m", amount * 1000.0),
            Self::Cpu => format!("{amount:.2}"),
            Self::Memory => Quantity::parse(&format!("{amount:.0}")).unwrap_or_default().roughly(self.name()),
        }
    }
}
