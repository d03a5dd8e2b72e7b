//! What is read from the API server when it is asked for, and not cached.

use std::collections::BTreeMap;

use k8s_openapi::api::{
    core::v1::{ConfigMap, Namespace, Secret, ServiceAccount},
    scheduling::v1::PriorityClass,
};
use kube::{
    ResourceExt,
    api::{ApiResource, DynamicObject, ListParams},
};
use rollcall_model::{
    change::Target,
    config::{ConfigKind, Contents},
    document::ObjectId,
    problem::Problem,
    relabel::{Level, MAX_TARGETS, Survey},
    suggest::Listed,
    taint::Taint,
    template::{self, Saved},
    workload::WorkloadKind,
};
use serde_json::{Value, json};

use crate::api::{Api, DEADLINE, segment, within};

/// Only workloads and nodes are shown whole. Another kind could hold secrets.
pub async fn object(api: &mut Api, id: &ObjectId) -> Result<Value, Problem> {
    if WorkloadKind::of(id).is_none() && !id.is_node() {
        return Err(Problem::NotFound);
    }
    let resource = api.resource(id).await?;
    api.get(&resource, id).await?.ok_or(Problem::NotFound)
}

pub async fn contents(api: &mut Api, id: &ObjectId, revealed: Option<&str>) -> Result<Contents, Problem> {
    ConfigKind::of(id).ok_or(Problem::NotFound)?;
    let resource = api.resource(id).await?;
    Ok(Contents::of(&api.get(&resource, id).await?.ok_or(Problem::NotFound)?, revealed))
}

pub async fn survey(api: &mut Api, ids: &[ObjectId]) -> Result<Survey, Problem> {
    if ids.len() > MAX_TARGETS {
        return Err(Problem::TooManyTargets { limit: MAX_TARGETS });
    }
    let (mut targets, mut objects) = (Vec::new(), Vec::new());
    for id in ids {
        let object = match object(api, id).await {
            // One that cannot be read stays a target, so that it gets a result of its own.
            Err(Problem::NotFound | Problem::Forbidden { .. }) if ids.len() > 1 => None,
            other => Some(other?),
        };
        let uid = object.as_ref().map(|object| Target::of(object).uid).unwrap_or_default();
        targets.push(Target { id: id.clone(), uid });
        objects.extend(object);
    }
    let mut taints = BTreeMap::new();
    objects.iter().flat_map(Taint::of_node).for_each(|taint| *taints.entry(taint).or_default() += 1);
    Ok(Survey {
        targets,
        workload: Level::Workload.summary(&objects),
        pods: Level::Pods.summary(&objects),
        taints: taints.into_iter().collect(),
    })
}

pub async fn templates(api: &Api) -> Result<Vec<Saved>, Problem> {
    let config_maps = kube::Api::<ConfigMap>::default_namespaced(api.client().clone());
    let listed =
        within(DEADLINE, config_maps.list(&ListParams::default().labels(template::SELECTOR))).await?;
    let mut saved: Vec<_> = listed.iter().map(|config_map| Saved::read(&json!(config_map))).collect();
    saved.sort_by_key(|template| template.title.to_lowercase());
    Ok(saved)
}

pub async fn names(api: &Api, kind: Listed, namespace: &str) -> Result<Vec<String>, Problem> {
    let types: &[&str] = match kind {
        Listed::PullSecrets => &["type=kubernetes.io/dockerconfigjson", "type=kubernetes.io/dockercfg"],
        _ => &[""],
    };
    let (objects, mut names) = (objects(api, kind, namespace), Vec::new());
    for fields in types {
        let listed = within(DEADLINE, objects.list_metadata(&ListParams::default().fields(fields))).await?;
        names.extend(listed.iter().map(ResourceExt::name_any));
    }
    Ok(names)
}

/// The API has no way to ask for keys alone. The values go no further than this function.
pub async fn keys(api: &Api, kind: Listed, namespace: &str, name: &str) -> Result<Vec<String>, Problem> {
    if name.is_empty() {
        return Ok(Vec::new());
    }
    let object = within(DEADLINE, objects(api, kind, namespace).get_opt(&segment(name)))
        .await?
        .ok_or(Problem::NotFound)?;
    Ok(object.data["data"].as_object().into_iter().flatten().map(|(key, _)| key.clone()).collect())
}

fn objects(api: &Api, kind: Listed, namespace: &str) -> kube::Api<DynamicObject> {
    let client = api.client().clone();
    let resource = match kind {
        Listed::Namespaces => return kube::Api::all_with(client, &ApiResource::erase::<Namespace>(&())),
        Listed::PriorityClasses => {
            return kube::Api::all_with(client, &ApiResource::erase::<PriorityClass>(&()));
        }
        Listed::ConfigMaps => ApiResource::erase::<ConfigMap>(&()),
        Listed::Secrets | Listed::PullSecrets => ApiResource::erase::<Secret>(&()),
        Listed::ServiceAccounts => ApiResource::erase::<ServiceAccount>(&()),
    };
    match namespace {
        "" => kube::Api::default_namespaced_with(client, &resource),
        _ => kube::Api::namespaced_with(client, &segment(namespace), &resource),
    }
}
