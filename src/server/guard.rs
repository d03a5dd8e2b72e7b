//! `--auth local`: who gets in, and from where.

use std::{collections::HashMap, net::IpAddr, net::SocketAddr, sync::Arc};

use axum::{
    extract::{Query, Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use subtle::ConstantTimeEq;

use super::{Session, page};

pub const SIGN_IN: &str = "/sign-in";

/// The secrets of one run of the console.
pub struct LocalAuth {
    address: SocketAddr,
    token: String,
    cookie: String,
}

impl LocalAuth {
    pub fn new(address: SocketAddr) -> Result<Self, getrandom::Error> {
        Ok(Self { address, token: secret()?, cookie: secret()? })
    }

    pub fn link(&self) -> String {
        format!("http://{}{SIGN_IN}?token={}", self.address, self.token)
    }

    /// Browsers share cookies between ports, and two consoles must not sign each other out.
    fn cookie_name(&self) -> String {
        format!("rollcall-session-{}", self.address.port())
    }
}

fn secret() -> Result<String, getrandom::Error> {
    // `make dev` restarts the server on every save, which would sign the developer out.
    #[cfg(debug_assertions)]
    if let Ok(secret) = std::env::var("ROLLCALL_DEV_SECRET") {
        return Ok(secret);
    }
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

fn is_secret(offered: Option<&str>, secret: &str) -> bool {
    offered.is_some_and(|offered| offered.as_bytes().ct_eq(secret.as_bytes()).into())
}

pub fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    // Other programs on localhost set cookies too, and one with odd bytes must not hide ours.
    let pairs =
        headers.get_all(header::COOKIE).iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    pairs
        .filter_map(|pair| str::from_utf8(pair).ok())
        .find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
}

pub async fn sign_in(
    State(auth): State<Arc<LocalAuth>>,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
) -> Response {
    if !is_secret(query.get("token").map(String::as_str), &auth.token) {
        return page::signed_out(&headers);
    }
    let cookie = format!("{}={}; Path=/; HttpOnly; SameSite=Lax", auth.cookie_name(), auth.cookie);
    ([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()
}

pub async fn require_sign_in(
    State((auth, session)): State<(Arc<LocalAuth>, Session)>,
    mut request: Request,
    next: Next,
) -> Response {
    if !is_secret(cookie(request.headers(), &auth.cookie_name()), &auth.cookie) {
        return page::signed_out(request.headers());
    }
    request.extensions_mut().insert(session);
    next.run(request).await
}

/// The Host check stops DNS rebinding. The Origin check stops other sites, and other ports of this machine,
/// from writing or opening a socket with the user's cookie.
pub async fn require_same_origin(request: Request) -> Result<Request, (StatusCode, &'static str)> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(host) = text(header::HOST).filter(|host| is_loopback(host)) else {
        return Err((StatusCode::FORBIDDEN, "the Host header must name localhost or a loopback address\n"));
    };
    let allowed = match text(header::ORIGIN) {
        Some(origin) => origin.strip_prefix("http://") == Some(host),
        None => request.method().is_safe() && text(header::UPGRADE).is_none(),
    };
    if allowed {
        Ok(request)
    } else {
        Err((StatusCode::FORBIDDEN, "the Origin header must name this console\n"))
    }
}

/// Any port is accepted, so that the console works through an SSH tunnel.
fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        !host.contains('@')
            && (name == "localhost" || name.parse().is_ok_and(|address: IpAddr| address.is_loopback()))
    })
}

/// Headers for every response that has not set its own.
pub async fn harden(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'self'; frame-ancestors 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
