//! Where requests may come from, and the headers of every response.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header, uri::Authority},
    response::Response,
};

use super::{Console, auth::Mode};

/// The Origin check stops other sites, and other ports of this host, from writing or opening a socket with the
/// user's cookie. The Host check stops DNS rebinding, where being on this machine is part of the proof.
pub async fn require_same_origin(
    State(console): State<Arc<Console>>,
    request: Request,
) -> Result<Request, (StatusCode, &'static str)> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    if matches!(console.auth.mode, Mode::Local(_)) && !is_loopback(host) {
        return Err((StatusCode::FORBIDDEN, "the Host header must name localhost or a loopback address\n"));
    }
    let allowed = match (text(header::ORIGIN), &console.auth.public_origin) {
        (Some(origin), Some(public)) => origin == public,
        (Some(origin), None) => origin.split_once("://").is_some_and(|(_, authority)| authority == host),
        // A browser always names the origin of a write or a socket, so this is a script.
        (None, _) if matches!(console.auth.mode, Mode::Token) && text(header::AUTHORIZATION).is_some() => {
            true
        }
        (None, _) => request.method().is_safe() && text(header::UPGRADE).is_none(),
    };
    if allowed {
        Ok(request)
    } else {
        Err((StatusCode::FORBIDDEN, "the Origin header must name this console\n"))
    }
}

/// Any port is accepted, so that the console works through an SSH tunnel.
pub fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        !host.contains('@')
            && (name == "localhost" || name.parse().is_ok_and(|address: IpAddr| address.is_loopback()))
    })
}

/// Headers for every response that has not set its own.
pub async fn harden(mut response: Response) -> Response {
    for (name, value) in [
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'",
        ),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
