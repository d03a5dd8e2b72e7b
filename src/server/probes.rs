//! The routes that the kubelet and Prometheus ask, without signing in.

use std::sync::Arc;

use axum::{
    Router,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
    routing::get,
};

use super::{metrics, state::ServerState};

pub fn routes() -> Router<Arc<ServerState>> {
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(scrape))
}

async fn readiness(State(server): State<Arc<ServerState>>) -> (StatusCode, &'static str) {
    if !server.clusters.home().is_filled() {
        (StatusCode::SERVICE_UNAVAILABLE, "the caches are not filled yet\n")
    } else if !server.auth.sign_outs.is_ready() {
        (StatusCode::SERVICE_UNAVAILABLE, "the sign-outs have not been read yet\n")
    } else {
        (StatusCode::OK, "ok\n")
    }
}

async fn scrape(State(server): State<Arc<ServerState>>) -> impl IntoResponse {
    let text = server.metrics.scrape(&server.clusters, server.sockets.open_count());
    ([(header::CONTENT_TYPE, metrics::CONTENT_TYPE)], text)
}
