//! Deletes pods by their UIDs, so that a replacement is never deleted in a pod's place.

use futures::{StreamExt, stream};
use http::Method;
use k8s_openapi::api::core::v1::Pod;
use rollcall_model::api::{Problem, Target};
use serde_json::json;

use super::outcome::{Outcome, write_with_precondition};
use crate::client::{Api, paths};

const PARALLEL_DELETES: usize = 16;

/// Tries every pod even if one fails, and returns the first failure. A pod that has already gone is no failure.
pub async fn delete_pods(api: &Api, pods: &[Target]) -> Result<Outcome, Problem> {
    let requests: Vec<_> = pods.iter().map(|pod| delete_pod(api, pod)).collect();
    let results: Vec<_> = stream::iter(requests).buffer_unordered(PARALLEL_DELETES).collect().await;
    let outcomes: Vec<_> = results.into_iter().collect::<Result<_, _>>()?;
    let were_all_gone = !outcomes.is_empty() && !outcomes.contains(&Outcome::Done);
    Ok(if were_all_gone { Outcome::CacheBehind } else { Outcome::Done })
}

async fn delete_pod(api: &Api, Target { id, uid }: &Target) -> Result<Outcome, Problem> {
    let path = paths::object::<Pod>(id.namespace.as_deref().unwrap_or_default(), &id.name);
    write_with_precondition(api, Method::DELETE, &path, &json!({ "preconditions": { "uid": uid } })).await
}
