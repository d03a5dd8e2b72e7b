//! What comes before and after a shell in a debug container.

use std::time::Duration;

use http::Method;
use k8s_openapi::api::core::v1::Pod;
use rollcall_model::{
    api::{Name, Problem},
    change::debug::{has_started, is_node_shell},
};
use serde_json::json;
use tokio::time::{sleep, timeout};

use crate::client::{Api, paths};

/// This leaves time to pull a large image.
const START_DEADLINE: Duration = Duration::from_secs(180);
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const DELETE_ATTEMPTS: usize = 5;
const DELETE_RETRY_DELAY: Duration = Duration::from_secs(2);

pub async fn until_started(api: &Api, pod: &Name, container: &str) -> Result<(), Problem> {
    let path = paths::object::<Pod>(&pod.namespace, &pod.name);
    let waiting = async {
        loop {
            match api.fetch(&path).await.map_err(Problem::from) {
                Ok(found) if has_started(found.as_ref().ok_or(Problem::NotFound)?, container)? => {
                    return Ok(());
                }
                Err(problem) if !problem.is_transient() => return Err(problem),
                _ => sleep(POLL_INTERVAL).await,
            }
        }
    };
    timeout(START_DEADLINE, waiting)
        .await
        .unwrap_or(Err(Problem::TimedOut { seconds: START_DEADLINE.as_secs() }))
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
