//! Finds out who sent a request, in each of the four `--auth` modes.
//!
//! It knows no route and renders no page: those are in `sign_in/`. What a user may do is the cluster's decision.

mod authenticator;
mod cookie_key;
mod error;
mod guess_limit;
mod identity;
mod local;
mod oidc;
mod proxy;
mod random;
mod sign_in;

pub use self::{
    authenticator::{AuthMode, Authenticator},
    cookie_key::CookieKey,
    error::AuthError,
    guess_limit::{GuessLimit, Source},
    identity::IdentityMapping,
    local::LocalAuth,
    oidc::{OidcAuth, PendingSignIn},
    proxy::ProxyAuth,
    random::random_hex,
    sign_in::SignIn,
};
