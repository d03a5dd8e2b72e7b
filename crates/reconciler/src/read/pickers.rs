//! The names and keys that the form's pickers offer.

use k8s_openapi::api::{
    core::v1::{ConfigMap, Namespace, Secret, ServiceAccount},
    scheduling::v1::PriorityClass,
};
use kube::{
    ResourceExt,
    api::{ApiResource, DynamicObject, ListParams},
};
use rollcall_model::{api::Problem, editor::suggest::Listed};

use crate::client::{Api, await_response, paths::escape};

pub async fn names(api: &Api, kind: Listed, namespace: &str) -> Result<Vec<String>, Problem> {
    let field_selectors: &[&str] = match kind {
        Listed::PullSecrets => &["type=kubernetes.io/dockerconfigjson", "type=kubernetes.io/dockercfg"],
        _ => &[""],
    };
    let objects = api_for(api, kind, namespace);
    let mut names = Vec::new();
    for fields in field_selectors {
        let listed = await_response(
            &format!("list {}", resource_of(kind).plural),
            objects.list_metadata(&ListParams::default().fields(fields)),
        )
        .await?;
        names.extend(listed.iter().map(ResourceExt::name_any));
    }
    Ok(names)
}

/// The API has no way to ask for keys alone. The values go no further than this function.
pub async fn keys(api: &Api, kind: Listed, namespace: &str, name: &str) -> Result<Vec<String>, Problem> {
    if name.is_empty() {
        return Ok(Vec::new());
    }
    let object = await_response(
        &format!("get {}", resource_of(kind).plural),
        api_for(api, kind, namespace).get_opt(&escape(name)),
    )
    .await?
    .ok_or(Problem::NotFound)?;
    Ok(object.data["data"].as_object().into_iter().flatten().map(|(key, _)| key.clone()).collect())
}

fn resource_of(kind: Listed) -> ApiResource {
    match kind {
        Listed::Namespaces => ApiResource::erase::<Namespace>(&()),
        Listed::PriorityClasses => ApiResource::erase::<PriorityClass>(&()),
        Listed::ConfigMaps => ApiResource::erase::<ConfigMap>(&()),
        Listed::Secrets | Listed::PullSecrets => ApiResource::erase::<Secret>(&()),
        Listed::ServiceAccounts => ApiResource::erase::<ServiceAccount>(&()),
    }
}

fn api_for(api: &Api, kind: Listed, namespace: &str) -> kube::Api<DynamicObject> {
    let (client, resource) = (api.client().clone(), resource_of(kind));
    match (kind, namespace) {
        (Listed::Namespaces | Listed::PriorityClasses, _) => kube::Api::all_with(client, &resource),
        (_, "") => kube::Api::default_namespaced_with(client, &resource),
        _ => kube::Api::namespaced_with(client, &escape(namespace), &resource),
    }
}
