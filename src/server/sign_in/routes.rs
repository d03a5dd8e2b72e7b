//! The routes for signing in and out.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Form, Router,
    extract::{ConnectInfo, Query, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use rollcall_reconciler::Caller;
use serde::Deserialize;

use super::page;
use crate::{
    paths,
    server::{
        auth::{AuthError, AuthMode, PendingSignIn, Source},
        cookies::SetCookies,
        state::ServerState,
    },
};

const MAX_NEXT_PAGE_BYTES: usize = 2000;
const PENDING_SIGN_IN_COOKIE: &str = "rollcall-flow";
const PENDING_SIGN_IN_SECONDS: i64 = 600;

#[derive(Default, Deserialize)]
#[serde(default)]
struct SignInParameters {
    token: String,
    cluster: String,
    /// The page to open once the user has signed in.
    next: String,
}

/// What an OIDC provider sends the browser back with.
#[derive(Default, Deserialize)]
#[serde(default)]
struct CallbackParameters {
    code: String,
    state: String,
    error: String,
    error_description: String,
}

pub fn routes() -> Router<Arc<ServerState>> {
    Router::new()
        .route(paths::SIGN_IN, get(follow_sign_in_link).post(submit_token))
        .route(paths::SIGN_IN_CALLBACK, get(oidc_callback))
        .route(paths::SIGN_OUT, post(sign_out))
}

/// Under `--auth local` the link holds the token. Under `--auth oidc` it leads on to the provider.
async fn follow_sign_in_link(
    State(server): State<Arc<ServerState>>,
    peer: ConnectInfo<SocketAddr>,
    request: HeaderMap,
    Query(parameters): Query<SignInParameters>,
) -> Response {
    let auth = &server.auth;
    let mut cookies = auth.response_cookies(&request);
    let outcome = match &auth.mode {
        AuthMode::Local(local) => {
            let exchange = async { local.exchange_token(&parameters.token, cookies) };
            auth.guess_limit.attempt(Source::of(peer.ip(), &request), &parameters.token, exchange).await
        }
        AuthMode::Oidc(oidc) => match oidc.begin(own_page_or_root(&parameters.next).into()).await {
            Ok((provider_url, pending)) => {
                cookies.remove_prefixed(&request, PENDING_SIGN_IN_COOKIE);
                auth.cookie_key.write(
                    &mut cookies,
                    PENDING_SIGN_IN_COOKIE,
                    &pending,
                    PENDING_SIGN_IN_SECONDS,
                );
                return redirect(cookies, provider_url.as_str());
            }
            Err(error) => Err(error),
        },
        AuthMode::Token | AuthMode::Proxy(_) => Err(AuthError::NotSignedIn),
    };
    respond_to_attempt(&server, &request, &parameters.next, outcome)
}

async fn submit_token(
    State(server): State<Arc<ServerState>>,
    peer: ConnectInfo<SocketAddr>,
    request: HeaderMap,
    Form(SignInParameters { token, cluster, next }): Form<SignInParameters>,
) -> Response {
    let auth = &server.auth;
    let caller = match auth.mode {
        AuthMode::Token => {
            auth.identify_token(&server.clusters, Source::of(peer.ip(), &request), &cluster, &token).await
        }
        _ => Err(AuthError::NotSignedIn),
    };
    let outcome = caller.and_then(|caller| auth.sign_in(&request, caller));
    respond_to_attempt(&server, &request, &next, outcome)
}

async fn oidc_callback(
    State(server): State<Arc<ServerState>>,
    peer: ConnectInfo<SocketAddr>,
    request: HeaderMap,
    Query(CallbackParameters { code, state, error, error_description }): Query<CallbackParameters>,
) -> Response {
    let auth = &server.auth;
    let pending = auth.cookie_key.read::<PendingSignIn>(&request, PENDING_SIGN_IN_COOKIE);
    let pending = pending.filter(|pending| pending.state == state);
    let signing_in = async {
        let (AuthMode::Oidc(oidc), Some(pending)) = (&auth.mode, &pending) else {
            return Err(AuthError::UnexpectedCallback);
        };
        if !error.is_empty() {
            return Err(AuthError::Provider(format!("{error} {error_description}")));
        }
        let person = auth
            .guess_limit
            .attempt(Source::of(peer.ip(), &request), &code, oidc.finish(pending, &code))
            .await?;
        let mut cookies = auth.sign_in(&request, Caller::Person(person))?;
        cookies.remove_prefixed(&request, PENDING_SIGN_IN_COOKIE);
        Ok(cookies)
    };
    let next_page = pending.as_ref().map_or("", |pending| &pending.next);
    respond_to_attempt(&server, &request, next_page, signing_in.await)
}

async fn sign_out(State(server): State<Arc<ServerState>>, request: HeaderMap) -> Response {
    let (cookies, stored) = server.auth.sign_out(&server.clusters, &request).await;
    match stored {
        Ok(()) => redirect(cookies, &paths::at("/")),
        Err(problem) => {
            let page = page::sign_out_not_stored(&request, &problem);
            (StatusCode::BAD_GATEWAY, cookies.into_headers(), page).into_response()
        }
    }
}

fn respond_to_attempt(
    server: &ServerState,
    request: &HeaderMap,
    next_page: &str,
    outcome: Result<SetCookies, AuthError>,
) -> Response {
    let next_page = own_page_or_root(next_page);
    match outcome {
        Ok(cookies) => redirect(cookies, &paths::at(next_page)),
        Err(error) => {
            if !matches!(error, AuthError::NotSignedIn) {
                tracing::warn!(denial = error.to_string(), "a sign-in was refused");
            }
            page::not_signed_in(server, request, next_page, &error)
        }
    }
}

fn redirect(cookies: SetCookies, url: &str) -> Response {
    (cookies.into_headers(), Redirect::to(url)).into_response()
}

/// The next page comes from the request, so a crafted link could otherwise send the user to another site.
fn own_page_or_root(path: &str) -> &str {
    let is_own_page = path.starts_with(paths::CLUSTERS)
        && path.len() < MAX_NEXT_PAGE_BYTES
        && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
        && !path.contains("/..");
    if is_own_page { path } else { "/" }
}
