//! The HTTP side of the console.

mod assets;
pub mod auth;
mod guard;
mod metrics;
mod page;
mod session;
mod sign_in_page;
mod socket;
mod terminal;

use std::sync::Arc;

use axum::{
    Router,
    extract::{DefaultBodyLimit, Path, Request, State},
    http::StatusCode,
    middleware,
    response::Redirect,
    routing::get,
};
use leptos::config::LeptosOptions;
use leptos_axum::{LeptosRoutes, render_app_to_stream};
use rollcall_model::manifest;
use rollcall_reconciler::Clusters;
use tokio::sync::watch;
use tower_http::limit::RequestBodyLimitLayer;

use self::{auth::Auth, metrics::Metrics};
pub use self::{guard::is_loopback, session::Session};
use crate::paths;

/// Room for the largest manifest and the text that its edit started from, once JSON has escaped both.
const MAX_BODY_BYTES: usize = 4 * manifest::MAX_BYTES;

/// What all requests share.
pub struct Console {
    pub clusters: Clusters,
    pub auth: Auth,
    /// Sockets close when it is set, so that their tabs move to another replica.
    pub is_stopping: watch::Sender<bool>,
    metrics: Metrics,
}

impl Console {
    pub fn new(clusters: Clusters, auth: Auth) -> Arc<Self> {
        Arc::new(Self { clusters, auth, is_stopping: watch::Sender::new(false), metrics: Metrics::new() })
    }

    pub async fn until_sockets_close(&self) {
        while self.metrics.sockets.get() > 0 {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    }
}

pub fn router(console: &Arc<Console>) -> Router {
    let (options, render) =
        (LeptosOptions::builder().output_name("rollcall").build(), render_app_to_stream(page::app));
    let home = paths::home(console.clusters.home().name());
    let first_page = async |Path(cluster): Path<String>| Redirect::to(&paths::home(&cluster));
    let signed_in = Router::new()
        .route("/", get(Redirect::to(&home)))
        .route("/clusters/{cluster}", get(first_page))
        .route(paths::LIVE_SOCKET, get(socket::upgrade))
        .route(paths::TERMINAL_SOCKET, get(terminal::upgrade))
        // With no pages listed, this adds only the server functions.
        .leptos_routes(&options, Vec::new(), page::app)
        // The app's router sees the address that the browser has.
        .fallback_service(get(move |request| render(readdressed(request, paths::at))))
        .with_state(options)
        // The first lifts axum's own limit of 2 MB. The second goes by Content-Length too, and so need not read a body.
        .layer(DefaultBodyLimit::disable())
        .layer(RequestBodyLimitLayer::new(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(Arc::clone(console), auth::require_sign_in));
    let all = Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics::serve))
        .route("/assets/{build}/{*file}", get(assets::serve))
        .route(paths::ICON, get(assets::icon))
        .merge(auth::router())
        .with_state(Arc::clone(console))
        .merge(signed_in)
        .layer(middleware::map_request_with_state(Arc::clone(console), guard::require_same_origin))
        .layer(middleware::map_response(guard::harden))
        .layer(middleware::from_fn_with_state(Arc::clone(console), metrics::time));
    // A proxy may or may not have taken the base path off.
    Router::new()
        .fallback_service(all)
        .layer(middleware::map_request(async |request| readdressed(request, paths::without_base)))
}

fn readdressed(mut request: Request, change: fn(&str) -> String) -> Request {
    if let Some(address) =
        request.uri().path_and_query().and_then(|address| change(address.as_str()).parse().ok())
    {
        *request.uri_mut() = address;
    }
    request
}

async fn readiness(State(console): State<Arc<Console>>) -> (StatusCode, &'static str) {
    match (console.clusters.home().is_filled(), console.auth.sign_outs.is_ready()) {
        (true, true) => (StatusCode::OK, "ok\n"),
        (false, _) => (StatusCode::SERVICE_UNAVAILABLE, "the caches are not filled yet\n"),
        (_, false) => (StatusCode::SERVICE_UNAVAILABLE, "the sign-outs have not been read yet\n"),
    }
}
