//! Why somebody is not let in.

use std::net::IpAddr;

use rollcall_model::api::Problem;
use rollcall_reconciler::ClaimError;

#[derive(Debug, thiserror::Error)]
pub enum AuthError {
    #[error("not signed in")]
    NotSignedIn,
    /// The cluster refused the token, or could not be asked about it.
    #[error("{0:?}")]
    Cluster(Problem),
    #[error(transparent)]
    Claim(#[from] ClaimError),
    #[error("{0}")]
    Provider(String),
    #[error("this sign-in was not begun in this browser, or it took too long")]
    UnexpectedCallback,
    #[error(
        "the provider left your groups out of its token, as Entra ID does when there are more than 200; an \
         administrator can have it send only the groups that are assigned to this application"
    )]
    GroupsWithheld,
    #[error("too many wrong attempts")]
    TooManyAttempts,
    #[error("this identity is too large for a cookie; --identity-groups can name the groups to keep")]
    IdentityTooLarge,
    #[error("{0} is not among the addresses of --proxy-from")]
    UntrustedProxy(IpAddr),
    #[error("cannot get random bytes: {0}")]
    Random(#[from] getrandom::Error),
}

impl AuthError {
    /// Whether the secret that was offered may have been a wrong guess. A cluster's outage is no guess.
    pub(super) fn is_wrong_guess(&self) -> bool {
        matches!(self, Self::NotSignedIn | Self::Provider(_) | Self::Cluster(Problem::Unauthorized))
    }
}
