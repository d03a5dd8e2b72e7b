//! What a pod takes up on its node. The defaults that only pods get are applied to templates too.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::api::{
    Amounts, ComputeResources, PODS, Quantity,
    json::{entries, items},
};

const ANY_ADDRESS: &str = "0.0.0.0";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Requirements {
    /// A request of zero is left out, since the scheduler does not check it.
    pub(crate) requests: Amounts,
    pub(crate) host_ports: Vec<HostPort>,
    pub(crate) host_network: bool,
    /// Only quotas read this and `is_best_effort`.
    #[serde(skip)]
    pub(crate) limits: Amounts,
    #[serde(skip)]
    pub(crate) is_best_effort: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostPort {
    address: String,
    port: u64,
    protocol: String,
}

impl Requirements {
    /// The requests for CPU and memory.
    pub(crate) fn compute(&self) -> ComputeResources {
        ComputeResources::of(&self.requests)
    }

    pub fn of(spec: &Value) -> Self {
        let mut requests = Amounts::from([(PODS.into(), Quantity::ONE)]);
        let mut limits = Amounts::new();
        let maps = || {
            let holders = items(&spec["containers"]).chain(items(&spec["initContainers"])).chain([spec]);
            holders.flat_map(|holder| ["requests", "limits"].map(|kind| &holder["resources"][kind]))
        };
        for (resource, _) in maps().chain([&spec["overhead"]]).flat_map(entries) {
            requests.entry(resource.clone()).or_insert_with(|| request(spec, resource));
            limits.entry(resource.clone()).or_insert_with(|| limit(spec, resource));
        }
        let mut computing = maps().flat_map(|map| [&map["cpu"], &map["memory"]]).filter_map(Quantity::of);
        let is_best_effort = computing.all(|amount| amount == Quantity::ZERO);
        requests.retain(|_, amount| *amount > Quantity::ZERO);
        let sidecars = items(&spec["initContainers"]).filter(|init| is_sidecar(init));
        let ports =
            sidecars.chain(items(&spec["containers"])).flat_map(|container| items(&container["ports"]));
        let host_network = spec["hostNetwork"] == true;
        Self {
            requests,
            host_ports: ports.filter_map(|port| HostPort::of(port, host_network)).collect(),
            host_network,
            limits,
            is_best_effort,
        }
    }

    pub fn request(&self, resource: &str) -> Quantity {
        self.requests.get(resource).copied().unwrap_or_default()
    }
}

/// Mirrors `PodRequests` in component-helpers, with a limit standing in for a missing request.
fn request(spec: &Value, resource: &str) -> Quantity {
    let amount = |holder: &Value, kind: &str| Quantity::of(&holder["resources"][kind][resource]);
    let of_containers =
        total(spec, |container| amount(container, "requests").or_else(|| amount(container, "limits")));
    let of_pod = amount(spec, "requests").or(of_containers).or_else(|| amount(spec, "limits"));
    of_pod.unwrap_or_default() + Quantity::of(&spec["overhead"][resource]).unwrap_or_default()
}

/// Mirrors `PodLimits`. Overhead is added only to a limit that is there.
fn limit(spec: &Value, resource: &str) -> Quantity {
    let amount = |holder: &Value| Quantity::of(&holder["resources"]["limits"][resource]);
    let of_pod = amount(spec).or_else(|| total(spec, amount)).filter(|limit| *limit > Quantity::ZERO);
    of_pod
        .map_or(Quantity::ZERO, |limit| limit + Quantity::of(&spec["overhead"][resource]).unwrap_or_default())
}

/// The most that the containers have at one time.
fn total(spec: &Value, of_container: impl Fn(&Value) -> Option<Quantity>) -> Option<Quantity> {
    let (mut sidecars, mut peak) = (Quantity::ZERO, None);
    for (init, wanted) in items(&spec["initContainers"]).filter_map(|init| Some((init, of_container(init)?)))
    {
        peak = peak.max(Some(sidecars + wanted));
        if is_sidecar(init) {
            sidecars = sidecars + wanted;
        }
    }
    let steady = items(&spec["containers"]).filter_map(of_container).reduce(|sum, wanted| sum + wanted);
    peak.max(steady.map(|steady| steady + sidecars))
}

fn is_sidecar(init: &Value) -> bool {
    init["restartPolicy"] == "Always"
}

impl HostPort {
    pub fn of(port: &Value, host_network: bool) -> Option<Self> {
        let number = |field: &str| port[field].as_u64().filter(|number| *number > 0);
        let or =
            |field: &str, usual| port[field].as_str().filter(|text| !text.is_empty()).unwrap_or(usual).into();
        Some(Self {
            port: number("hostPort").or(number("containerPort").filter(|_| host_network))?,
            address: or("hostIP", ANY_ADDRESS),
            protocol: or("protocol", "TCP"),
        })
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        self.port == other.port
            && self.protocol == other.protocol
            && (self.address == other.address || self.address == ANY_ADDRESS || other.address == ANY_ADDRESS)
    }
}

impl fmt::Display for HostPort {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.port, self.protocol)
    }
}
