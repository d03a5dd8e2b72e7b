//! Evicts a node's pods and waits until they are gone. Mirrors kubectl's `drain/drain.go`.

use std::time::Duration;

use futures::future::join_all;
use http::Method;
use k8s_openapi::api::core::v1::Pod;
use rollcall_model::{
    drain::{Options, PodFate, Progress, State},
    problem::Problem,
};
use serde_json::json;
use tokio::time::sleep;

use super::{Job, fates};
use crate::api::{Api, DEADLINE, Failure, segment, within};

const RETRY: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_secs(1);

pub async fn all(job: &Job, api: &Api, options: &Options) -> State {
    // Pods can have come between the plan and the cordon.
    let pods = fates(api, vec![&job.node.id.name], options, &mut Vec::new()).await;
    let mut pods = match pods.and_then(|pods| PodFate::check_consent(&pods).map(|()| pods)) {
        Ok(pods) => pods,
        Err(cause) => return State::Failed { cause: Some(cause) },
    };
    pods.retain(|pod| !pod.is_skipped());
    job.update(|drain| drain.pods = pods.iter().map(|pod| (pod.pod.clone(), Progress::Waiting)).collect());
    let each = pods.iter().enumerate().map(async |(position, pod)| {
        let report =
            |progress| job.update(|drain| _ = drain.pods.get_mut(position).map(|(_, own)| *own = progress));
        let outcome = one(api, pod, &report).await;
        report(outcome.clone().map_or_else(Progress::Failed, |()| Progress::Gone));
        outcome.is_ok()
    });
    if join_all(each).await.contains(&false) { State::Failed { cause: None } } else { State::Done }
}

async fn one(
    api: &Api,
    PodFate { pod, uid, .. }: &PodFate,
    report: impl Fn(Progress),
) -> Result<(), Problem> {
    let (namespace, name) = (segment(&pod.namespace), segment(&pod.name));
    let path = format!("/api/v1/namespaces/{namespace}/pods/{name}/eviction");
    let eviction = json!({
        "apiVersion": "policy/v1",
        "kind": "Eviction",
        "metadata": { "namespace": pod.namespace, "name": pod.name },
        // A StatefulSet gives the name to the pod's successor.
        "deleteOptions": { "preconditions": { "uid": uid } },
    });
    let pods = kube::Api::<Pod>::namespaced(api.client().clone(), &namespace);
    let is_gone = async || {
        let found = within(DEADLINE, pods.get_metadata_opt(&name)).await?;
        Ok::<_, Failure>(found.is_none_or(|found| found.metadata.uid.as_ref() != Some(uid)))
    };
    while let Err(failure) = api.write(Method::POST, &path, &eviction).await {
        if failure.code() == Some(404) || is_gone().await.is_ok_and(|is_gone| is_gone) {
            return Ok(());
        }
        if !will_pass(&failure) {
            return Err(failure.into());
        }
        report(Progress::Held(with_causes(failure)));
        sleep(RETRY).await;
    }
    report(Progress::Terminating);
    loop {
        match is_gone().await {
            Ok(true) => return Ok(()),
            Err(failure) if !will_pass(&failure) => return Err(failure.into()),
            _ => sleep(POLL).await,
        }
    }
}

/// A budget's refusal, an outage, or a namespace that is being deleted with its pods.
fn will_pass(failure: &Failure) -> bool {
    let is_ending = causes(failure).any(|cause| cause.reason == "NamespaceTerminating");
    failure.is_inconclusive() || matches!(failure.code(), Some(409 | 429 | 503)) || is_ending
}

/// Only the causes name the budget.
fn with_causes(failure: Failure) -> Problem {
    let detail = causes(&failure).map(|cause| cause.message.as_str()).collect::<Vec<_>>().join(" ");
    if detail.is_empty() { failure.into() } else { Problem::Refused { detail } }
}

fn causes(failure: &Failure) -> impl Iterator<Item = &kube::core::response::StatusCause> {
    let details = if let Failure::Status(status) = failure { status.details.as_ref() } else { None };
    details.into_iter().flat_map(|details| &details.causes)
}
