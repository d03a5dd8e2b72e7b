//! Removes the pod of a shell on a node, which the plan of that shell has announced.

use std::time::Duration;

use http::Method;
use k8s_openapi::api::core::v1::Pod;
use rollcall_model::{
    api::{Name, Problem},
    change::debug::{LIFETIME_SECONDS, is_node_shell},
};
use serde_json::json;
use tokio::time::sleep;

use crate::client::{Api, paths};

const DELETE_ATTEMPTS: usize = 5;
const DELETE_RETRY_DELAY: Duration = Duration::from_secs(2);

/// This is for a pod whose shell never opened, as when the tab closed while the pod was being created.
pub async fn remove_node_shell_at_deadline(api: Api, pod: Name) {
    sleep(Duration::from_secs(LIFETIME_SECONDS.into())).await;
    if let Err(problem) = remove_node_shell(&api, &pod).await {
        tracing::warn!(%pod, ?problem, "cannot delete the pod of a node's shell");
    }
}

/// Deletes the pod if it was made for a shell on its node. Any other pod is left alone.
pub async fn remove_node_shell(api: &Api, pod: &Name) -> Result<(), Problem> {
    let path = paths::object::<Pod>(&pod.namespace, &pod.name);
    let remove = || async {
        let Some(live) = api.fetch(&path).await?.filter(is_node_shell) else { return Ok(()) };
        api.write(Method::DELETE, &path, &json!({ "preconditions": { "uid": live["metadata"]["uid"] } }))
            .await?;
        Ok::<_, Problem>(())
    };
    for _ in 1..DELETE_ATTEMPTS {
        match remove().await {
            Err(problem) if problem.is_transient() => sleep(DELETE_RETRY_DELAY).await,
            outcome => return outcome,
        }
    }
    remove().await
}
