//! Carries out one move.

use futures::{StreamExt, stream};
use http::Method;
use rollcall_model::{
    change::Target, guard::Move, problem::Problem, record::Workload, workload::pod_template,
};
use serde_json::{Value, json};

use super::events;
use crate::{
    api::{Api, apps, segment},
    cache,
};

/// The DaemonSet controller's status updates move the resourceVersion. After these, the next look tries again.
const ATTEMPTS: usize = 5;
const PARALLEL_DELETES: usize = 16;

/// Does nothing if the DaemonSet is no longer what the move was worked out from.
pub async fn carry_out(api: &Api, seen: &Workload, next: &Move) -> Result<(), Problem> {
    let namespace = &seen.meta.namespace;
    let path = |kind: &str, name: &str| format!("{}/{}", apps(kind, namespace), segment(name));
    let template = match &next.revert_to {
        Some(name) => {
            Some(pod_template(&api.fetch(&path("ControllerRevision", name)).await?.ok_or(Problem::NotFound)?))
        }
        None => None,
    };
    let path = path("DaemonSet", &seen.meta.name);
    for _ in 0..ATTEMPTS {
        let Some(live) = api.fetch(&path).await?.filter(|live| is_same(live, seen)) else { break };
        let wanted = next.applied_to(&live, template.clone());
        if wanted != live {
            match api.write(Method::PUT, &format!("{path}?fieldManager=rollcall"), &wanted).await {
                Err(failure) if failure.code() == Some(409) => continue,
                written => written?,
            };
        }
        let deletions: Vec<_> = next.delete.iter().map(|pod| delete(api, namespace, pod)).collect();
        let deleting = stream::iter(deletions).buffer_unordered(PARALLEL_DELETES).collect::<Vec<_>>();
        let (outcomes, ()) = tokio::join!(deleting, events::progress(api, seen, next));
        return outcomes.into_iter().collect();
    }
    Ok(())
}

fn is_same(live: &Value, seen: &Workload) -> bool {
    cache::workload(live).is_some_and(|live| {
        live.meta == seen.meta && live.generation == seen.generation && live.marks == seen.marks
    })
}

async fn delete(api: &Api, namespace: &str, pod: &Target) -> Result<(), Problem> {
    let path = format!("/api/v1/namespaces/{}/pods/{}", segment(namespace), segment(&pod.id.name));
    api.send_unless_stale(Method::DELETE, &path, &json!({ "preconditions": { "uid": pod.uid } })).await
}
