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

use super::{Denial, random};
use crate::paths::escape;

const DEADLINE: Duration = Duration::from_secs(15);
const MAX_ANSWER_BYTES: usize = 1 << 20;

pub struct Oidc {
    pub client: Client,
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    pub callback: String,
    pub scopes: String,
    pub username_claim: String,
    pub groups_claim: String,
    pub naming: super::Naming,
}

/// What the browser keeps while it is at the provider.
#[derive(Serialize, Deserialize)]
pub struct Flow {
    pub state: String,
    nonce: String,
    verifier: String,
    pub next: String,
}

#[derive(Deserialize)]
struct Provider {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    jwks_uri: String,
    userinfo_endpoint: Option<String>,
}

impl Oidc {
    /// Returns the address to send the browser to.
    pub(super) async fn begin(&self, next: String) -> Result<(Url, Flow), Denial> {
        let flow = Flow { state: random(16)?, nonce: random(16)?, verifier: random(32)?, next };
        let mut address = Url::parse(&self.discover().await?.authorization_endpoint).map_err(blame)?;
        address.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", &self.callback),
            ("scope", &self.scopes),
            ("state", &flow.state),
            ("nonce", &flow.nonce),
            ("code_challenge", &BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&flow.verifier))),
            ("code_challenge_method", "S256"),
        ]);
        Ok((address, flow))
    }

    pub(super) async fn finish(&self, flow: &Flow, code: &str) -> Result<Person, Denial> {
        let provider = self.discover().await?;
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", &self.callback),
            ("code_verifier", &flow.verifier),
        ];
        let mut request = self.client.post(&provider.token_endpoint);
        match &self.client_secret {
            Some(secret) => request = request.basic_auth(escape(&self.client_id), Some(escape(secret))),
            None => form.push(("client_id", &self.client_id)),
        }
        let tokens = ask(request.form(&form)).await?;
        let claims = self.verify(&provider, tokens["id_token"].as_str().unwrap_or_default()).await?;
        if claims["nonce"] != flow.nonce || claims.get("azp").is_some_and(|party| *party != self.client_id) {
            return Err(blame("the ID token was made for another sign-in"));
        }
        // Some providers keep their ID tokens thin.
        let is_thin = claims[&self.username_claim].is_null() || claims[&self.groups_claim].is_null();
        let more = match provider.userinfo_endpoint.zip(tokens["access_token"].as_str()).filter(|_| is_thin) {
            Some((endpoint, token)) => ask(self.client.get(endpoint).bearer_auth(token)).await?,
            None => Value::Null,
        };
        self.person(|name| claims.get(name).or(more.get(name).filter(|_| more["sub"] == claims["sub"])))
    }

    fn person<'a>(&self, claim: impl Fn(&str) -> Option<&'a Value>) -> Result<Person, Denial> {
        let name = claim(&self.username_claim).and_then(Value::as_str);
        let name =
            name.ok_or_else(|| blame(format!("the provider sent no {:?} claim", self.username_claim)))?;
        // The API server has the same rule.
        if self.username_claim == "email" && claim("email_verified").is_some_and(|verified| *verified != true)
        {
            return Err(blame("the provider has not verified this email address"));
        }
        let groups = match claim(&self.groups_claim).cloned() {
            None | Some(Value::Null) => Vec::new(),
            Some(Value::String(one)) => vec![one],
            Some(several) => serde_json::from_value(several)
                .map_err(|_| blame("the groups claim is not a list of names"))?,
        };
        Ok(self.naming.person(name, groups)?)
    }

    async fn discover(&self) -> Result<Provider, Denial> {
        let address = format!("{}/.well-known/openid-configuration", self.issuer.trim_end_matches('/'));
        let provider: Provider =
            serde_json::from_value(ask(self.client.get(address)).await?).map_err(blame)?;
        if provider.issuer == self.issuer {
            Ok(provider)
        } else {
            Err(blame(format!("the provider calls itself {:?}", provider.issuer)))
        }
    }

    async fn verify(&self, provider: &Provider, token: &str) -> Result<Value, Denial> {
        let (header, published) = (
            jsonwebtoken::decode_header(token).map_err(blame)?,
            ask(self.client.get(&provider.jwks_uri)).await?,
        );
        let mut keys =
            published["keys"].as_array().into_iter().flatten().filter_map(|key| Jwk::deserialize(key).ok());
        // A shared key that is published would let anybody sign.
        let is_it = |key: &Jwk| {
            !matches!(key.algorithm, AlgorithmParameters::OctetKey(_))
                && (header.kid.is_none() || key.common.key_id == header.kid)
        };
        let key = keys.find(is_it).ok_or_else(|| blame("the ID token's key is not among the provider's"))?;
        let mut rules = Validation::new(header.alg);
        rules.set_issuer(&[&self.issuer]);
        rules.set_audience(&[&self.client_id]);
        rules.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        Ok(jsonwebtoken::decode(token, &DecodingKey::from_jwk(&key).map_err(blame)?, &rules)
            .map_err(blame)?
            .claims)
    }
}

async fn ask(request: RequestBuilder) -> Result<Value, Denial> {
    let response = request.timeout(DEADLINE).send().await.map_err(|error| blame(web::root_cause(&error)))?;
    match (
        response.status(),
        web::json(Body::from(response), MAX_ANSWER_BYTES).await.filter(Value::is_object),
    ) {
        (status, Some(answer)) if status.is_success() => Ok(answer),
        (status, answer) => Err(blame(format!(
            "the provider answered {status} {}",
            answer.unwrap_or_default()["error"].as_str().unwrap_or_default()
        ))),
    }
}

fn blame(cause: impl ToString) -> Denial {
    Denial::Provider(cause.to_string())
}
