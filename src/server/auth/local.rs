//! `--auth local`: whoever has the printed link acts as the kubeconfig's user.

use std::net::SocketAddr;

use axum::http::HeaderMap;
use subtle::ConstantTimeEq;

use super::{error::AuthError, random::random_hex};
use crate::{
    paths,
    server::cookies::{self, SetCookies},
};

/// The secrets of one run of the console.
pub struct LocalAuth {
    address: SocketAddr,
    link_token: String,
    cookie_value: String,
}

impl LocalAuth {
    pub fn new(address: SocketAddr) -> Result<Self, getrandom::Error> {
        Ok(Self { address, link_token: new_secret()?, cookie_value: new_secret()? })
    }

    pub fn link(&self) -> String {
        format!("http://{}{}?token={}", self.address, paths::at(paths::SIGN_IN), self.link_token)
    }

    /// Adds the session's cookie to `response` if `token` is the one in the link.
    pub fn exchange_token(&self, token: &str, mut response: SetCookies) -> Result<SetCookies, AuthError> {
        if !equals_in_constant_time(token, &self.link_token) {
            return Err(AuthError::NotSignedIn);
        }
        response.set(&self.cookie_name(), &self.cookie_value, None);
        Ok(response)
    }

    pub(super) fn has_cookie(&self, request: &HeaderMap) -> bool {
        cookies::get(request, &self.cookie_name())
            .is_some_and(|value| equals_in_constant_time(value, &self.cookie_value))
    }

    /// Browsers share cookies between ports, and two consoles must not sign each other out.
    fn cookie_name(&self) -> String {
        format!("rollcall-session-{}", self.address.port())
    }
}

fn new_secret() -> Result<String, getrandom::Error> {
    // `make dev` restarts the server on every save, and a new secret would sign the developer out.
    #[cfg(debug_assertions)]
    if let Ok(secret) = std::env::var("ROLLCALL_DEV_SECRET") {
        return Ok(secret);
    }
    random_hex(32)
}

fn equals_in_constant_time(offered: &str, secret: &str) -> bool {
    offered.as_bytes().ct_eq(secret.as_bytes()).into()
}
