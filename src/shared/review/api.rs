//! The server functions. A refusal is an answer like any other, so it travels inside `Ok`.

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    api::{ObjectId, Problem, Refusal},
    change::{Applied, Change, Edit, Plan},
    document::manifest,
};

#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::live::request::{ServerResult, refusal_in};

pub async fn plan(cluster: String, change: Change) -> Result<Plan, Refusal> {
    // The size is checked here too, because the server drops an oversized request without reading it.
    if let Change::Manifest { text, .. } | Change::SaveTemplate { text, .. } = change.without_note() {
        manifest::check_size(text.len()).map_err(|finding| vec![finding])?;
    }
    plan_on_server(cluster, change)
        .await
        .unwrap_or_else(|error| Err(vec![refusal_in(&error).unwrap_or(Problem::ConsoleUnreachable).into()]))
}

pub async fn apply(cluster: String, change: Change, pin: String) -> Result<Vec<Applied>, Refusal> {
    apply_on_server(cluster, change, pin)
        .await
        .unwrap_or_else(|error| Err(vec![refusal_in(&error).unwrap_or(Problem::AnswerLost).into()]))
}

#[server(endpoint = "open", input = Json)]
pub async fn open(cluster: String, id: ObjectId) -> ServerResult<Edit> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.open(&caller, &id).await).await)
}

#[server(endpoint = "plan", input = Json)]
async fn plan_on_server(cluster: String, change: Change) -> Result<Result<Plan, Refusal>, ServerFnError> {
    Ok(match backend::connect(&cluster).await {
        Ok((caller, cluster)) => cluster.plan(&caller, &change).await,
        Err(problem) => Err(vec![problem.into()]),
    })
}

#[server(endpoint = "apply", input = Json)]
async fn apply_on_server(
    cluster: String,
    change: Change,
    pin: String,
) -> Result<Result<Vec<Applied>, Refusal>, ServerFnError> {
    Ok(match backend::connect(&cluster).await {
        Ok((caller, cluster)) => cluster.apply(&caller, &change, &pin).await,
        Err(problem) => Err(vec![problem.into()]),
    })
}
