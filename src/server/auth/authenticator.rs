//! Starts, recognises and ends sign-ins.

use std::net::{IpAddr, SocketAddr};

use axum::{
    extract::ConnectInfo,
    http::{HeaderMap, header, request::Parts},
};
use rollcall_model::api::Problem;
use rollcall_reconciler::{Caller, Clusters, SignOuts, now, sha256};

use super::{
    cookie_key::CookieKey,
    error::AuthError,
    guess_limit::{GuessLimit, Source},
    local::LocalAuth,
    oidc::OidcAuth,
    proxy::ProxyAuth,
    random::random_hex,
    sign_in::SignIn,
};
use crate::{paths, server::cookies::SetCookies};

const SIGN_IN_COOKIE_PREFIX: &str = "rollcall-pass";
/// Takes the place of a cluster's name for a sign-in that is good for every cluster.
const EVERY_CLUSTER: &str = "";
/// Names the cluster that an Authorization header is for. The default is the console's own context.
const CLUSTER_HEADER: &str = "rollcall-cluster";

pub struct Authenticator {
    pub mode: AuthMode,
    pub guess_limit: GuessLimit,
    pub cookie_key: CookieKey,
    pub sign_outs: SignOuts,
    pub lifetime_seconds: i64,
    /// The scheme and host that browsers use, without the base path.
    pub public_origin: Option<String>,
}

pub enum AuthMode {
    Local(LocalAuth),
    Token,
    Oidc(Box<OidcAuth>),
    Proxy(ProxyAuth),
}

impl Authenticator {
    /// Returns at least one sign-in. Under `--auth token` there can be one for each cluster.
    pub async fn authenticate(&self, clusters: &Clusters, request: &Parts) -> Result<Vec<SignIn>, AuthError> {
        let headers = &request.headers;
        let sign_ins = match &self.mode {
            AuthMode::Local(local) if local.has_cookie(headers) => {
                vec![SignIn { caller: Caller::Local, id: None, expires: i64::MAX }]
            }
            AuthMode::Local(_) => Vec::new(),
            AuthMode::Token => self.token_sign_ins(clusters, request).await?,
            AuthMode::Oidc(_) => Vec::from_iter(self.sign_in_from_cookie(headers, EVERY_CLUSTER)),
            AuthMode::Proxy(proxy) => {
                let person = proxy.person(peer_address(request)?, headers)?;
                vec![self.sign_in_for_one_request(Caller::Person(person))]
            }
        };
        if sign_ins.is_empty() { Err(AuthError::NotSignedIn) } else { Ok(sign_ins) }
    }

    /// No sign-in from a cookie is valid until the list of sign-outs has been read.
    pub fn is_valid(&self, sign_in: &SignIn) -> bool {
        sign_in.expires > now() && sign_in.id.as_ref().is_none_or(|id| self.sign_outs.has(id) == Some(false))
    }

    /// Asks a cluster whose bearer token this is.
    pub async fn identify_token(
        &self,
        clusters: &Clusters,
        source: Source,
        cluster: &str,
        token: &str,
    ) -> Result<Caller, AuthError> {
        let review =
            async { clusters.identify(cluster, bare_token(token)).await.map_err(AuthError::Cluster) };
        self.guess_limit.attempt(source, token, review).await
    }

    /// Returns the cookies of a new sign-in, which replace those of an earlier one to the same cluster.
    pub fn sign_in(&self, request: &HeaderMap, caller: Caller) -> Result<SetCookies, AuthError> {
        let name = cookie_name(match &caller {
            Caller::Bearer(bearer) => bearer.cluster(),
            _ => EVERY_CLUSTER,
        });
        let sign_in = SignIn { caller, id: Some(random_hex(16)?), expires: now() + self.lifetime_seconds };
        let mut cookies = self.response_cookies(request);
        cookies.remove_prefixed(request, &name);
        self.cookie_key
            .write(&mut cookies, &name, &sign_in, self.lifetime_seconds)
            .ok_or(AuthError::IdentityTooLarge)?;
        sign_in.audit("sign-in");
        Ok(cookies)
    }

    /// Ends every sign-in in the request's cookies. The cookies are removed even if the other replicas cannot be
    /// told, which is what the error means.
    pub async fn sign_out(
        &self,
        clusters: &Clusters,
        request: &HeaderMap,
    ) -> (SetCookies, Result<(), Problem>) {
        let mut outcome = Ok(());
        for cluster in clusters.names().chain([EVERY_CLUSTER]) {
            let Some(sign_in) = self.sign_in_from_cookie(request, cluster) else { continue };
            let stored = self.sign_outs.add(sign_in.id.as_deref().unwrap_or_default(), sign_in.expires).await;
            outcome = outcome.and(stored);
            sign_in.audit("sign-out");
        }
        let mut cookies = self.response_cookies(request);
        cookies.remove_prefixed(request, SIGN_IN_COOKIE_PREFIX);
        (cookies, outcome)
    }

    /// The cookies are marked Secure if the request or the public URL shows that the browser uses HTTPS.
    pub fn response_cookies(&self, request: &HeaderMap) -> SetCookies {
        let header_text = |name| request.get(name).and_then(|value| value.to_str().ok());
        let schemes =
            [header_text("origin"), header_text("x-forwarded-proto"), self.public_origin.as_deref()];
        SetCookies::new(schemes.into_iter().flatten().any(|scheme| scheme.starts_with("https")))
    }

    /// The token in the Authorization header comes first. If it is refused, the pasted tokens still count.
    async fn token_sign_ins(&self, clusters: &Clusters, request: &Parts) -> Result<Vec<SignIn>, AuthError> {
        let mut sign_ins: Vec<_> = clusters
            .names()
            .filter_map(|cluster| self.sign_in_from_cookie(&request.headers, cluster))
            .collect();
        match self.caller_from_authorization_header(clusters, request).await {
            Ok(Some(caller)) => sign_ins.insert(0, self.sign_in_for_one_request(caller)),
            Err(error) if sign_ins.is_empty() => return Err(error),
            Ok(None) | Err(_) => {}
        }
        Ok(sign_ins)
    }

    async fn caller_from_authorization_header(
        &self,
        clusters: &Clusters,
        request: &Parts,
    ) -> Result<Option<Caller>, AuthError> {
        let header_text =
            |name: &str| request.headers.get(name).and_then(|value| str::from_utf8(value.as_bytes()).ok());
        let credentials = header_text(header::AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
        let Some((_, token)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            return Ok(None);
        };
        let cluster = header_text(CLUSTER_HEADER).unwrap_or(clusters.home().name());
        // On another cluster's page, the token could be meant for either cluster. It is sent to neither, so that one
        // cluster never sees the other's token.
        if paths::place_of(request.uri.path(), "").is_some_and(|(page_cluster, _)| page_cluster != cluster) {
            return Ok(None);
        }
        let source = Source::of(peer_address(request)?, &request.headers);
        self.identify_token(clusters, source, cluster, token).await.map(Some)
    }

    fn sign_in_for_one_request(&self, caller: Caller) -> SignIn {
        SignIn { caller, id: None, expires: now() + self.lifetime_seconds }
    }

    fn sign_in_from_cookie(&self, request: &HeaderMap, cluster: &str) -> Option<SignIn> {
        self.cookie_key.read(request, &cookie_name(cluster)).filter(|sign_in| self.is_valid(sign_in))
    }
}

fn peer_address(request: &Parts) -> Result<IpAddr, AuthError> {
    request.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip()).ok_or(AuthError::NotSignedIn)
}

/// The cluster's name is hashed, because it can hold characters that a cookie's name cannot.
fn cookie_name(cluster: &str) -> String {
    format!("{SIGN_IN_COOKIE_PREFIX}-{:.12}", sha256(cluster))
}

/// People paste a token as they find it: in quotes, or with the rest of its header.
fn bare_token(pasted: &str) -> &str {
    let pasted = pasted.trim().trim_matches(['"', '\'']);
    match pasted.rsplit_once(' ') {
        Some((before, token)) if before.trim_end().to_lowercase().ends_with("bearer") => token,
        _ => pasted,
    }
}
