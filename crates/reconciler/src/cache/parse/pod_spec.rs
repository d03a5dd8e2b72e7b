//! The part of a pod's spec that the model reads, and the template that pods with the same one share.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{BuildHasher, RandomState},
    sync::{Arc, LazyLock, Weak},
};

use k8s_openapi::{
    api::core::v1::{NodeSelector, PodSchedulingGate, PodStatus},
    apimachinery::pkg::api::resource,
};
use parking_lot::Mutex;
use rollcall_model::{
    api::{Labels, Quantity, keys::WAVE_GATE},
    object::{
        Template,
        placement::{Placement, PodCreator},
    },
};
use serde::{Deserialize, Serialize};
use serde_json::{Result, Value, value::RawValue};

type Raw<'a> = Option<&'a RawValue>;

/// A field that [`Placement::of`] or [`Template::new`] reads must be here.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec<'a> {
    #[serde(skip_serializing)]
    pub node_name: Option<String>,
    #[serde(borrow)]
    containers: Vec<Container<'a>>,
    pub init_containers: Vec<Container<'a>>,
    #[serde(skip_serializing)]
    pub ephemeral_containers: Vec<Container<'a>>,
    volumes: Vec<Volume<'a>>,
    affinity: Affinity<'a>,
    node_selector: Raw<'a>,
    tolerations: Raw<'a>,
    host_network: Raw<'a>,
    overhead: Raw<'a>,
    resources: Raw<'a>,
    resource_claims: Raw<'a>,
    topology_spread_constraints: Raw<'a>,
    priority: Raw<'a>,
    priority_class_name: Raw<'a>,
    preemption_policy: Raw<'a>,
    runtime_class_name: Raw<'a>,
    scheduler_name: Raw<'a>,
    scheduling_gates: Raw<'a>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Container<'a> {
    pub name: String,
    pub restart_policy: Option<String>,
    #[serde(borrow)]
    image: Raw<'a>,
    ports: Raw<'a>,
    resources: Raw<'a>,
    /// The requests that the kubelet has granted.
    #[serde(skip_deserializing)]
    granted: Option<&'a BTreeMap<String, resource::Quantity>>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Volume<'a> {
    #[serde(borrow)]
    empty_dir: Raw<'a>,
    #[serde(skip_serializing)]
    host_path: Raw<'a>,
    persistent_volume_claim: Raw<'a>,
    ephemeral: Raw<'a>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Affinity<'a> {
    #[serde(borrow)]
    node_affinity: Raw<'a>,
    pod_affinity: Raw<'a>,
    pod_anti_affinity: Raw<'a>,
}

/// All that a template is made from.
#[derive(Serialize)]
struct TemplateInput<'a> {
    namespace: &'a str,
    metadata: BTreeMap<&'static str, &'a Labels>,
    spec: Spec<'a>,
    cannot_resize: bool,
}

impl<'a> Spec<'a> {
    pub fn has_empty_dir(&self) -> bool {
        self.volumes.iter().any(|volume| volume.empty_dir.is_some())
    }

    pub fn has_host_path(&self) -> bool {
        self.volumes.iter().any(|volume| volume.host_path.is_some())
    }

    pub fn waits_for_wave(&self) -> bool {
        let gates = self
            .scheduling_gates
            .and_then(|gates| serde_json::from_str::<Vec<PodSchedulingGate>>(gates.get()).ok());
        gates.into_iter().flatten().any(|gate| gate.name == WAVE_GATE)
    }

    /// A DaemonSet's pods differ only in their node affinity, so without it they can share one template.
    pub fn take_node_affinity(&mut self) -> Raw<'a> {
        self.affinity.node_affinity.take()
    }

    pub fn into_template(
        mut self,
        namespace: &'a str,
        labels: &'a Labels,
        status: &'a PodStatus,
    ) -> Result<Arc<Template>> {
        for container in self.containers.iter_mut().chain(&mut self.init_containers) {
            let mut statuses =
                status.container_statuses.iter().chain(&status.init_container_statuses).flatten();
            let container_status = statuses.find(|found| found.name == container.name);
            container.granted =
                container_status.and_then(|found| found.resources.as_ref()?.requests.as_ref());
        }
        let cannot_resize =
            status.conditions.iter().flatten().any(|found| found.reason.as_deref() == Some("Infeasible"));
        shared_template(&serde_json::to_vec(&TemplateInput {
            namespace,
            metadata: [("labels", labels)].into(),
            spec: self,
            cannot_resize,
        })?)
    }
}

/// Returns the node that a DaemonSet's pod is meant for. The DaemonSet controller names it in the required affinity.
pub fn target_node(node_affinity: &RawValue) -> Option<String> {
    let mut affinity: Value = serde_json::from_str(node_affinity.get()).ok()?;
    let required = affinity.get_mut("requiredDuringSchedulingIgnoredDuringExecution")?.take();
    let terms = NodeSelector::deserialize(required).ok()?.node_selector_terms;
    let mut fields = terms.into_iter().filter_map(|term| term.match_fields).flatten();
    fields.find(|field| field.key == "metadata.name" && field.operator == "In")?.values?.pop()
}

/// Making a template takes several times as long as the rest of a pod, and most events leave it as it was.
fn shared_template(input: &[u8]) -> Result<Arc<Template>> {
    // The hash is keyed, so nobody can make two inputs collide.
    static TEMPLATES: LazyLock<Mutex<HashMap<u64, Weak<Template>, RandomState>>> =
        LazyLock::new(Mutex::default);
    let mut templates = TEMPLATES.lock();
    let digest = templates.hasher().hash_one(input);
    if let Some(template) = templates.get(&digest).and_then(Weak::upgrade) {
        return Ok(template);
    }
    // Unused templates are swept out only when the map would have to grow.
    if templates.len() == templates.capacity() {
        templates.retain(|_, template| template.strong_count() > 0);
        let kept = templates.len();
        templates.reserve(kept);
    }
    let mut pod: Value = serde_json::from_slice(input)?;
    account_for_resizes(&mut pod);
    let placement = Placement::of(&pod, pod["namespace"].as_str().unwrap_or_default(), PodCreator::Nobody);
    let template = Arc::new(Template::new(&pod["spec"], placement));
    templates.insert(digest, Arc::downgrade(&template));
    Ok(template)
}

/// While a pod is resized in place, the scheduler counts the larger of the old and the new request. If the node
/// cannot ever give the new one, it counts the old.
fn account_for_resizes(pod: &mut Value) {
    let cannot_resize = pod["cannot_resize"] == true;
    for list in ["containers", "initContainers"] {
        for container in pod["spec"][list].as_array_mut().into_iter().flatten() {
            let granted = container["granted"].take();
            let requests = container.pointer_mut("/resources/requests").and_then(Value::as_object_mut);
            for (resource, wanted) in requests.into_iter().flatten() {
                if let Some(granted_amount) = granted.get(resource)
                    && (cannot_resize || Quantity::of(granted_amount) > Quantity::of(wanted))
                {
                    wanted.clone_from(granted_amount);
                }
            }
        }
    }
}
