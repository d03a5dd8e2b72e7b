//! How a controller's attempt to carry out a decision ends.

use http::Method;
use rollcall_model::api::Problem;
use serde_json::Value;

use crate::{
    cache::{Cache, Counter},
    client::Api,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Done,
    /// The API server has a change that the cache has not, so the decision was not carried out. The controller
    /// decides again once the change has arrived.
    CacheBehind,
}

/// Sends a write whose precondition comes from the cache.
pub async fn write_with_precondition(
    api: &Api,
    method: Method,
    path: &str,
    body: &Value,
) -> Result<Outcome, Problem> {
    match api.write(method, path, body).await {
        Ok(_) => Ok(Outcome::Done),
        Err(failure) if matches!(failure.code(), Some(404 | 409)) => Ok(Outcome::CacheBehind),
        Err(failure) => Err(failure.into()),
    }
}

/// Counts an attempt in the metrics.
pub fn count(
    cache: &Cache,
    controller: &'static str,
    action: &'static str,
    result: &Result<Outcome, Problem>,
) {
    let outcome = match result {
        Ok(Outcome::Done) => "done",
        Ok(Outcome::CacheBehind) => "outdated",
        Err(problem) if problem.is_transient() => "failed",
        Err(_) => "refused",
    };
    cache.count(Counter::Action { controller, action, outcome });
}
