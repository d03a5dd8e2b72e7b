//! Evicts one pod and waits until it is gone. Mirrors kubectl's `drain/drain.go`.

use std::time::Duration;

use http::Method;
use k8s_openapi::api::core::v1::Pod;
use rollcall_model::{
    api::{Name, Problem},
    object::drain::Progress,
};
use serde_json::json;
use tokio::time::sleep;

use super::retries::{Retries, retrying};
use crate::client::{
    Api, Failure, await_response,
    paths::{self, escape},
};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Keeps trying for as long as a disruption budget or an outage is in the way. The caller sets the time limit.
pub async fn evict_and_wait(
    api: &Api,
    pod: &Name,
    uid: &str,
    report: impl Fn(Progress),
) -> Result<(), Problem> {
    let mut retries = Retries::default();
    while let Err(failure) = request_eviction(api, pod, uid).await {
        if failure.code() == Some(404) || matches!(is_gone(api, pod, uid).await, Ok(true)) {
            return Ok(());
        }
        if failure.has_several_budgets() {
            return Err(failure.into());
        }
        // Only a refusal's causes name the disruption budget.
        let causes = Vec::from_iter(failure.causes().iter().map(|cause| cause.message.as_str())).join(" ");
        // The pods of a namespace that is being deleted will go with it.
        let is_going_anyway = failure.causes().iter().any(|cause| cause.reason == "NamespaceTerminating");
        let problem = failure.into();
        if !is_going_anyway {
            retries.check(&problem)?;
        }
        report(Progress::Held(if causes.is_empty() { problem } else { Problem::Refused { detail: causes } }));
        retries.wait().await;
    }
    report(Progress::Terminating);
    while !retrying(|| is_gone(api, pod, uid)).await? {
        sleep(POLL_INTERVAL).await;
    }
    Ok(())
}

async fn request_eviction(api: &Api, pod: &Name, uid: &str) -> Result<(), Failure> {
    let path = format!("{}/eviction", paths::object::<Pod>(&pod.namespace, &pod.name));
    let eviction = json!({
        "apiVersion": "policy/v1",
        "kind": "Eviction",
        "metadata": { "namespace": pod.namespace, "name": pod.name },
        // A StatefulSet gives the pod's successor the same name. The UID keeps that one from being evicted.
        "deleteOptions": { "preconditions": { "uid": uid } },
    });
    api.write(Method::POST, &path, &eviction).await?;
    Ok(())
}

/// A pod is also gone if another has taken its name.
async fn is_gone(api: &Api, pod: &Name, uid: &str) -> Result<bool, Problem> {
    let pods = kube::Api::<Pod>::namespaced(api.client().clone(), &escape(&pod.namespace));
    let live = await_response(&format!("get pod {pod}"), pods.get_metadata_opt(&escape(&pod.name))).await?;
    Ok(live.is_none_or(|live| live.metadata.uid.as_deref() != Some(uid)))
}
