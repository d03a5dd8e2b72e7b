//! What is cached of a pod template, which all pods with the same spec share.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::placement::Placement;
use crate::{
    api::{
        Quantity, Resource,
        json::{items, text},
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
    let mut hasher = DefaultHasher::new();
    pod_template(workload_or_revision).hash(&mut hasher);
    hasher.finish()
}
