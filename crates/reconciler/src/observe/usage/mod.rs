//! CPU and memory: from Prometheus, or else from `metrics.k8s.io`.
//!
//! The model writes the queries. Nothing here knows a caller's rights, so the entry points must check them.

mod charts;
mod finder;
mod metrics_api;
mod prometheus;

pub use self::{
    charts::{advise, usage},
    finder::{PrometheusFinder, Search},
    prometheus::{Prometheus, PrometheusError},
};
