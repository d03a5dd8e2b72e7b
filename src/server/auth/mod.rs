//! Sign-in: how a request comes to have a [`Session`].

mod attempts;
mod cookies;
mod local;
mod oidc;
mod proxy;
mod routes;

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use axum::{
    extract::ConnectInfo,
    http::{HeaderMap, header, request::Parts},
};
use rollcall_model::problem::Problem;
use rollcall_reconciler::{Caller, ClaimError, Person, SignOuts, now, sha256};
use serde::{Deserialize, Serialize};

use self::cookies::Baking;
pub use self::{
    attempts::Attempts,
    cookies::{MIN_KEY_BYTES, Seal, cookie},
    local::Local,
    oidc::Oidc,
    proxy::Proxy,
    routes::{require_sign_in, router},
};
use super::{Console, Session};
use crate::paths;

const PASS_COOKIE: &str = "rollcall-pass";
/// Names the cluster that an Authorization header is for, if that is not the home.
const CLUSTER_HEADER: &str = "rollcall-cluster";

pub struct Auth {
    pub mode: Mode,
    pub attempts: Attempts,
    pub seal: Seal,
    pub sign_outs: SignOuts,
    /// In seconds.
    pub lifetime: i64,
    /// As browsers see it, without the base path.
    pub public_origin: Option<String>,
}

pub enum Mode {
    Local(Local),
    Token,
    Oidc(Box<Oidc>),
    Proxy(Proxy),
}

/// From the names that a provider or a proxy gives, to those that are impersonated.
pub struct Naming {
    pub prefix: String,
    /// Any, if empty. One group that the console may not impersonate would fail all of a user's requests.
    pub groups: Vec<String>,
}

/// One sign-in. A cookie holds it, so any replica can read it.
#[derive(Serialize, Deserialize)]
pub struct Pass {
    pub caller: Caller,
    /// `None` for one that comes with each request, and so cannot be ended here.
    pub id: Option<String>,
    /// In Unix seconds.
    expires: i64,
}

/// Why somebody is not let in.
#[derive(Debug, thiserror::Error)]
pub enum Denial {
    #[error("not signed in")]
    Anonymous,
    #[error("{0:?}")]
    Cluster(Problem),
    #[error(transparent)]
    Claim(#[from] ClaimError),
    #[error("{0}")]
    Provider(String),
    #[error("this sign-in was not begun in this browser, or it took too long")]
    Stray,
    #[error("too many wrong attempts")]
    TooManyAttempts,
    #[error("this identity is too large for a cookie")]
    TooLarge,
    #[error("{0} is not among the addresses of --proxy-from")]
    Untrusted(IpAddr),
    #[error("cannot get random bytes: {0}")]
    Random(#[from] getrandom::Error),
}

impl Auth {
    pub fn is_valid(&self, pass: &Pass) -> bool {
        pass.expires > now() && pass.id.as_ref().is_none_or(|id| self.sign_outs.has(id) == Some(false))
    }

    fn baking(&self, request: &HeaderMap) -> Baking {
        let said = [header::ORIGIN.as_str(), "x-forwarded-proto"]
            .map(|name| request.get(name).and_then(|value| value.to_str().ok()));
        Baking::new(
            said.into_iter()
                .chain([self.public_origin.as_deref()])
                .flatten()
                .any(|text| text.starts_with("https")),
        )
    }

    /// It replaces an earlier sign-in to the same cluster.
    fn issue(&self, request: &HeaderMap, caller: Caller) -> Result<Baking, Denial> {
        let name = pass_cookie(if let Caller::Bearer(bearer) = &caller { bearer.cluster() } else { "" });
        let (pass, mut baking) =
            (Pass { caller, id: Some(random(16)?), expires: now() + self.lifetime }, self.baking(request));
        baking.remove(request, &name);
        self.seal.put(&mut baking, &name, &pass, self.lifetime).ok_or(Denial::TooLarge)?;
        pass.audit("sign-in");
        Ok(baking)
    }

    fn passing(&self, caller: Caller) -> Pass {
        Pass { caller, id: None, expires: now() + self.lifetime }
    }

    fn sealed(&self, request: &HeaderMap, cluster: &str) -> Option<Pass> {
        self.seal.get(request, &pass_cookie(cluster)).filter(|pass| self.is_valid(pass))
    }
}

impl Naming {
    fn person(&self, name: &str, mut groups: Vec<String>) -> Result<Person, ClaimError> {
        groups.retain(|group| {
            self.groups.is_empty() || self.groups.contains(&format!("{}{group}", self.prefix))
        });
        Person::new(&self.prefix, name, &groups)
    }
}

impl Pass {
    pub fn is_for(&self, cluster: &str) -> bool {
        !matches!(&self.caller, Caller::Bearer(bearer) if bearer.cluster() != cluster)
    }

    fn audit(&self, action: &str) {
        tracing::info!(target: "audit", user = self.caller.name(), action, object = self.id, result = "done", "audit");
    }
}

async fn authenticate(console: &Arc<Console>, request: &Parts) -> Result<Session, Denial> {
    let (auth, headers) = (&console.auth, &request.headers);
    let passes = match &auth.mode {
        Mode::Local(local) => Vec::from_iter(local.admits(headers).then_some(Pass {
            caller: Caller::Local,
            id: None,
            expires: i64::MAX,
        })),
        Mode::Oidc(_) => Vec::from_iter(auth.sealed(headers, "")),
        Mode::Proxy(proxy) => {
            vec![auth.passing(Caller::Person(proxy.person(peer_of(request)?, headers)?))]
        }
        Mode::Token => {
            let pasted =
                Vec::from_iter(console.clusters.names().filter_map(|cluster| auth.sealed(headers, cluster)));
            match sent_token(console, request).await {
                Ok(sent) => sent.map(|caller| auth.passing(caller)).into_iter().chain(pasted).collect(),
                Err(denial) if pasted.is_empty() => return Err(denial),
                Err(_) => pasted,
            }
        }
    };
    if passes.is_empty() { Err(Denial::Anonymous) } else { Ok(Session::new(console, passes)) }
}

/// On another cluster's page, a token may be a proxy's for the home or a script's for that cluster. Neither is sent it.
async fn sent_token(console: &Console, request: &Parts) -> Result<Option<Caller>, Denial> {
    let text = |name: &str| request.headers.get(name).and_then(|value| str::from_utf8(value.as_bytes()).ok());
    let sent = text(header::AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
    let Some((_, token)) = sent.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
        return Ok(None);
    };
    let cluster = text(CLUSTER_HEADER).unwrap_or(console.clusters.home().name());
    if paths::place_of(request.uri.path(), "").is_some_and(|(of_page, _)| of_page != cluster) {
        return Ok(None);
    }
    identify(console, peer_of(request)?, cluster, token).await.map(Some)
}

async fn identify(console: &Console, peer: IpAddr, cluster: &str, token: &str) -> Result<Caller, Denial> {
    let asking = async { console.clusters.identify(cluster, token.trim()).await.map_err(Denial::Cluster) };
    console.auth.attempts.guard(peer, token, asking).await
}

fn peer_of(request: &Parts) -> Result<IpAddr, Denial> {
    request.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip()).ok_or(Denial::Anonymous)
}

/// A person's is for every cluster, and has the empty name.
fn pass_cookie(cluster: &str) -> String {
    format!("{PASS_COOKIE}-{:.12}", sha256(cluster))
}

/// In hexadecimal.
pub fn random(bytes: usize) -> Result<String, getrandom::Error> {
    let mut bytes = vec![0; bytes];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}
