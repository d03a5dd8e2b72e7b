//! Signing in and out, and the check in front of everything else.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    Form, Router,
    extract::{ConnectInfo, DefaultBodyLimit, Query, Request, State},
    http::{HeaderMap, StatusCode, Uri},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use rollcall_model::problem::Problem;
use rollcall_reconciler::Caller;
use serde::Deserialize;
use tokio::time::timeout;

use super::{Denial, Mode, PASS_COOKIE, authenticate, cookies::Baking, identify, oidc::Flow};
use crate::{
    paths,
    server::{Console, Session, sign_in_page},
};

const MAX_FORM_BYTES: usize = 32 << 10;
const FLOW_COOKIE: &str = "rollcall-flow";
const FLOW_SECONDS: i64 = 600;
/// After this a page is sent as loading, and its socket fills it in.
const PATIENCE: Duration = Duration::from_millis(1500);

type Shared = State<Arc<Console>>;
type Peer = ConnectInfo<SocketAddr>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    token: String,
    cluster: String,
    next: String,
    code: String,
    state: String,
    error: String,
    error_description: String,
}

pub fn router() -> Router<Arc<Console>> {
    Router::new()
        .route(paths::SIGN_IN, get(begin).post(paste))
        .route(paths::SIGN_IN_CALLBACK, get(come_back))
        .route(paths::SIGN_OUT, post(sign_out))
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
}

pub async fn require_sign_in(State(console): Shared, request: Request, next: Next) -> Response {
    let (mut head, body) = request.into_parts();
    let admitted = async {
        let session = authenticate(&console, &head).await?;
        prepare_page(&session, &head.uri).await.map(|()| session)
    };
    match admitted.await {
        Ok(session) => {
            head.extensions.insert(session);
            next.run(Request::from_parts(head, body)).await
        }
        Err(denial) => {
            let wanted = head.uri.path_and_query().map_or("", |address| address.as_str());
            sign_in_page::render(&console, &head.headers, wanted, &denial)
        }
    }
}

/// Connects a page's cluster and reviews its reader's rights, so that the page comes with its rows.
async fn prepare_page(session: &Session, address: &Uri) -> Result<(), Denial> {
    let Some((cluster, namespace)) = paths::place_of(address.path(), address.query().unwrap_or_default())
    else {
        return Ok(());
    };
    let admitting = async {
        let (caller, cluster) = session.reach(&cluster).await?;
        match cluster.admit(&caller, namespace.as_deref()).await {
            Err(problem) if matches!(caller, Caller::Bearer(_)) => Err(problem),
            _ => Ok(()),
        }
    };
    match timeout(PATIENCE, admitting).await {
        Ok(Err(Problem::NoTokenFor { .. })) => Err(Denial::Anonymous),
        Ok(Err(Problem::Unauthorized)) => Err(Denial::Cluster(Problem::Unauthorized)),
        _ => Ok(()),
    }
}

async fn begin(
    State(console): Shared,
    peer: Peer,
    headers: HeaderMap,
    Query(fields): Query<Fields>,
) -> Response {
    let mut baking = console.auth.baking(&headers);
    let outcome = match &console.auth.mode {
        Mode::Local(local) => {
            let exchanging = async { local.exchange(&fields.token, baking).ok_or(Denial::Anonymous) };
            console.auth.attempts.guard(peer.ip(), &fields.token, exchanging).await
        }
        Mode::Oidc(oidc) => match oidc.begin(safe(&fields.next).into()).await {
            Ok((address, flow)) => {
                baking.remove(&headers, FLOW_COOKIE);
                console.auth.seal.put(&mut baking, FLOW_COOKIE, &flow, FLOW_SECONDS);
                return (baking.headers, Redirect::to(address.as_str())).into_response();
            }
            Err(denial) => Err(denial),
        },
        Mode::Token | Mode::Proxy(_) => Err(Denial::Anonymous),
    };
    conclude(&console, &headers, &fields.next, outcome)
}

async fn paste(
    State(console): Shared,
    peer: Peer,
    headers: HeaderMap,
    Form(fields): Form<Fields>,
) -> Response {
    let signing_in = async {
        matches!(console.auth.mode, Mode::Token).then_some(()).ok_or(Denial::Anonymous)?;
        let caller = identify(&console, peer.ip(), &fields.cluster, &fields.token).await?;
        console.auth.issue(&headers, caller)
    };
    conclude(&console, &headers, &fields.next, signing_in.await)
}

async fn come_back(
    State(console): Shared,
    peer: Peer,
    headers: HeaderMap,
    Query(fields): Query<Fields>,
) -> Response {
    let flow = console.auth.seal.get::<Flow>(&headers, FLOW_COOKIE).filter(|flow| flow.state == fields.state);
    let signing_in = async {
        let (Mode::Oidc(oidc), Some(flow)) = (&console.auth.mode, &flow) else { return Err(Denial::Stray) };
        if !fields.error.is_empty() {
            return Err(Denial::Provider(format!("{} {}", fields.error, fields.error_description)));
        }
        let person =
            console.auth.attempts.guard(peer.ip(), &fields.code, oidc.finish(flow, &fields.code)).await?;
        let mut baking = console.auth.issue(&headers, Caller::Person(person))?;
        baking.remove(&headers, FLOW_COOKIE);
        Ok(baking)
    };
    conclude(&console, &headers, flow.as_ref().map_or("", |flow| &flow.next), signing_in.await)
}

async fn sign_out(State(console): Shared, headers: HeaderMap) -> Response {
    let (auth, mut failure) = (&console.auth, None);
    for pass in console.clusters.names().chain([""]).filter_map(|cluster| auth.sealed(&headers, cluster)) {
        failure =
            failure.or(auth.sign_outs.add(pass.id.as_deref().unwrap_or_default(), pass.expires).await.err());
        pass.audit("sign-out");
    }
    let mut baking = auth.baking(&headers);
    baking.remove(&headers, PASS_COOKIE);
    match failure {
        None => (baking.headers, Redirect::to(&paths::at("/"))).into_response(),
        Some(problem) => {
            (StatusCode::BAD_GATEWAY, baking.headers, sign_in_page::half_signed_out(&headers, &problem))
                .into_response()
        }
    }
}

fn conclude(console: &Console, request: &HeaderMap, next: &str, outcome: Result<Baking, Denial>) -> Response {
    match outcome {
        Ok(baking) => (baking.headers, Redirect::to(&paths::at(safe(next)))).into_response(),
        Err(denial) => {
            if !matches!(denial, Denial::Anonymous) {
                tracing::warn!(denial = denial.to_string(), "a sign-in was refused");
            }
            sign_in_page::render(console, request, safe(next), &denial)
        }
    }
}

/// Only a page of this console.
fn safe(next: &str) -> &str {
    let is_page = next.starts_with(paths::CLUSTERS)
        && next.len() < 2000
        && next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if is_page && !next.contains("/..") { next } else { "/" }
}
