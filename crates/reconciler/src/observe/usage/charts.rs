//! Fetches the figures for a workload's or a node's charts, and for advice on its requests.

use futures::future::try_join_all;
use rollcall_model::{
    api::{Problem, Resource},
    view::usage::{Advice, Chart, Source, Span, Summary, Usage, UsageTarget},
};

use super::{metrics_api, prometheus::Prometheus};
use crate::{client::Api, util::now};

pub async fn usage(api: &Api, prometheus: Result<Prometheus, Problem>, target: &UsageTarget) -> Usage {
    let span = target.span(now());
    let mut usage = Usage {
        source: None,
        hitch: None,
        times: span.times(),
        rollouts: target.rollouts.iter().copied().filter(|(time, _)| *time >= span.start).collect(),
        containers: target.containers.iter().map(|container| container.name.clone()).collect(),
        charts: Vec::new(),
    };
    let history = async {
        let prometheus = prometheus?;
        let charts =
            try_join_all(Resource::ALL.map(|resource| chart(&prometheus, target, resource, span))).await?;
        Ok((prometheus.name, charts))
    };
    match history.await {
        Ok((name, charts)) => return Usage { source: Some(Source::Prometheus(name)), charts, ..usage },
        Err(Problem::NoPrometheus) => {}
        Err(problem) => usage.hitch = Some(problem),
    }
    match metrics_api::read(api, target).await {
        Ok(Some(readings)) => {
            let current = |resource| target.summary(resource, &target.amounts(resource, &readings));
            let charts = Resource::ALL
                .map(|resource| chart_without_history(target, resource, current(resource)))
                .into();
            Usage { source: Some(Source::MetricsApi), charts, ..usage }
        }
        other => Usage { hitch: usage.hitch.or(other.err()), ..usage },
    }
}

async fn chart(
    prometheus: &Prometheus,
    target: &UsageTarget,
    resource: Resource,
    span: Span,
) -> Result<Chart, Problem> {
    let mut chart = chart_without_history(
        target,
        resource,
        target.summary(resource, &prometheus.instant(&target.current(resource), "pod").await?),
    );
    // The queries are sent one by one, so that one page never has more than two queries running.
    for (curve, query) in target.curves(resource) {
        chart.lines.push((curve, prometheus.range(&query, span).await?));
    }
    Ok(chart)
}

fn chart_without_history(target: &UsageTarget, resource: Resource, now: Summary) -> Chart {
    Chart { resource, lines: Vec::new(), levels: target.levels(resource), now }
}

pub async fn advise(prometheus: &Prometheus, target: &UsageTarget) -> Result<Advice, Problem> {
    let workload = target.target.clone().ok_or(Problem::NoAdvice)?;
    let mut proposals = Vec::new();
    for resource in Resource::ALL {
        proposals.extend(
            target
                .proposals(resource, &prometheus.instant(&target.sizing_query(resource), "container").await?),
        );
    }
    proposals
        .sort_by_key(|proposal| target.containers.iter().position(|found| found.name == proposal.container));
    let observed = prometheus.instant(&target.observed(), "").await?.remove("").unwrap_or_default() as i64;
    if proposals.is_empty() {
        Err(Problem::NoReadings)
    } else {
        Ok(Advice { target: workload, observed, proposals })
    }
}
