//! Adding a node with `kubeadm join`.

use serde::{Deserialize, Serialize};

use crate::{
    api::{Problem, Target},
    change::kubectl::quote,
};

pub const DEFAULT_HOURS: u32 = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JoinInfo {
    /// Where a node joins, or why the cluster cannot take a node this way.
    pub entrance: Result<JoinEndpoint, Problem>,
    /// The stored tokens, without their secret halves.
    pub tokens: Result<Vec<Token>, Problem>,
    /// The join command for the one token that was asked about.
    pub command: Option<String>,
    /// A random token that is not stored yet.
    pub fresh: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JoinEndpoint {
    /// A host and a port.
    pub endpoint: String,
    /// The hash of each certificate authority's public key.
    pub hashes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub secret: Target,
    pub id: String,
    pub description: String,
    /// This is `None` for a token that never expires.
    pub expires: Option<i64>,
    pub state: TokenState,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TokenState {
    Ready,
    /// kubeadm trusts `cluster-info` only once the controller manager has signed it with the token.
    Unsigned,
    Expired,
    /// The token is not enabled for both signing and authentication.
    Limited,
}

/// A token's public and secret halves, if it has the right form.
pub fn split_token(token: &str) -> Option<(&str, &str)> {
    let is_half = |half: &str, length| {
        half.len() == length && half.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    token.split_once('.').filter(|(id, secret)| is_half(id, 6) && is_half(secret, 16))
}

impl JoinEndpoint {
    pub fn command(&self, token: &str) -> String {
        let hashes = self.hashes.iter().map(|hash| format!(" --discovery-token-ca-cert-hash {hash}"));
        format!(
            "kubeadm join {} --token {}{}",
            quote(&self.endpoint),
            quote(token),
            hashes.collect::<String>()
        )
    }
}
