//! Which taints a pod puts up with, and for how long.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Placement, PodCreator};
use crate::{
    api::json::items,
    object::taint::{AUTOMATIC_TAINT_PREFIX, NO_EXECUTE, NO_SCHEDULE, Taint},
};

/// What the DefaultTolerationSeconds admission plugin gives, unless the cluster sets another.
const DEFAULT_SECONDS: i64 = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Toleration {
    /// An empty key or effect matches any.
    of: Taint,
    any_value: bool,
    pub seconds: Option<i64>,
    /// Kubernetes adds it to the pod, and the template does not have it.
    pub automatic: bool,
    /// With the operator `Gt` the taint's value must be above the toleration's, and with `Lt` below it.
    #[serde(default)]
    is_above: Option<bool>,
}

fn automatic(name: &str, effect: &str, seconds: Option<i64>) -> Toleration {
    let of =
        Taint { key: format!("{AUTOMATIC_TAINT_PREFIX}{name}"), value: String::new(), effect: effect.into() };
    Toleration { of, any_value: true, seconds, automatic: true, is_above: None }
}

/// The tolerations of a pod spec, with those that are added when a pod is created from it.
pub(super) fn of_pod(spec: &Value, creator: PodCreator) -> Vec<Toleration> {
    let read = |found: &Value| Toleration {
        of: Taint::of(found),
        any_value: found["operator"] == "Exists",
        seconds: found["tolerationSeconds"].as_i64(),
        automatic: false,
        is_above: (found["operator"] == "Gt" || found["operator"] == "Lt").then(|| found["operator"] == "Gt"),
    };
    let mut all: Vec<_> = items(&spec["tolerations"]).map(read).collect();
    let not_ready = ["not-ready", "unreachable"];
    match creator {
        PodCreator::Nobody => {}
        PodCreator::Other => {
            for added in not_ready.map(|name| automatic(name, NO_EXECUTE, Some(DEFAULT_SECONDS))) {
                if !all.iter().any(|written| written.matches_key_and_effect(&added.of)) {
                    all.push(added);
                }
            }
        }
        PodCreator::DaemonSet => {
            let network = (spec["hostNetwork"] == true).then_some("network-unavailable");
            let pressure = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"];
            let pressure = pressure.into_iter().chain(network).map(|name| automatic(name, NO_SCHEDULE, None));
            for added in not_ready.map(|name| automatic(name, NO_EXECUTE, None)).into_iter().chain(pressure) {
                // The controller overwrites an equal toleration of the template, which then loses its seconds.
                all.iter_mut()
                    .filter(|written| written.any_value && written.of == added.of)
                    .for_each(|written| written.seconds = None);
                all.push(added);
            }
        }
    }
    all
}

impl Toleration {
    /// The toleration as a DaemonSet's pod has it, if it is one that the controller adds.
    pub(crate) fn as_added_by_controller(&self) -> Option<Value> {
        self.automatic.then(|| json!({ "key": self.of.key, "operator": "Exists", "effect": self.of.effect }))
    }

    /// Whether it has the key of this taint, and does not just tolerate every taint.
    pub(crate) fn names(&self, taint: &Taint) -> bool {
        self.of.key == taint.key
    }

    fn matches_key_and_effect(&self, taint: &Taint) -> bool {
        (self.of.key.is_empty() || self.of.key == taint.key)
            && (self.of.effect.is_empty() || self.of.effect == taint.effect)
    }

    /// Whether it matches every taint that `other` matches.
    pub(super) fn includes(&self, other: &Self) -> bool {
        let is_one_value = !other.any_value && other.is_above.is_none();
        self == other || self.matches(&other.of) && (self.any_value || is_one_value)
    }

    fn matches(&self, taint: &Taint) -> bool {
        self.matches_key_and_effect(taint) && (self.any_value || self.matches_value(&taint.value))
    }

    fn matches_value(&self, value: &str) -> bool {
        match (self.is_above, value.parse::<i64>(), self.of.value.parse::<i64>()) {
            (None, ..) => self.of.value == value,
            (Some(true), Ok(value), Ok(bound)) => value > bound,
            (Some(false), Ok(value), Ok(bound)) => value < bound,
            _ => false,
        }
    }
}

/// `key=value:Effect`, with `*` for any key. A part that is left out matches anything.
impl fmt::Display for Toleration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", if self.of.key.is_empty() { "*" } else { "" }, self.of)
    }
}

impl Placement {
    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.toleration_for(taint).is_some()
    }

    /// The first toleration that matches, which is the one that Kubernetes goes by.
    pub(crate) fn toleration_for(&self, taint: &Taint) -> Option<&Toleration> {
        self.tolerations.iter().find(|toleration| toleration.matches(taint))
    }

    /// Whether this is a NoExecute taint that is tolerated only in its NoSchedule form.
    pub(crate) fn mistakes_effect_of(&self, taint: &Taint) -> bool {
        let no_schedule = || Taint { effect: NO_SCHEDULE.into(), ..taint.clone() };
        taint.effect == NO_EXECUTE
            && !self.tolerates(taint)
            && self.tolerations.iter().any(|written| !written.automatic && written.matches(&no_schedule()))
    }
}
