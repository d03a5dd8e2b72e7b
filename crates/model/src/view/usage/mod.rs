//! CPU and memory: what to ask a source of metrics, and what to make of its answers.
//!
//! It may not know how a query reaches its source, or how a chart is drawn.

mod promql;
mod summary;
mod target;

use serde::{Deserialize, Serialize};

pub use self::{
    promql::Span,
    summary::{Advice, Outlier, Proposal, RevisionUsage, Summary},
    target::{TargetPod, UsageTarget},
};
use crate::{
    api::{Problem, Resource},
    view::events::Subject,
};

/// The ranges that a chart can show, in seconds: from 15 minutes to 7 days.
pub const RANGES: [u32; 5] = [900, 3600, 21_600, 86_400, 604_800];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub subject: Subject,
    /// An empty name stands for the sum of a pod's containers.
    pub container: String,
    /// How far back the chart goes, in seconds.
    pub range: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub source: Option<Source>,
    /// Why Prometheus gave nothing, or else why `metrics.k8s.io` did not.
    pub hitch: Option<Problem>,
    /// The times of each line's values, in Unix seconds.
    pub times: Vec<i64>,
    /// When each revision began to roll out, and its number.
    pub rollouts: Vec<(i64, i64)>,
    pub containers: Vec<String>,
    pub charts: Vec<Chart>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// The text names the server's host, or its Service.
    Prometheus(String),
    /// `metrics.k8s.io` knows only the present.
    MetricsApi,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub resource: Resource,
    pub lines: Vec<(Curve, Vec<Option<f32>>)>,
    pub levels: Vec<(Level, f64)>,
    pub now: Summary,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Curve {
    Median,
    /// Eight in ten pods are between this and `High`.
    Low,
    High,
    Highest,
    /// The use of one pod, or of a whole node.
    Total,
    /// The use of all the pods on a node.
    Pods,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Request,
    Limit,
    Requested,
    Allocatable,
}
