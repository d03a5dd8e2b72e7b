//! Fetches the values and the charts of a DaemonSet's metric checks.

use futures::{StreamExt, stream};
use rollcall_model::{
    api::Problem,
    controller::guard::checks::{CheckQueries, Reading, Readings, RolloutQueries},
    view::case::{Check, Checks, chart_span},
};

use super::prometheus::Prometheus;

const PARALLEL_CHECKS: usize = 4;

pub async fn read_checks(prometheus: &Result<Prometheus, Problem>, queries: &RolloutQueries) -> Readings {
    let readings = Vec::from_iter(queries.checks.iter().map(|check| read(prometheus, queries, check)));
    let checks = stream::iter(readings).buffered(PARALLEL_CHECKS).collect().await;
    Readings { revision: queries.revision.clone(), at: queries.at, checks }
}

/// A chart that cannot be had is left empty, since the reading says why.
pub async fn checks(
    prometheus: &Result<Prometheus, Problem>,
    queries: &RolloutQueries,
    with_charts: bool,
) -> Checks {
    let span = chart_span(queries);
    let mut checks = Vec::new();
    for (reading, check) in read_checks(prometheus, queries).await.checks.into_iter().zip(&queries.checks) {
        let mut lines = [Vec::new(), Vec::new()];
        for (line, query) in lines.iter_mut().zip([&check.updated, &check.others]) {
            if let (Ok(prometheus), Some(query), true) =
                (prometheus, query, with_charts && reading.problem.is_none())
            {
                *line = prometheus.range(query, span).await.unwrap_or_default();
            }
        }
        let [updated, others] = lines;
        checks.push(Check { reading, updated, others });
    }
    Checks { started: queries.started, times: if with_charts { span.times() } else { Vec::new() }, checks }
}

async fn read(
    prometheus: &Result<Prometheus, Problem>,
    rollout: &RolloutQueries,
    check: &CheckQueries,
) -> Reading {
    let values = async {
        let prometheus = prometheus.as_ref().map_err(Clone::clone)?;
        let questions = [
            (&check.updated, Some(rollout.at)),
            (&check.others, Some(rollout.at)),
            (&check.before, rollout.baseline),
        ];
        let mut values = [None; 3];
        for (value, (query, time)) in values.iter_mut().zip(questions) {
            if let Some((query, time)) = query.as_ref().zip(time) {
                *value = prometheus.value_at(query, time).await?;
            }
        }
        Ok(values)
    };
    check.reading(values.await)
}
