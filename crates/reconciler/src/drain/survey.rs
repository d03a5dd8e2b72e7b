//! What a drain would do with each pod. It reads the API server, not the cache: no pod may be missed.

use std::collections::HashMap;

use k8s_openapi::api::{core::v1::Pod, policy::v1::PodDisruptionBudget};
use kube::api::ListParams;
use rollcall_model::{
    drain::{Budget, Options, PodFate},
    problem::{Finding, Problem, Warning},
    selector::Selector,
    view::Name,
};
use serde_json::json;

use crate::{
    api::{Api, DEADLINE, Failure, apps, segment, within},
    cache,
};

pub async fn fates(
    api: &Api,
    nodes: Vec<&str>,
    options: &Options,
    warnings: &mut Vec<Finding<Warning>>,
) -> Result<Vec<PodFate>, Problem> {
    let mut budgets = match budgets(api).await {
        Err(failure) if failure.code() == Some(403) => {
            warnings.push(Warning::BudgetsUnseen.into());
            Vec::new()
        }
        listed => listed?,
    };
    let (mut fates, mut missing) = (Vec::new(), HashMap::new());
    let pods = kube::Api::<Pod>::all(api.client().clone());
    for node in nodes {
        for pod in within(DEADLINE, pods.list(&on_node(node))).await? {
            let pod = cache::pod(&json!(pod))
                .ok_or_else(|| Problem::Refused { detail: format!("cannot read a pod on {node}") })?;
            let daemon_set =
                pod.owner.as_ref().filter(|_| pod.is_daemon()).map(|owner| {
                    format!("{}/{}", apps("DaemonSet", &pod.meta.namespace), segment(&owner.name))
                });
            if let Some(path) = daemon_set.as_ref().filter(|path| !missing.contains_key(*path)) {
                missing.insert(path.clone(), api.fetch(path).await?.is_none());
            }
            let orphaned = daemon_set.is_some_and(|path| missing.get(&path) == Some(&true));
            fates.push(PodFate::of(&pod, orphaned, options, &mut budgets));
        }
    }
    Ok(fates)
}

fn on_node(node: &str) -> ListParams {
    ListParams::default().fields(&format!("spec.nodeName={node}"))
}

async fn budgets(api: &Api) -> Result<Vec<Budget>, Failure> {
    let all = kube::Api::<PodDisruptionBudget>::all(api.client().clone());
    Ok(within(DEADLINE, all.list(&ListParams::default())).await?.iter().map(budget).collect())
}

fn budget(object: &PodDisruptionBudget) -> Budget {
    let object = json!(object);
    let (metadata, spec, status) = (&object["metadata"], &object["spec"], &object["status"]);
    let number = |field: &str| status[field].as_u64().unwrap_or(0);
    let text = |field: &str| metadata[field].as_str().unwrap_or_default().into();
    let is_current = number("observedGeneration") >= metadata["generation"].as_u64().unwrap_or(0);
    Budget {
        name: Name { namespace: text("namespace"), name: text("name") },
        selector: Selector::of(&spec["selector"]),
        allowed: if is_current { number("disruptionsAllowed").try_into().unwrap_or(0) } else { 0 },
        taken: 0,
        frees_unready: spec["unhealthyPodEvictionPolicy"] == "AlwaysAllow"
            || number("desiredHealthy") > 0 && number("currentHealthy") >= number("desiredHealthy"),
    }
}
