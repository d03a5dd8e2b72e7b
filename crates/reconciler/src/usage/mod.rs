//! CPU and memory: from Prometheus, or else from `metrics.k8s.io`.

mod finder;
mod prometheus;
mod resource_api;

use futures::future::try_join_all;
use rollcall_model::{
    problem::Problem,
    usage::{Advice, Chart, Matter, Resource, Source, Span, Summary, Usage},
};

pub use self::{
    finder::{Finder, Search},
    prometheus::{Prometheus, PrometheusError},
};
use crate::{api::Api, now};

pub async fn usage(api: &Api, prometheus: Result<Prometheus, Problem>, matter: &Matter) -> Usage {
    let span = matter.span(now());
    let mut usage = Usage {
        source: None,
        hitch: None,
        times: span.times(),
        rollouts: matter.rollouts.iter().copied().filter(|(time, _)| *time >= span.start).collect(),
        containers: matter.containers.iter().map(|container| container.name.clone()).collect(),
        charts: Vec::new(),
    };
    let history = async {
        let prometheus = prometheus?;
        let charts =
            try_join_all(Resource::ALL.map(|resource| chart(&prometheus, matter, resource, span))).await?;
        Ok((prometheus.name, charts))
    };
    match history.await {
        Ok((name, charts)) => return Usage { source: Some(Source::Prometheus(name)), charts, ..usage },
        Err(Problem::NoPrometheus) => {}
        Err(problem) => usage.hitch = Some(problem),
    }
    match resource_api::read(api, matter).await {
        Ok(Some(readings)) => {
            let now = |resource| matter.summary(resource, &matter.amounts(resource, &readings));
            let charts = Resource::ALL.map(|resource| bare_chart(matter, resource, now(resource))).into();
            Usage { source: Some(Source::MetricsApi), charts, ..usage }
        }
        other => Usage { hitch: usage.hitch.or(other.err()), ..usage },
    }
}

async fn chart(
    prometheus: &Prometheus,
    matter: &Matter,
    resource: Resource,
    span: Span,
) -> Result<Chart, Problem> {
    let mut chart = bare_chart(
        matter,
        resource,
        matter.summary(resource, &prometheus.instant(&matter.current(resource), "pod").await?),
    );
    // In turn, so that one page never has more than two queries running.
    for (curve, query) in matter.curves(resource) {
        chart.lines.push((curve, prometheus.range(&query, span).await?));
    }
    Ok(chart)
}

fn bare_chart(matter: &Matter, resource: Resource, now: Summary) -> Chart {
    Chart { resource, lines: Vec::new(), levels: matter.levels(resource), now }
}

pub async fn advise(prometheus: &Prometheus, matter: &Matter) -> Result<Advice, Problem> {
    let (target, mut proposals) = (matter.target.clone().ok_or(Problem::NotFound)?, Vec::new());
    for resource in Resource::ALL {
        proposals.extend(
            matter.proposals(resource, &prometheus.instant(&matter.need(resource), "container").await?),
        );
    }
    proposals
        .sort_by_key(|proposal| matter.containers.iter().position(|found| found.name == proposal.container));
    let observed = prometheus.instant(&matter.observed(), "").await?.remove("").unwrap_or_default() as i64;
    if proposals.is_empty() { Err(Problem::NoReadings) } else { Ok(Advice { target, observed, proposals }) }
}
