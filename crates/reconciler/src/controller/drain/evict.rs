//! Evicts one pod and waits until it is gone. Mirrors kubectl's `drain/drain.go`.

use std::time::Duration;

use http::Method;
use k8s_openapi::api::core::v1::Pod;
use kube::core::response::StatusCause;
use rollcall_model::{
    api::{Name, Problem},
    object::drain::Progress,
};
use serde_json::json;
use tokio::time::sleep;

use crate::{
    client::{
        Api, Failure, await_response,
        paths::{self, escape},
    },
    util::Delay,
};

const RETRY_DELAY: Delay = Delay::seconds("eviction-retry", 5);
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Keeps trying for as long as a disruption budget or an outage is in the way. The caller sets the time limit.
pub async fn evict_and_wait(
    api: &Api,
    pod: &Name,
    uid: &str,
    report: impl Fn(Progress),
) -> Result<(), Problem> {
    while let Err(failure) = request_eviction(api, pod, uid).await {
        if failure.code() == Some(404) || matches!(is_gone(api, pod, uid).await, Ok(true)) {
            return Ok(());
        }
        if !is_temporary(&failure) {
            return Err(failure.into());
        }
        report(Progress::Held(explain_refusal(failure)));
        sleep(RETRY_DELAY.get()).await;
    }
    report(Progress::Terminating);
    wait_until_gone(api, pod, uid).await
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

async fn wait_until_gone(api: &Api, pod: &Name, uid: &str) -> Result<(), Problem> {
    loop {
        match is_gone(api, pod, uid).await {
            Ok(true) => return Ok(()),
            Ok(false) => {}
            Err(failure) if is_temporary(&failure) => {}
            Err(failure) => return Err(failure.into()),
        }
        sleep(POLL_INTERVAL).await;
    }
}

/// A pod is also gone if another has taken its name.
async fn is_gone(api: &Api, pod: &Name, uid: &str) -> Result<bool, Failure> {
    let pods = kube::Api::<Pod>::namespaced(api.client().clone(), &escape(&pod.namespace));
    let live = await_response(&format!("get pod {pod}"), pods.get_metadata_opt(&escape(&pod.name))).await?;
    Ok(live.is_none_or(|live| live.metadata.uid.as_deref() != Some(uid)))
}

/// A budget's refusal and an outage are temporary. So is the refusal in a namespace that is being deleted, whose
/// pods will go with it.
fn is_temporary(failure: &Failure) -> bool {
    let is_namespace_terminating = causes(failure).iter().any(|cause| cause.reason == "NamespaceTerminating");
    failure.is_inconclusive() || matches!(failure.code(), Some(409 | 429 | 503)) || is_namespace_terminating
}

/// Prefers the refusal's causes to its message, because only they name the disruption budget.
fn explain_refusal(failure: Failure) -> Problem {
    let messages: Vec<_> = causes(&failure).iter().map(|cause| cause.message.as_str()).collect();
    let detail = messages.join(" ");
    if detail.is_empty() { failure.into() } else { Problem::Refused { detail } }
}

fn causes(failure: &Failure) -> &[StatusCause] {
    failure.status().and_then(|status| status.details.as_ref()).map_or(&[], |details| &details.causes)
}
