//! Asks a cluster whose a bearer token is.

use std::{num::NonZeroUsize, time::Duration};

use http::Method;
use kube::Client;
use parking_lot::Mutex;
use rollcall_model::api::Problem;
use serde_json::json;
use tokio::time::Instant;

use crate::{
    client::{Api, with_token},
    util::{ExpiringMap, sha256},
};

/// A revoked token is accepted for this long at most, counted from when its review was sent.
const LIFETIME: Duration = Duration::from_secs(25);
const MAX_TOKENS: NonZeroUsize = NonZeroUsize::new(1000).unwrap();

/// The names of the users whose tokens one cluster has lately accepted.
pub struct TokenOwners {
    names_by_digest: Mutex<ExpiringMap<String, String>>,
}

impl Default for TokenOwners {
    fn default() -> Self {
        Self { names_by_digest: Mutex::new(ExpiringMap::bounded(LIFETIME, MAX_TOKENS)) }
    }
}

impl TokenOwners {
    /// Returns the user's name. `anonymous` is a client for `cluster` that has no credentials.
    pub async fn identify(&self, anonymous: &Client, cluster: &str, token: &str) -> Result<String, Problem> {
        let digest = sha256(token);
        if let Some(name) = self.names_by_digest.lock().get(&digest) {
            return Ok(name);
        }
        let api = Api::new(with_token(anonymous, token)?, cluster, "");
        let sent = Instant::now();
        let path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
        let review = api.send(Method::POST, path, Some(&json!({}))).await?;
        let name = match review.body["status"]["userInfo"]["username"].as_str() {
            None | Some("system:anonymous") => return Err(Problem::Unauthorized),
            Some(name) => name.to_owned(),
        };
        self.names_by_digest.lock().insert_backdated(digest, name.clone(), sent);
        Ok(name)
    }
}
