//! Waits for a debug container to start.

use std::time::Duration;

use k8s_openapi::api::core::v1::Pod;
use rollcall_model::{
    api::{Name, Problem},
    change::debug::has_started,
};
use tokio::time::{sleep, timeout};

use crate::client::{Api, paths};

/// This leaves time to pull a large image.
const START_DEADLINE: Duration = Duration::from_secs(180);
const POLL_INTERVAL: Duration = Duration::from_millis(500);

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
