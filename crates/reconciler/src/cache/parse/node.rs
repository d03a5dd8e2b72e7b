//! From a Node to its record.

use k8s_openapi::api::core::v1 as core;
use rollcall_model::{
    api::{Quantity, keys::DRAIN},
    object::{Condition, Node, NodeInfo, Platform, drain, taint::Taint},
};

use super::{metadata::meta, object::RawObject};

pub fn raw_node(object: RawObject<'_>) -> serde_json::Result<Node> {
    Ok(node(core::Node {
        spec: object.field("spec")?,
        status: object.field("status")?,
        metadata: object.metadata,
    }))
}

pub fn node(object: core::Node) -> Node {
    let (spec, status) = (object.spec.unwrap_or_default(), object.status.unwrap_or_default());
    let condition = |found: core::NodeCondition| Condition {
        name: found.type_,
        status: found.status,
        message: found.message.or(found.reason).unwrap_or_default(),
        since: found.last_transition_time.map(|time| time.0.as_second()),
    };
    let conditions: Vec<_> = status.conditions.into_iter().flatten().map(condition).collect();
    let taint = |found: core::Taint| Taint {
        key: found.key,
        value: found.value.unwrap_or_default(),
        effect: found.effect,
    };
    let allocatable = status.allocatable.into_iter().flatten();
    let address = status.addresses.into_iter().flatten().min_by_key(|address| address.type_ != "InternalIP");
    let info = status.node_info.unwrap_or_default();
    let system = [&*info.os_image, &info.kernel_version, &info.architecture];
    let system = Vec::from_iter(system.into_iter().filter(|part| !part.is_empty())).join(" · ");
    let label = |key: &str| object.metadata.labels.as_ref().and_then(|labels| labels.get(key)).cloned();
    let platform = Platform {
        architecture: label("kubernetes.io/arch").unwrap_or(info.architecture),
        os_image: info.os_image,
        kernel: info.kernel_version,
        instance_type: label("node.kubernetes.io/instance-type").unwrap_or_default(),
    };
    let drain = object.metadata.annotations.as_ref().and_then(|annotations| annotations.get(DRAIN));
    let drain = drain.and_then(|text| drain::Report::read(text));
    let cordon = spec.taints.iter().flatten().find(|taint| taint.key == "node.kubernetes.io/unschedulable");
    let cordoned_at = cordon.and_then(|taint| taint.time_added.as_ref()).map(|time| time.0.as_second());
    Node {
        drain: drain
            .filter(|report| cordoned_at.is_none_or(|time| !report.predates_cordon(time)))
            .map(Box::new),
        meta: meta(&object.metadata),
        resource_version: object.metadata.resource_version.unwrap_or_default(),
        labels: object.metadata.labels.unwrap_or_default(),
        ready: conditions.iter().any(|condition| condition.name == "Ready" && !condition.is_bad()),
        cordoned: spec.unschedulable == Some(true),
        taints: spec.taints.into_iter().flatten().map(taint).collect(),
        allocatable: allocatable
            .filter_map(|(name, amount)| Some((name, Quantity::parse(&amount.0)?)))
            .collect(),
        conditions,
        platform,
        boot_id: info.boot_id,
        outage: None,
        announced_at: None,
        machine: NodeInfo {
            address: address.map(|address| address.address).unwrap_or_default(),
            kubelet: info.kubelet_version,
            system,
            runtime: info.container_runtime_version,
        },
    }
}
