//! From a ControllerRevision or a ReplicaSet to its record.

use kube::api::ObjectMeta;
use rollcall_model::{
    api::WorkloadKind,
    object::{
        Revision, Template,
        guard::GuardAnnotations,
        placement::{Placement, PodCreator},
        pod_template,
        reload::LastReload,
        template_digest, template_digest_without_restarts,
    },
};
use serde::Deserialize;
use serde_json::Value;

use super::metadata::{change_cause, meta, owner, revision_hash};

pub fn revision(object: &Value) -> Option<Revision> {
    let metadata = ObjectMeta::deserialize(&object["metadata"]).ok()?;
    let annotation = |key: &str| object["metadata"]["annotations"][key].as_str();
    let number =
        object["revision"].as_i64().or_else(|| annotation("deployment.kubernetes.io/revision")?.parse().ok());
    let (owner, template) = (owner(&metadata), pod_template(object));
    let is_of_daemon_set = owner.as_ref().is_some_and(|owner| owner.kind == WorkloadKind::DaemonSet.name());
    let namespace = metadata.namespace.as_deref().unwrap_or_default();
    let containers = Template::new(&template["spec"], Placement::default());
    let meta = meta(&metadata);
    Some(Revision {
        placement: is_of_daemon_set
            .then(|| Placement::of(&template, namespace, PodCreator::DaemonSet).into()),
        was_guarded: GuardAnnotations::of(object).waves().is_some(),
        // A StatefulSet's pods are labelled with their revision's whole name, in place of a hash.
        hash: metadata.labels.as_ref().and_then(revision_hash).or(metadata.name.clone())?,
        returned: numbered_at(&metadata).filter(|time| *time > meta.created),
        meta,
        owner,
        number: number.unwrap_or(0),
        digest: template_digest(object),
        digest_without_restarts: object.get("data").map_or(0, |_| template_digest_without_restarts(object)),
        cause: change_cause(object),
        // A workload's controller copies the workload's annotations to each new revision.
        reload_serial: LastReload::of(object).map(|reload| reload.serial()),
        images: containers.images().map(Into::into).collect(),
        init_images: containers.init_images().map(Into::into).collect(),
    })
}

/// A ControllerRevision's number is all that its controller changes later, so that manager's time is the number's.
fn numbered_at(metadata: &ObjectMeta) -> Option<i64> {
    let mut entries = metadata.managed_fields.iter().flatten();
    let entry = entries
        .find(|entry| entry.fields_v1.as_ref().is_some_and(|fields| fields.0.get("f:revision").is_some()))?;
    Some(entry.time.as_ref()?.0.as_second())
}
