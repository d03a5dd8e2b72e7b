//! From a ControllerRevision or a ReplicaSet to its record.

use k8s_openapi::api::apps::v1 as apps;
use kube::api::ObjectMeta;
use rollcall_model::{
    placement::Placement,
    record::Revision,
    workload::{Template, pod_template, template_digest},
};
use serde::Deserialize;
use serde_json::Value;

use super::{
    feed::feed,
    records::{cause, meta, owner, revision_hash},
};

feed!(ControllerRevisions: namespaced apps::ControllerRevision => revisions: Revision, from JSON revision);
feed!(ReplicaSets: namespaced apps::ReplicaSet => replica_sets: Revision, from JSON revision);

pub fn revision(object: &Value) -> Option<Revision> {
    let metadata = ObjectMeta::deserialize(&object["metadata"]).ok()?;
    let annotation = |key: &str| object["metadata"]["annotations"][key].as_str();
    let number =
        object["revision"].as_i64().or_else(|| annotation("deployment.kubernetes.io/revision")?.parse().ok());
    Some(Revision {
        // A StatefulSet's pods have their revision's whole name.
        hash: metadata.labels.as_ref().and_then(revision_hash).or(metadata.name.clone())?,
        meta: meta(&metadata),
        owner: owner(&metadata),
        number: number.unwrap_or(0),
        digest: template_digest(object),
        cause: cause(object),
        images: Template::new(&pod_template(object)["spec"], Placement::default())
            .images()
            .map(Into::into)
            .collect(),
    })
}
