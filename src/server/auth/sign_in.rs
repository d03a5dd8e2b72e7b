//! One sign-in of one user.

use rollcall_reconciler::Caller;
use serde::{Deserialize, Serialize};

/// Under `token` and `oidc` this is stored in an encrypted cookie, so that any replica can read it.
#[derive(Serialize, Deserialize)]
pub struct SignIn {
    pub caller: Caller,
    /// Only a sign-in from an encrypted cookie has an id, and only such a one can be signed out.
    pub(super) id: Option<String>,
    /// The time is in Unix seconds.
    pub(super) expires: i64,
}

impl SignIn {
    /// A bearer token is for one cluster. Every other sign-in is for all of them.
    pub fn is_for(&self, cluster: &str) -> bool {
        match &self.caller {
            Caller::Bearer(bearer) => bearer.cluster() == cluster,
            _ => true,
        }
    }

    pub fn can_sign_out(&self) -> bool {
        self.id.is_some()
    }

    pub(super) fn audit(&self, action: &str) {
        tracing::info!(target: "audit", user = self.caller.name(), action, object = self.id, result = "done", "audit");
    }
}
