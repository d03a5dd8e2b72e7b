//! Refuses requests that another site has made the user's browser send.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{StatusCode, header, uri::Authority},
};

use super::{auth::AuthMode, state::ServerState};

/// The Origin check stops other sites, and other ports of this host, from writing or opening a socket with the
/// user's cookie. The Host check stops DNS rebinding under `--auth local`, which trusts only this machine.
pub async fn require_same_origin(
    State(server): State<Arc<ServerState>>,
    request: Request,
) -> Result<Request, (StatusCode, &'static str)> {
    let header_text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = header_text(header::HOST).unwrap_or_default();
    if matches!(server.auth.mode, AuthMode::Local(_)) && !is_loopback(host) {
        return Err((StatusCode::FORBIDDEN, "the Host header must name localhost or a loopback address\n"));
    }
    let sends_token =
        matches!(server.auth.mode, AuthMode::Token) && header_text(header::AUTHORIZATION).is_some();
    let is_allowed = match (header_text(header::ORIGIN), &server.auth.public_origin) {
        (Some(origin), Some(public_origin)) => origin == public_origin,
        (Some(origin), None) => origin.split_once("://").is_some_and(|(_, authority)| authority == host),
        // A browser always names the origin of a write or a socket, so such a request comes from a script.
        (None, _) if sends_token => true,
        (None, _) => request.method().is_safe() && header_text(header::UPGRADE).is_none(),
    };
    if is_allowed {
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
