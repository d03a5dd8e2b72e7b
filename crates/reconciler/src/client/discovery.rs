//! Finds where the API server serves a kind.
//!
//! `kube::discovery` is not used, because it makes its own request. That request puts a manifest's `apiVersion`
//! into the path unescaped, and turns a proxy's whole error page into the message that a user reads.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::APIResource;
use rollcall_model::api::ObjectId;
use serde::Deserialize;
use serde_json::Value;

use super::paths::{escape, group_version};

/// Where the objects of one kind are served.
#[derive(Clone)]
pub struct Resource {
    pub plural: String,
    pub namespaced: bool,
}

impl Resource {
    pub fn collection_path(&self, id: &ObjectId) -> String {
        let root = group_version(&id.api_version);
        match &id.namespace {
            Some(namespace) => format!("{root}/namespaces/{}/{}", escape(namespace), escape(&self.plural)),
            None => format!("{root}/{}", escape(&self.plural)),
        }
    }

    pub fn object_path(&self, id: &ObjectId) -> String {
        format!("{}/{}", self.collection_path(id), escape(&id.name))
    }
}

/// The kinds that one version of one group serves.
#[derive(Clone)]
pub struct ServedKinds(Vec<APIResource>);

impl ServedKinds {
    /// A document that is no APIResourceList serves no kind.
    pub fn parse(document: &Value) -> Self {
        Self(Vec::deserialize(&document["resources"]).unwrap_or_default())
    }

    pub fn find(&self, kind: &str) -> Option<Resource> {
        let is_subresource = |resource: &APIResource| resource.name.contains('/');
        let found = self.0.iter().find(|resource| resource.kind == kind && !is_subresource(resource))?;
        Some(Resource { plural: found.name.clone(), namespaced: found.namespaced })
    }
}
