//! `--auth local`: whoever has the printed link acts as the kubeconfig's user.

use std::net::SocketAddr;

use axum::http::HeaderMap;
use subtle::ConstantTimeEq;

use super::{
    cookies::{Baking, cookie},
    random,
};
use crate::paths;

/// The secrets of one run of the console.
pub struct Local {
    address: SocketAddr,
    token: String,
    cookie: String,
}

impl Local {
    pub fn new(address: SocketAddr) -> Result<Self, getrandom::Error> {
        Ok(Self { address, token: secret()?, cookie: secret()? })
    }

    pub fn link(&self) -> String {
        format!("http://{}{}?token={}", self.address, paths::at(paths::SIGN_IN), self.token)
    }

    pub(super) fn admits(&self, headers: &HeaderMap) -> bool {
        is_secret(cookie(headers, &self.cookie_name()), &self.cookie)
    }

    pub(super) fn exchange(&self, token: &str, mut baking: Baking) -> Option<Baking> {
        baking.set(&self.cookie_name(), &self.cookie, None);
        is_secret(Some(token), &self.token).then_some(baking)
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
    random(32)
}

fn is_secret(offered: Option<&str>, secret: &str) -> bool {
    offered.is_some_and(|offered| offered.as_bytes().ct_eq(secret.as_bytes()).into())
}
