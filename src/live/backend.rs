//! What server-side rendering and server functions need from the server. The server is a layer above the pages, so it
//! implements [`Backend`] and puts it in the extensions of each request that has passed the sign-in.

use std::sync::Arc;

use axum::http::request::Parts;
use futures::future::BoxFuture;
use rollcall_model::{api::Problem, view::Topic};
use rollcall_reconciler::{Caller, Cluster};
use serde_json::Value;

/// The clusters, as the signed-in user may reach them.
pub trait Backend: Send + Sync {
    /// The present answer to `topic`, as the socket would send it.
    fn answer(&self, cluster: &str, topic: &Topic) -> Value;

    /// Finds the user's identity in `cluster`, and connects the cluster if this is its first use.
    fn connect<'a>(&'a self, cluster: &'a str) -> BoxFuture<'a, Result<(Caller, Arc<Cluster>), Problem>>;
}

/// The backend of the request that a page or a server function is answering.
pub(super) fn current() -> Option<Arc<dyn Backend>> {
    leptos::prelude::with_context(|request: &Parts| request.extensions.get().cloned()).flatten()
}

/// Every server function starts here, so none can reach a cluster without a user.
pub async fn connect(cluster: &str) -> Result<(Caller, Arc<Cluster>), Problem> {
    current().ok_or(Problem::Unauthorized)?.connect(cluster).await
}

/// Runs the body of a server function that only delegates to the reconciler.
pub async fn with_cluster<T, F: Future<Output = Result<T, Problem>>>(
    cluster: &str,
    call: impl FnOnce(Caller, Arc<Cluster>) -> F,
) -> Result<T, Problem> {
    let (caller, cluster) = connect(cluster).await?;
    call(caller, cluster).await
}
