//! The HTTP server: sign-in, the HTML around the app, the WebSockets, probes and metrics. `router.rs` lists the routes.
//!
//! It knows nothing of flags, and reaches a cluster only through the reconciler, as the signed-in user.

pub mod auth;
mod cookies;
mod html;
mod metrics;
mod origin_check;
mod probes;
mod router;
mod security_headers;
mod session;
mod sign_in;
mod socket_limit;
mod state;
mod websocket;

pub use self::{origin_check::is_loopback, router::router, state::ServerState};
