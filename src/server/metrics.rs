//! The console's own metrics, for Prometheus. Anybody may read them, so they name no user, cluster or object.

use std::{sync::Arc, time::Instant};

use axum::{
    extract::{Request, State},
    middleware::Next,
    response::Response,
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
use rollcall_reconciler::Clusters;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub struct Metrics {
    registry: Registry,
    request_durations: Family<[(&'static str, String); 2], Histogram>,
    open_sockets: Gauge,
    clusters_by_state: Family<[(&'static str, &'static str); 1], Gauge>,
}

impl Metrics {
    pub fn new() -> Self {
        let request_durations =
            Family::<_, _>::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 4.0, 8)));
        let open_sockets = Gauge::default();
        let clusters_by_state = Family::default();
        let mut registry = Registry::with_prefix("rollcall");
        registry.register(
            "request_duration_seconds",
            "Time to a response's head, by kind and status",
            request_durations.clone(),
        );
        registry.register("open_sockets", "Live pages and terminals", open_sockets.clone());
        registry.register(
            "clusters",
            "Clusters in use, by whether their API server answers",
            clusters_by_state.clone(),
        );
        Self { registry, request_durations, open_sockets, clusters_by_state }
    }

    /// Sets the gauges, and returns every metric as OpenMetrics text.
    pub fn scrape(&self, clusters: &Clusters, open_sockets: usize) -> String {
        let (down, up): (Vec<_>, Vec<_>) =
            clusters.connected().partition(|cluster| matches!(cluster.reachability(), Reachability::Down(_)));
        self.clusters_by_state.get_or_create(&[("state", "up")]).set(up.len() as i64);
        self.clusters_by_state.get_or_create(&[("state", "down")]).set(down.len() as i64);
        self.open_sockets.set(open_sockets as i64);
        let mut text = String::new();
        // Writing to a string cannot fail.
        _ = encode(&mut text, &self.registry);
        text
    }
}

pub async fn time_request(State(metrics): State<Arc<Metrics>>, request: Request, next: Next) -> Response {
    let kind = match request.uri().path().split('/').nth(1) {
        Some("clusters") => "page",
        Some("api") => "api",
        Some("assets") => "asset",
        _ => "other",
    };
    let started = Instant::now();
    let response = next.run(request).await;
    let labels = [("kind", kind.into()), ("status", response.status().as_str().into())];
    metrics.request_durations.get_or_create(&labels).observe(started.elapsed().as_secs_f64());
    response
}
