//! Where a pod may run, and why not elsewhere.
//!
//! A [`Placement`] holds what the DaemonSet controller and the scheduler read of a pod. A [`Judge`] gives its
//! [`Verdict`] on each node of a [`World`].

mod demand;
mod neighbours;
mod selection;
mod toleration;
mod verdict;
mod world;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::neighbours::PodTerm;
pub(crate) use self::{demand::HostPort, toleration::Eviction, verdict::Bench};
pub use self::{
    demand::{Demand, PODS},
    selection::Selection,
    toleration::Toleration,
    verdict::{Judge, Reason, Verdict},
    world::World,
};
use crate::{
    document::{entries, items, text},
    record::Labels,
};

pub(crate) const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    maker: Maker,
    namespace: String,
    pub labels: Labels,
    pub selection: Selection,
    /// In the pod's order, with those that it is given on creation.
    pub tolerations: Vec<Toleration>,
    pub demand: Demand,
    near: Vec<PodTerm>,
    apart: Vec<PodTerm>,
    pub(crate) priority_class: String,
    pub doubts: Vec<Doubt>,
}

/// Who makes the pod, and so what is added to its template.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Maker {
    #[default]
    DaemonSet,
    Other,
    /// The pod exists.
    Nobody,
}

/// What can overturn a verdict, and cannot be worked out from pods and nodes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    Volumes,
    Spread,
    Devices,
    RuntimeClass,
    Scheduler,
    Preemption,
    /// The reader cannot see them all.
    OtherPods,
}

impl Placement {
    /// From a pod or a pod template. What has the wrong type counts as absent.
    pub fn of(pod: &Value, namespace: &str, maker: Maker) -> Self {
        let (spec, labels) = (&pod["spec"], labels(&pod["metadata"]["labels"]));
        let terms = |rule: &str| {
            let own = (maker != Maker::Nobody).then_some(&labels);
            items(&spec["affinity"][rule][REQUIRED]).map(|term| PodTerm::of(term, namespace, own)).collect()
        };
        Self {
            maker,
            namespace: namespace.into(),
            selection: Selection::of(spec),
            tolerations: toleration::all(spec, maker),
            demand: Demand::of(spec),
            near: terms("podAffinity"),
            apart: terms("podAntiAffinity"),
            priority_class: text(&spec["priorityClassName"]),
            doubts: doubts(spec),
            labels,
        }
    }

    /// A StatefulSet gives its pods volumes that the template does not name.
    pub(crate) fn note_claims(&mut self, claim_templates: &Value) {
        if items(claim_templates).next().is_some() && !self.doubts.contains(&Doubt::Volumes) {
            self.doubts.insert(0, Doubt::Volumes);
        }
    }
}

fn labels(map: &Value) -> Labels {
    entries(map).map(|(key, value)| (key.clone(), text(value))).collect()
}

fn doubts(spec: &Value) -> Vec<Doubt> {
    let any = |list: &str, test: fn(&Value) -> bool| items(&spec[list]).any(test);
    let names =
        |field: &str, usual: &str| spec[field].as_str().is_some_and(|name| !["", usual].contains(&name));
    let is_claimed =
        |volume: &Value| volume["persistentVolumeClaim"].is_object() || volume["ephemeral"].is_object();
    let all = [
        (Doubt::Volumes, any("volumes", is_claimed)),
        (
            Doubt::Spread,
            any("topologySpreadConstraints", |rule| rule["whenUnsatisfiable"] == "DoNotSchedule"),
        ),
        (Doubt::Devices, any("resourceClaims", |_| true)),
        (Doubt::RuntimeClass, names("runtimeClassName", "")),
        (Doubt::Scheduler, names("schedulerName", "default-scheduler") || any("schedulingGates", |_| true)),
        (Doubt::Preemption, names("priorityClassName", "") && spec["preemptionPolicy"] != "Never"),
    ];
    all.into_iter().filter_map(|(doubt, applies)| applies.then_some(doubt)).collect()
}
