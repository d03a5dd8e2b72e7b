//! Objects that are read whole from the API server when somebody asks for them.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::ConfigMap;
use kube::api::ListParams;
use rollcall_model::{
    api::{
        ConfigKind, Kind, ObjectId, Problem, Target, WorkloadKind,
        right::{Right, Verb},
    },
    change::{
        config::Contents,
        relabel::{CurrentMetadata, Level, MAX_TARGETS},
    },
    editor::template::{self, Saved},
    object::taint::Taint,
};
use serde_json::{Value, json};

use crate::client::{Api, await_response};

/// Only workloads and nodes are shown whole. Another kind could hold secrets.
pub async fn workload_or_node(api: &mut Api, id: &ObjectId) -> Result<Value, Problem> {
    if WorkloadKind::of(id).is_none() && !id.is_node() {
        return Err(Problem::wrong_kind(id));
    }
    let resource = api.discover(id).await?;
    api.get(&resource, id).await?.ok_or(Problem::NotFound)
}

pub async fn config_contents(
    api: &mut Api,
    id: &ObjectId,
    revealed: Option<&str>,
) -> Result<Contents, Problem> {
    ConfigKind::of(id).ok_or_else(|| Problem::wrong_kind(id))?;
    let resource = api.discover(id).await?;
    Ok(Contents::of(&api.get(&resource, id).await?.ok_or(Problem::NotFound)?, revealed))
}

/// Summarizes the labels and taints that these objects have.
pub async fn labels_and_taints(api: &mut Api, ids: &[ObjectId]) -> Result<CurrentMetadata, Problem> {
    if ids.len() > MAX_TARGETS {
        return Err(Problem::TooManyTargets { limit: MAX_TARGETS });
    }
    let (mut targets, mut objects) = (Vec::new(), Vec::new());
    for id in ids {
        let object = match workload_or_node(api, id).await {
            // An object that cannot be read stays a target, so that it gets a result of its own.
            Err(Problem::NotFound | Problem::WrongKind { .. } | Problem::Forbidden { .. })
                if ids.len() > 1 =>
            {
                None
            }
            other => Some(other?),
        };
        let uid = object.as_ref().map(|object| Target::of(object).uid).unwrap_or_default();
        targets.push(Target { id: id.clone(), uid });
        objects.extend(object);
    }
    let mut taints = BTreeMap::new();
    for taint in objects.iter().flat_map(Taint::of_node) {
        *taints.entry(taint).or_default() += 1;
    }
    Ok(CurrentMetadata {
        targets,
        workload: Level::Workload.summary(&objects),
        pods: Level::Pods.summary(&objects),
        taints: taints.into_iter().collect(),
    })
}

pub async fn templates(api: &Api) -> Result<Vec<Saved>, Problem> {
    let config_maps = kube::Api::<ConfigMap>::default_namespaced(api.client().clone());
    let right = Right::new(Verb::List, Kind::ConfigMaps, Some(api.client().default_namespace()));
    let listed = await_response(
        "list configmaps",
        config_maps.list(&ListParams::default().labels(template::SELECTOR)),
    )
    .await
    .map_err(|failure| failure.needing(&right))?;
    let mut saved: Vec<_> = listed.iter().map(|config_map| Saved::read(&json!(config_map))).collect();
    saved.sort_by_key(|template| template.title.to_lowercase());
    Ok(saved)
}
