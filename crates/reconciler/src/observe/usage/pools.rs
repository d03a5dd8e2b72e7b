//! Fetches what every DaemonSet's pods use now.

use std::collections::HashMap;

use futures::{StreamExt, TryStreamExt, stream};
use rollcall_model::{
    api::{Problem, Resource},
    view::{
        pools::{PoolUse, UseTargets},
        usage::{Source, UsageTarget},
    },
};

use super::{metrics_api, prometheus::Prometheus};
use crate::client::Api;

const PARALLEL_QUERIES: usize = 2;

type Readings = [HashMap<String, f64>; 2];

/// Asks `metrics.k8s.io` where Prometheus gives nothing. If both fail, the error is that of Prometheus.
pub async fn pool_use(
    api: &Api,
    prometheus: Result<Prometheus, Problem>,
    targets: &UseTargets,
) -> Result<PoolUse, Problem> {
    let of_prometheus = async {
        let prometheus = prometheus?;
        let reads = targets.agents.iter().map(|(_, target)| from_prometheus(&prometheus, target)).collect();
        let readings = all(reads).await?;
        let used = targets.sum(Source::Prometheus(prometheus.name), &readings);
        if used.rows.is_empty() && used.unmeasured > 0 { Err(Problem::NoReadings) } else { Ok(used) }
    };
    let first_problem: Problem = match of_prometheus.await {
        Ok(used) => return Ok(used),
        Err(problem) => problem,
    };
    match all(targets.agents.iter().map(|(_, target)| from_metrics_api(api, target)).collect()).await {
        Ok(readings) => Ok(targets.sum(Source::MetricsApi, &readings)),
        Err(problem) if first_problem == Problem::NoPrometheus => Err(problem),
        Err(_) => Err(first_problem),
    }
}

async fn all(reads: Vec<impl Future<Output = Result<Readings, Problem>>>) -> Result<Vec<Readings>, Problem> {
    stream::iter(reads).buffered(PARALLEL_QUERIES).try_collect().await
}

async fn from_prometheus(prometheus: &Prometheus, target: &UsageTarget) -> Result<Readings, Problem> {
    let [cpu, memory] = Resource::ALL.map(|resource| target.current(resource));
    Ok([prometheus.instant(&cpu, "pod").await?, prometheus.instant(&memory, "pod").await?])
}

async fn from_metrics_api(api: &Api, target: &UsageTarget) -> Result<Readings, Problem> {
    let metrics = metrics_api::read(api, target).await?.ok_or(Problem::NoPrometheus)?;
    Ok(Resource::ALL.map(|resource| target.amounts(resource, &metrics)))
}
