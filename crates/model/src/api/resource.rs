//! The resources that pods request and nodes offer.

use std::{
    iter::Sum,
    ops::{Add, Sub},
};

use serde::{Deserialize, Serialize};

use super::{Amounts, Quantity};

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

/// An amount of each [`Resource`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ComputeResources {
    pub cpu: Quantity,
    pub memory: Quantity,
}

impl ComputeResources {
    pub(crate) fn of(amounts: &Amounts) -> Self {
        let [cpu, memory] =
            Resource::ALL.map(|resource| amounts.get(resource.name()).copied().unwrap_or_default());
        Self { cpu, memory }
    }

    pub fn get(self, resource: Resource) -> Quantity {
        if resource == Resource::Cpu { self.cpu } else { self.memory }
    }

    /// The percentage of these resources that `amount` is. It is zero if there are none.
    pub fn percent(self, resource: Resource, amount: f64) -> f64 {
        let whole = self.get(resource).approximately();
        if whole > 0.0 { 100.0 * amount / whole } else { 0.0 }
    }

    pub fn percent_of(self, whole: Self, resource: Resource) -> f64 {
        whole.percent(resource, self.get(resource).approximately())
    }

    pub(crate) fn times(self, count: usize) -> Self {
        Self { cpu: self.cpu.times(count), memory: self.memory.times(count) }
    }
}

impl Add for ComputeResources {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { cpu: self.cpu + other.cpu, memory: self.memory + other.memory }
    }
}

impl Sub for ComputeResources {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { cpu: self.cpu - other.cpu, memory: self.memory - other.memory }
    }
}

impl Sum for ComputeResources {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Self::add)
    }
}
