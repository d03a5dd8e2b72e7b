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

/// With it, `Arc` takes a shared template for equal without reading it.
impl Eq for Template {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Container {
    pub name: String,
    pub image: String,
    pub init: bool,
    /// An init container that keeps running.
    pub sidecar: bool,
    cpu: Bounds,
    memory: Bounds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub request: Option<Quantity>,
    pub limit: Option<Quantity>,
}

impl Container {
    fn of(container: &Value, init: bool) -> Self {
        let [cpu, memory] = Resource::ALL.map(|resource| {
            let amount = |kind: &str| Quantity::of(&container["resources"][kind][resource.name()]);
            Bounds { request: amount("requests"), limit: amount("limits") }
        });
        let sidecar = init && container["restartPolicy"] == "Always";
        Self { name: text(&container["name"]), image: text(&container["image"]), init, sidecar, cpu, memory }
    }

    pub(crate) fn bounds(&self, resource: Resource) -> Bounds {
        if resource == Resource::Cpu { self.cpu } else { self.memory }
    }
}

impl Template {
    pub fn new(pod_spec: &Value, placement: Placement) -> Self {
        let containers = [("initContainers", true), ("containers", false)]
            .into_iter()
            .flat_map(|(list, init)| items(&pod_spec[list]).map(move |found| Container::of(found, init)));
        Self { containers: containers.collect(), placement }
    }

    pub fn images(&self) -> impl Iterator<Item = &str> {
        self.containers.iter().filter(|container| !container.init).map(|container| container.image.as_str())
    }
}

/// The pod template of a workload or of one of its revisions, without what only the revision has.
pub fn pod_template(holder: &Value) -> Value {
    let mut template = holder.get("data").unwrap_or(holder)["spec"]["template"].clone();
    pointer::remove(&mut template, "/$patch");
    if holder["kind"] == "ReplicaSet" {
        pointer::remove(&mut template, "/metadata/labels/pod-template-hash");
    }
    // Versions before 1.34 write it as null.
    pointer::remove(&mut template, "/metadata/creationTimestamp");
    template
}

/// Equal for a workload and a revision with the same pod template. It is never stored.
pub fn template_digest(holder: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    pod_template(holder).hash(&mut hasher);
    hasher.finish()
}
