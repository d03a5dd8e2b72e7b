//! `--auth oidc`: OpenID Connect's authorization code flow, with PKCE.
//!
//! The provider's settings and keys are read anew for each sign-in, so a rotation needs no restart.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use jsonwebtoken::{
    DecodingKey, Validation,
    jwk::{AlgorithmParameters, Jwk},
};
use reqwest::{Body, Client, RequestBuilder, Url};
use rollcall_reconciler::{Person, web};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{error::AuthError, identity::IdentityMapping, random::random_hex};
use crate::paths::escape;

const DEADLINE: Duration = Duration::from_secs(15);
const MAX_RESPONSE_BYTES: usize = 1 << 20;

pub struct OidcAuth {
    pub client: Client,
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    pub redirect_uri: String,
    pub scopes: String,
    pub username_claim: String,
    pub groups_claim: String,
    pub identities: IdentityMapping,
}

/// What the browser keeps, in an encrypted cookie, while it is at the provider.
#[derive(Serialize, Deserialize)]
pub struct PendingSignIn {
    pub state: String,
    nonce: String,
    verifier: String,
    /// The page to open once the user has signed in.
    pub next: String,
}

#[derive(Deserialize)]
struct ProviderMetadata {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    jwks_uri: String,
    userinfo_endpoint: Option<String>,
}

impl OidcAuth {
    /// Returns the provider's URL to send the browser to, and what [`Self::finish`] will need.
    pub async fn begin(&self, next: String) -> Result<(Url, PendingSignIn), AuthError> {
        let pending =
            PendingSignIn { state: random_hex(16)?, nonce: random_hex(16)?, verifier: random_hex(32)?, next };
        let mut url = Url::parse(&self.discover().await?.authorization_endpoint).map_err(provider_error)?;
        url.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", &self.redirect_uri),
            ("scope", &self.scopes),
            ("state", &pending.state),
            ("nonce", &pending.nonce),
            ("code_challenge", &BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&pending.verifier))),
            ("code_challenge_method", "S256"),
        ]);
        Ok((url, pending))
    }

    /// Finds out whom the provider gave this authorization code to.
    pub async fn finish(&self, pending: &PendingSignIn, code: &str) -> Result<Person, AuthError> {
        let provider = self.discover().await?;
        let tokens = self.redeem_code(&provider, pending, code).await?;
        let claims = self.verify_id_token(&provider, tokens["id_token"].as_str().unwrap_or_default()).await?;
        let is_for_another_client = claims.get("azp").is_some_and(|party| *party != self.client_id);
        if claims["nonce"] != pending.nonce || is_for_another_client {
            return Err(provider_error("the ID token was made for another sign-in"));
        }
        // Some providers leave these claims out of the ID token, and give them only at the UserInfo endpoint.
        let lacks_claims = claims[&self.username_claim].is_null() || claims[&self.groups_claim].is_null();
        let user_info = match (provider.userinfo_endpoint, tokens["access_token"].as_str()) {
            (Some(endpoint), Some(token)) if lacks_claims => {
                match fetch_json(self.client.get(endpoint).bearer_auth(token)).await {
                    Ok(user_info) => user_info,
                    Err(error) if claims[&self.username_claim].is_null() => return Err(error),
                    // The ID token is valid by itself, and leaves out the groups of a user who has none.
                    Err(error) => {
                        tracing::warn!(%error, "cannot ask the UserInfo endpoint for a user's groups");
                        Value::Null
                    }
                }
            }
            _ => Value::Null,
        };
        let is_same_user = user_info["sub"] == claims["sub"];
        self.person_from_claims(|name| claims.get(name).or(user_info.get(name).filter(|_| is_same_user)))
    }

    async fn discover(&self) -> Result<ProviderMetadata, AuthError> {
        let url = format!("{}/.well-known/openid-configuration", self.issuer.trim_end_matches('/'));
        let provider: ProviderMetadata =
            serde_json::from_value(fetch_json(self.client.get(url)).await?).map_err(provider_error)?;
        if provider.issuer != self.issuer {
            return Err(provider_error(format!("the provider calls itself {:?}", provider.issuer)));
        }
        Ok(provider)
    }

    async fn redeem_code(
        &self,
        provider: &ProviderMetadata,
        pending: &PendingSignIn,
        code: &str,
    ) -> Result<Value, AuthError> {
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", &self.redirect_uri),
            ("code_verifier", &pending.verifier),
        ];
        let mut request = self.client.post(&provider.token_endpoint);
        match &self.client_secret {
            Some(secret) => request = request.basic_auth(escape(&self.client_id), Some(escape(secret))),
            None => form.push(("client_id", &self.client_id)),
        }
        fetch_json(request.form(&form)).await
    }

    /// Returns the token's claims.
    async fn verify_id_token(&self, provider: &ProviderMetadata, token: &str) -> Result<Value, AuthError> {
        let header = jsonwebtoken::decode_header(token).map_err(provider_error)?;
        let key_set = fetch_json(self.client.get(&provider.jwks_uri)).await?;
        let key = key_set["keys"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|key| Jwk::deserialize(key).ok())
            // A symmetric key that is published would let anybody sign.
            .filter(|key| !matches!(key.algorithm, AlgorithmParameters::OctetKey(_)))
            .find(|key| header.kid.is_none() || key.common.key_id == header.kid)
            .ok_or_else(|| provider_error("the ID token's key is not among the provider's"))?;
        let key = DecodingKey::from_jwk(&key).map_err(provider_error)?;
        let mut validation = Validation::new(header.alg);
        validation.set_issuer(&[&self.issuer]);
        validation.set_audience(&[&self.client_id]);
        validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        Ok(jsonwebtoken::decode(token, &key, &validation).map_err(provider_error)?.claims)
    }

    fn person_from_claims<'a>(&self, claim: impl Fn(&str) -> Option<&'a Value>) -> Result<Person, AuthError> {
        let Some(name) = claim(&self.username_claim).and_then(Value::as_str) else {
            return Err(provider_error(format!("the provider sent no {:?} claim", self.username_claim)));
        };
        // The API server's own OIDC authenticator refuses an unverified address too.
        if self.username_claim == "email" && claim("email_verified").is_some_and(|verified| *verified != true)
        {
            return Err(provider_error("the provider has not verified this email address"));
        }
        let groups = match claim(&self.groups_claim).cloned() {
            None if self.are_groups_withheld(&claim) => return Err(AuthError::GroupsWithheld),
            None | Some(Value::Null) => Vec::new(),
            Some(Value::String(group)) => vec![group],
            Some(list) => serde_json::from_value(list)
                .map_err(|_| provider_error("the groups claim is not a list of names"))?,
        };
        Ok(self.identities.person(name, groups)?)
    }

    /// For a user with more than 200 groups, Entra ID sends one of these claims in their place.
    fn are_groups_withheld<'a>(&self, claim: impl Fn(&str) -> Option<&'a Value>) -> bool {
        claim("_claim_names").is_some_and(|names| names.get(&self.groups_claim).is_some())
            || self.groups_claim == "groups" && claim("hasgroups").is_some()
    }
}

async fn fetch_json(request: RequestBuilder) -> Result<Value, AuthError> {
    let response =
        request.timeout(DEADLINE).send().await.map_err(|error| provider_error(web::root_cause(&error)))?;
    let status = response.status();
    let body = web::json(Body::from(response), MAX_RESPONSE_BYTES).await.unwrap_or_default();
    if status.is_success() && body.is_object() {
        return Ok(body);
    }
    let error_code = body["error"].as_str().unwrap_or_default();
    Err(provider_error(format!("the provider answered {status} {error_code}")))
}

fn provider_error(cause: impl ToString) -> AuthError {
    AuthError::Provider(cause.to_string())
}
