//! CPU and memory, from Prometheus or else from `metrics.k8s.io`, and the metric checks of guards.
//!
//! The model writes the queries. Nothing here knows a caller's rights, so the entry points must check them.

mod charts;
mod checks;
mod finder;
mod metrics_api;
mod pools;
mod prometheus;
mod source;

pub use self::{
    charts::{advise, usage},
    checks::{checks, read_checks},
    finder::{PrometheusFinder, Search},
    pools::pool_use,
    prometheus::{Prometheus, PrometheusError},
    source::PrometheusSource,
};
