//! The HTTP side of the console.

mod assets;
mod guard;
mod page;
mod session;
mod socket;
mod terminal;

use std::sync::Arc;

use axum::{Extension, Router, http::StatusCode, middleware, response::Redirect, routing::get};
use leptos::config::LeptosOptions;
use leptos_axum::{LeptosRoutes, generate_route_list, render_app_to_stream};
use rollcall_model::manifest;
use rollcall_reconciler::{Caller, Cluster, Registries};
use tower_http::limit::RequestBodyLimitLayer;

pub use self::{guard::LocalAuth, session::Session};
use crate::{app::App, paths};

/// Room for the largest manifest and the text that its edit started from, once JSON has escaped both.
const MAX_BODY_BYTES: usize = 4 * manifest::MAX_BYTES;

pub fn router(cluster: Arc<Cluster>, registries: Registries, auth: Arc<LocalAuth>) -> Router {
    let options = LeptosOptions::builder().output_name("rollcall").build();
    let home = get(async |Extension(session): Extension<Session>| {
        Redirect::to(&paths::home(session.cluster_name()))
    });
    let signed_in = Router::new()
        .route("/", home.clone())
        .route("/clusters/{cluster}", home)
        .route(paths::LIVE_SOCKET, get(socket::upgrade))
        .route(paths::TERMINAL_SOCKET, get(terminal::upgrade))
        .leptos_routes(&options, generate_route_list(App), page::app)
        .fallback(render_app_to_stream(page::app))
        .with_state(options)
        .layer(RequestBodyLimitLayer::new(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(
            (Arc::clone(&auth), Session::new(Caller::Local, Arc::clone(&cluster), Arc::new(registries))),
            guard::require_sign_in,
        ));
    let readiness = async move || match cluster.is_filled() {
        true => (StatusCode::OK, "ok\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "the caches are not filled yet\n"),
    };
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        .route(guard::SIGN_IN, get(guard::sign_in).with_state(auth))
        .route("/pkg/{*file}", get(assets::serve))
        .route("/js/{*file}", get(assets::serve))
        .route("/icon.svg", get(assets::serve))
        .merge(signed_in)
        .layer(middleware::map_request(guard::require_same_origin))
        .layer(middleware::map_response(guard::harden))
}
