//! What a check's values mean for a rollout.

use serde::{Deserialize, Serialize};

use super::{CheckQueries, Unit};
use crate::{
    api::Problem,
    object::guard::{Concern, Limit},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Readings {
    /// The hash of the revision that they are about.
    pub revision: String,
    pub at: i64,
    pub checks: Vec<Reading>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub name: String,
    pub outcome: Outcome,
    /// Why Prometheus gave no answer.
    pub problem: Option<Problem>,
    pub limit: Option<Limit>,
    pub unit: Unit,
    pub is_of_nodes: bool,
    /// The value on the updated nodes, or in the whole cluster.
    pub updated: Option<f64>,
    pub others: Option<f64>,
    /// What `updated` was at the time of the baseline.
    pub before: Option<f64>,
    /// The highest value of `updated` that passes.
    pub highest: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Within,
    Over,
    /// The value is over its limit, and was so before the rollout or is so on the other nodes too.
    OverBefore,
    NoData,
    NoPrometheus,
    Unknown,
}

impl CheckQueries {
    /// `values` holds the answers to `updated`, `others` and `before`.
    pub fn reading(&self, values: Result<[Option<f64>; 3], Problem>) -> Reading {
        let [updated, others, before] = values.clone().unwrap_or_default();
        // Nodes differ, so the old revision's value is the higher of that on other nodes and that on the same ones.
        let old = others.into_iter().chain(before).reduce(f64::max);
        let highest = match self.limit {
            Some(Limit::Value(limit)) => Some(limit),
            Some(Limit::Times(factor)) => old.map(|old| (old * factor).max(self.floor)),
            None => None,
        };
        let outcome = match updated.zip(highest) {
            _ if self.limit.is_none() => Outcome::Unknown,
            _ if values.is_err() => Outcome::NoPrometheus,
            None => Outcome::NoData,
            Some((value, highest)) if value <= highest => Outcome::Within,
            Some((_, highest)) if matches!(self.limit, Some(Limit::Value(_))) && old > Some(highest) => {
                Outcome::OverBefore
            }
            Some(_) => Outcome::Over,
        };
        let Self { name, limit, unit, is_of_nodes, .. } = self;
        Reading {
            name: name.clone(),
            outcome,
            problem: values.err(),
            limit: *limit,
            unit: *unit,
            is_of_nodes: *is_of_nodes,
            updated,
            others,
            before,
            highest,
        }
    }
}

impl Outcome {
    pub(crate) fn concern(self) -> Option<Concern> {
        match self {
            Self::Within => None,
            Self::Over => Some(Concern::CheckOver),
            Self::OverBefore => Some(Concern::CheckOverBefore),
            Self::NoData => Some(Concern::CheckWithoutData),
            Self::NoPrometheus => Some(Concern::CheckWithoutPrometheus),
            Self::Unknown => Some(Concern::CheckUnknown),
        }
    }
}
