//! What is cached of a pod template, which all pods with the same spec share.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{placement::Placement, reload::is_reload_variable};
use crate::{
    api::{
        Quantity, Resource, digest,
        json::{items, text},
        paths::{LAST_RELOADED_FROM, POD_SPEC, RESTARTED_AT},
    },
    document::pointer,
};

/// What is kept of a pod, or of a workload's pod template.
#[derive(Debug, Default, PartialEq)]
pub struct Template {
    /// Init containers come first.
    pub containers: Vec<Container>,
    pub placement: Placement,
}

/// With `Eq`, two `Arc`s of one shared template compare as equal without reading it.
impl Eq for Template {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Container {
    pub name: String,
    pub image: String,
    pub init: bool,
    /// A sidecar is an init container that keeps running.
    pub sidecar: bool,
    cpu: RequestAndLimit,
    memory: RequestAndLimit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RequestAndLimit {
    pub request: Option<Quantity>,
    pub limit: Option<Quantity>,
}

impl Container {
    fn of(container: &Value, init: bool) -> Self {
        let [cpu, memory] = Resource::ALL.map(|resource| {
            let amount = |kind: &str| Quantity::of(&container["resources"][kind][resource.name()]);
            RequestAndLimit { request: amount("requests"), limit: amount("limits") }
        });
        let sidecar = init && container["restartPolicy"] == "Always";
        Self { name: text(&container["name"]), image: text(&container["image"]), init, sidecar, cpu, memory }
    }

    pub(crate) fn bounds(&self, resource: Resource) -> RequestAndLimit {
        if resource == Resource::Cpu { self.cpu } else { self.memory }
    }
}

impl Template {
    pub fn new(pod_spec: &Value, placement: Placement) -> Self {
        let containers =
            [("initContainers", true), ("containers", false)].into_iter().flat_map(|(list, init)| {
                items(&pod_spec[list]).map(move |container| Container::of(container, init))
            });
        Self { containers: containers.collect(), placement }
    }

    pub fn images(&self) -> impl Iterator<Item = &str> {
        self.containers.iter().filter(|container| !container.init).map(|container| container.image.as_str())
    }

    pub fn init_images(&self) -> impl Iterator<Item = &str> {
        self.containers.iter().filter(|container| container.init).map(|container| container.image.as_str())
    }
}

/// The pod template of a workload or of one of its revisions, without what only the revision has.
pub fn pod_template(workload_or_revision: &Value) -> Value {
    let mut template =
        workload_or_revision.get("data").unwrap_or(workload_or_revision)["spec"]["template"].clone();
    pointer::remove(&mut template, "/$patch");
    if workload_or_revision["kind"] == "ReplicaSet" {
        pointer::remove(&mut template, "/metadata/labels/pod-template-hash");
    }
    // Kubernetes before 1.34 writes `creationTimestamp` as null.
    pointer::remove(&mut template, "/metadata/creationTimestamp");
    template
}

/// A hash that is equal for a workload and a revision with the same pod template. It is never stored.
pub fn template_digest(workload_or_revision: &Value) -> u64 {
    digest(pod_template(workload_or_revision))
}

/// A hash that is equal for two templates that differ only in what a reload or a restart writes.
pub fn template_digest_without_restarts(revision: &Value) -> u64 {
    digest(without_restarts(revision))
}

/// An object with nothing but the pod template, less what a reload or a restart writes.
pub fn without_restarts(workload_or_revision: &Value) -> Value {
    let mut object = json!({ "spec": { "template": pod_template(workload_or_revision) } });
    remove_restarts(&mut object);
    object
}

/// Removes what a reload or a restart has written into a workload's pod template.
pub(crate) fn remove_restarts(workload: &mut Value) {
    for marker in [LAST_RELOADED_FROM, RESTARTED_AT] {
        pointer::remove(workload, marker);
    }
    remove_if_empty(workload, "/spec/template/metadata/annotations");
    let containers = workload.pointer_mut(&format!("{POD_SPEC}/containers")).and_then(Value::as_array_mut);
    for container in containers.into_iter().flatten() {
        if let Some(Value::Array(variables)) = container.get_mut("env") {
            variables.retain(|variable| !variable["name"].as_str().is_some_and(is_reload_variable));
        }
        remove_if_empty(container, "/env");
    }
}

fn remove_if_empty(object: &mut Value, path: &str) {
    if [json!([]), json!({})].contains(pointer::get(object, path)) {
        pointer::remove(object, path);
    }
}
