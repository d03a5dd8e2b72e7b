//! What a simulated pod does to its node and to the other pods there, for as long as it runs. Its image name decides.

use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Node, Pod};
use kube::{
    Api, Client, ResourceExt,
    api::{ListParams, Patch, PatchParams},
};
use serde_json::json;

/// The pods that were broken have this reason, so that only those are mended.
const REASON: &str = "BrokenByNeighbour";

#[derive(Clone, Copy)]
pub enum Harm {
    /// The other pods stop being ready, except those on the host's network.
    BreaksNeighbours,
    FillsDisk,
    KillsNode,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Begins,
    Ends,
}

impl Harm {
    pub fn of(pod: &Pod) -> Option<Self> {
        let harms = [
            ("breaks-neighbours", Self::BreaksNeighbours),
            ("fills-disk", Self::FillsDisk),
            ("kills-node", Self::KillsNode),
        ];
        let images = || {
            pod.spec.iter().flat_map(|spec| &spec.containers).filter_map(|container| container.image.as_ref())
        };
        harms.into_iter().find(|(word, _)| images().any(|image| image.contains(word))).map(|(_, harm)| harm)
    }

    pub async fn report(self, effect: Effect, client: &Client, pod: &Pod, node: &str) -> kube::Result<()> {
        let begins = effect == Effect::Begins;
        match self {
            Self::BreaksNeighbours => report_neighbours(effect, client, pod, node).await,
            Self::FillsDisk => report_condition(client, node, "DiskPressure", begins).await,
            Self::KillsNode => report_condition(client, node, "Ready", !begins).await,
        }
    }
}

pub async fn report_condition(client: &Client, node: &str, name: &str, holds: bool) -> kube::Result<()> {
    let status = if holds { "True" } else { "False" };
    let condition = json!({ "type": name, "status": status, "lastTransitionTime": Timestamp::now() });
    let patch = Patch::Strategic(json!({ "status": { "conditions": [condition] } }));
    Api::<Node>::all(client.clone()).patch_status(node, &PatchParams::default(), &patch).await.map(drop)
}

async fn report_neighbours(effect: Effect, client: &Client, harmful: &Pod, node: &str) -> kube::Result<()> {
    let is_affected = |pod: &Pod| {
        let mut conditions = pod.status.iter().flat_map(|status| status.conditions.iter().flatten());
        let Some(ready) = conditions.find(|condition| condition.type_ == "Ready") else { return false };
        let is_on_host_network = pod.spec.as_ref().is_some_and(|spec| spec.host_network == Some(true));
        match effect {
            Effect::Begins => ready.status == "True" && !is_on_host_network && pod.uid() != harmful.uid(),
            Effect::Ends => ready.reason.as_deref() == Some(REASON),
        }
    };
    let (status, reason) = if effect == Effect::Begins { ("False", Some(REASON)) } else { ("True", None) };
    let condition = json!({ "type": "Ready", "status": status, "reason": reason, "lastTransitionTime": Timestamp::now() });
    let patch = Patch::Strategic(json!({ "status": { "conditions": [condition] } }));
    let here = ListParams::default().fields(&format!("spec.nodeName={node}"));
    for pod in Api::<Pod>::all(client.clone()).list(&here).await?.into_iter().filter(is_affected) {
        let pods = Api::<Pod>::namespaced(client.clone(), &pod.namespace().unwrap_or_default());
        pods.patch_status(&pod.name_any(), &PatchParams::default(), &patch).await?;
    }
    Ok(())
}
