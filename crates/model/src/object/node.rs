//! What is cached of a Node.

use serde::{Deserialize, Serialize};

use super::{
    Meta, drain,
    taint::{AUTOMATIC_TAINT_PREFIX, Taint},
};
use crate::api::{Amounts, Labels, PODS, Quantity};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub meta: Meta,
    pub labels: Labels,
    pub ready: bool,
    pub cordoned: bool,
    pub taints: Vec<Taint>,
    pub allocatable: Amounts,
    pub conditions: Vec<Condition>,
    pub machine: NodeInfo,
    pub resource_version: String,
    pub drain: Option<Box<drain::Report>>,
    pub platform: Platform,
    pub boot_id: String,
    /// The last time that the node stopped being ready or rebooted, as far as this console has seen.
    pub outage: Option<NodeOutage>,
    /// When this console saw the node get its cordon, or another sign that it may stop.
    pub announced_at: Option<i64>,
}

/// What can make one node take a release differently from the next. Any of it may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Platform {
    pub architecture: String,
    pub os_image: String,
    pub kernel: String,
    pub instance_type: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeOutage {
    pub at: i64,
    /// The node was cordoned or being retired at the time.
    pub was_announced: bool,
}

/// Karpenter, Cluster Autoscaler, a cloud's controller, or an administrator puts these on a node that is about to go.
const RETIREMENT_TAINTS: [&str; 6] = [
    "karpenter.sh/disrupted",
    "karpenter.sh/disruption",
    "ToBeDeletedByClusterAutoscaler",
    "cloud.google.com/impending-node-termination",
    "node.cloudprovider.kubernetes.io/shutdown",
    "node.kubernetes.io/out-of-service",
];

/// Cilium, Istio and the CSI drivers ask for a taint with such an ending on new nodes, and remove it once they run there.
const STARTUP_TAINT_ENDINGS: [&str; 2] = ["not-ready", "unready"];

impl Node {
    /// A kubelet without a network plugin is not ready, and says why in that condition's message.
    pub(crate) fn lacks_network(&self) -> bool {
        self.problems().any(|condition| {
            condition.name == "NetworkUnavailable" || condition.message.contains("NetworkReady=false")
        })
    }

    pub(crate) fn startup_taints(&self) -> impl Iterator<Item = &Taint> {
        let is_of_agent = |taint: &&Taint| !taint.key.starts_with(AUTOMATIC_TAINT_PREFIX);
        self.taints
            .iter()
            .filter(is_of_agent)
            .filter(|taint| STARTUP_TAINT_ENDINGS.iter().any(|end| taint.key.ends_with(end)))
    }

    /// Adds what only a comparison with the record that this one replaces can tell.
    pub fn note_changes(&mut self, earlier: Option<&Self>, now: i64) {
        let earlier = earlier.filter(|earlier| earlier.meta.uid == self.meta.uid);
        self.note_drain_report(earlier, now);
        self.note_outage(earlier, now);
        if let Some(earlier) = earlier {
            self.date_conditions(earlier, now);
            let announced_at = if earlier.is_expected_to_stop() { earlier.announced_at } else { Some(now) };
            self.announced_at = announced_at.filter(|_| self.is_expected_to_stop());
        }
    }

    pub(crate) fn is_retiring(&self) -> bool {
        self.meta.deleting || self.taints.iter().any(|taint| RETIREMENT_TAINTS.contains(&taint.key.as_str()))
    }

    /// Whether somebody has given notice that the node may stop.
    pub(crate) fn is_expected_to_stop(&self) -> bool {
        self.cordoned || self.is_retiring()
    }

    /// Whether a pod may be kept from starting here. A node that is not ready, or has no network, may be waiting for it.
    pub(crate) fn can_do_without_pod(&self) -> bool {
        let lacks_network =
            |condition: &Condition| condition.name == "NetworkUnavailable" && condition.is_bad();
        self.ready && !self.conditions.iter().any(lacks_network)
    }

    /// The conditions that are known to show a problem.
    pub(crate) fn problems(&self) -> impl Iterator<Item = &Condition> {
        self.conditions.iter().filter(|condition| condition.shows_problem() == Some(true))
    }

    /// When its `Ready` condition last changed.
    pub(crate) fn ready_since(&self) -> Option<i64> {
        self.conditions.iter().find(|condition| condition.name == "Ready")?.since
    }

    fn note_outage(&mut self, earlier: Option<&Self>, now: i64) {
        let was_announced = self.is_expected_to_stop() || earlier.is_some_and(Self::is_expected_to_stop);
        self.outage = match earlier {
            None => {
                (!self.ready).then(|| NodeOutage { at: self.ready_since().unwrap_or(now), was_announced })
            }
            // A quick reboot shows only in the boot ID.
            Some(earlier) if earlier.ready && (!self.ready || self.has_rebooted_since(earlier)) => {
                Some(NodeOutage { at: now, was_announced })
            }
            Some(earlier) => earlier.outage,
        };
    }

    /// A condition need not say when it changed.
    fn date_conditions(&mut self, earlier: &Self, now: i64) {
        for condition in self.conditions.iter_mut().filter(|condition| condition.since.is_none()) {
            let is_same =
                |before: &&Condition| before.name == condition.name && before.status == condition.status;
            condition.since = earlier.conditions.iter().find(is_same).map_or(Some(now), |same| same.since);
        }
    }

    /// The versions of the kubelet, the OS and the kernel.
    pub(crate) fn versions(&self) -> [&String; 3] {
        [&self.machine.kubelet, &self.platform.os_image, &self.platform.kernel]
    }

    pub(crate) fn has_rebooted_since(&self, earlier: &Self) -> bool {
        !earlier.boot_id.is_empty() && self.boot_id != earlier.boot_id
    }

    /// Notes since when the drain's report has been unchanged.
    fn note_drain_report(&mut self, earlier: Option<&Self>, now: i64) {
        if let Some(report) = &mut self.drain {
            let earlier = earlier.and_then(|earlier| earlier.drain.as_deref());
            let same = earlier
                .filter(|earlier| drain::Report { seen: report.seen, ..(*earlier).clone() } == **report);
            report.seen = same.map_or(now, |same| same.seen);
        }
    }

    /// The names of the resources that the node offers besides CPU and memory.
    pub(crate) fn offers(&self) -> impl Iterator<Item = &String> {
        let is_extended = |name: &&String| {
            !matches!(name.as_str(), "cpu" | "memory" | PODS) && !name.starts_with("attachable-volumes-")
        };
        self.allocatable
            .iter()
            .filter(|(_, amount)| **amount > Quantity::ZERO)
            .map(|(name, _)| name)
            .filter(is_extended)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub name: String,
    pub status: String,
    pub message: String,
    pub since: Option<i64>,
}

/// What a kubelet reports about itself. Any of it may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeInfo {
    pub address: String,
    pub kubelet: String,
    pub system: String,
    pub runtime: String,
}

/// The sandbox puts this label on its nodes.
const SIMULATED_LABEL: &str = "rollcall.internal/simulated";

impl Node {
    pub fn is_simulated(&self) -> bool {
        self.labels.contains_key(SIMULATED_LABEL)
    }
}

/// The conditions of the kubelet and of node-problem-detector have one of these in their names.
const PROBLEM_WORDS: [&str; 9] = [
    "Pressure",
    "Unavailable",
    "Deadlock",
    "Readonly",
    "ReadOnly",
    "Corrupt",
    "Frequent",
    "Problem",
    "Unhealthy",
];

impl Condition {
    /// Whether a guard must take the condition for a problem. Unlike [`Self::shows_problem`], it suspects any name that it
    /// does not know. One that names a good state, such as `Ready` and EKS's `StorageReady`, should be true.
    pub fn is_bad(&self) -> bool {
        let is_informational = self.name == "SysctlChanged" || self.name.starts_with("Deprecated");
        !is_informational
            && (self.names_good_state() || self.name == "EtcdIsVoter") != (self.status == "True")
    }

    /// Whether the condition shows a problem. It is `None` if its name or its status does not tell, as with GKE's
    /// `SysctlChanged`, or while a kubelet does not report.
    pub fn shows_problem(&self) -> Option<bool> {
        let is_true = self.status == "True";
        match self.status.as_str() {
            _ if self.name == "Ready" => Some(!is_true),
            "Unknown" => None,
            _ if self.names_good_state() => Some(!is_true),
            _ => PROBLEM_WORDS.iter().any(|word| self.name.contains(word)).then_some(is_true),
        }
    }

    fn names_good_state(&self) -> bool {
        ["Ready", "Healthy", "Available"].iter().any(|word| self.name.ends_with(word))
            && !self.name.contains("Not")
    }
}
