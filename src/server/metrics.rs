//! The console's own figures, for Prometheus. Anybody may read them, so they name no user, cluster or object.

use std::{sync::Arc, time::Instant};

use axum::{
    extract::{Request, State},
    http::StatusCode,
    http::header,
    middleware::Next,
    response::{IntoResponse, Response},
};
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use rollcall_model::view::cluster::Reachability;

use super::Console;

const MAX_SOCKETS: i64 = 1000;

pub struct Metrics {
    registry: Registry,
    requests: Family<[(&'static str, String); 2], Histogram>,
    pub sockets: Gauge,
    clusters: Family<[(&'static str, &'static str); 1], Gauge>,
}

/// Counts as an open socket for as long as it lives.
pub struct OpenSocket(Gauge);

impl Metrics {
    pub fn new() -> Self {
        let requests =
            Family::<_, _>::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 4.0, 8)));
        let (mut registry, sockets, clusters) =
            (Registry::with_prefix("rollcall"), Gauge::default(), Family::default());
        registry.register(
            "request_duration_seconds",
            "Time to a response's head, by kind and status",
            requests.clone(),
        );
        registry.register("open_sockets", "Live pages and terminals", sockets.clone());
        registry.register(
            "clusters",
            "Clusters in use, by whether their API server answers",
            clusters.clone(),
        );
        Self { registry, requests, sockets, clusters }
    }

    pub fn open_socket(&self) -> Result<OpenSocket, (StatusCode, String)> {
        let (others, counted) = (self.sockets.inc(), OpenSocket(self.sockets.clone()));
        let refusal =
            || (StatusCode::SERVICE_UNAVAILABLE, format!("{MAX_SOCKETS} sockets are open already\n"));
        if others < MAX_SOCKETS { Ok(counted) } else { Err(refusal()) }
    }
}

impl Drop for OpenSocket {
    fn drop(&mut self) {
        self.0.dec();
    }
}

pub async fn time(State(console): State<Arc<Console>>, request: Request, next: Next) -> Response {
    let kind = match request.uri().path().split('/').nth(1) {
        Some("clusters") => "page",
        Some("api") => "api",
        Some("assets") => "asset",
        _ => "other",
    };
    let (began, response) = (Instant::now(), next.run(request).await);
    let labels = [("kind", kind.into()), ("status", response.status().as_str().into())];
    console.metrics.requests.get_or_create(&labels).observe(began.elapsed().as_secs_f64());
    response
}

pub async fn serve(State(console): State<Arc<Console>>) -> Response {
    let (metrics, mut text) = (&console.metrics, String::new());
    for (state, wanted) in [("up", false), ("down", true)] {
        let clusters = console
            .clusters
            .connected()
            .filter(|cluster| matches!(cluster.reachability(), Reachability::Down(_)) == wanted);
        metrics.clusters.get_or_create(&[("state", state)]).set(clusters.count() as i64);
    }
    // Writing to a string cannot fail.
    _ = encode(&mut text, &metrics.registry);
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
        .into_response()
}
