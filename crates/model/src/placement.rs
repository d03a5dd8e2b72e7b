//! Which nodes a DaemonSet wants a pod on. Mirrors the controller's `NodeShouldRunDaemonPod`.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    record::{Labels, Node},
    selector::{Expression, Selector},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: String,
}

/// The parts of a pod spec that choose its nodes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Placement {
    node_name: String,
    node_selector: Labels,
    /// Of the required node affinity.
    terms: Option<Vec<Term>>,
    tolerations: Vec<Toleration>,
    host_network: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Term {
    match_expressions: Vec<Expression>,
    match_fields: Vec<Expression>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Toleration {
    key: String,
    operator: String,
    value: String,
    effect: String,
}

impl Placement {
    /// `None` where one of those parts has the wrong type.
    pub fn of(pod: &Value) -> Option<Self> {
        let required = &pod["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
        let parts = ["nodeName", "nodeSelector", "tolerations", "hostNetwork"].map(|key| (key, &pod[key]));
        let parts = parts.into_iter().chain([("terms", &required["nodeSelectorTerms"])]);
        serde_json::from_value(
            parts.map(|(key, part)| (key, without_nulls(part))).filter(|(_, part)| !part.is_null()).collect(),
        )
        .ok()
    }

    /// A test for whether a node should run a pod. The scheduler may still find no room for it.
    pub fn should_run(&self) -> impl Fn(&Node) -> bool {
        let terms: Option<Vec<_>> =
            self.terms.as_ref().map(|terms| terms.iter().filter_map(Term::test).collect());
        move |node| {
            let bars = |taint: &Taint| taint.effect != "PreferNoSchedule" && !self.tolerates(taint);
            (self.node_name.is_empty() || self.node_name == node.meta.name)
                && self.node_selector.iter().all(|(key, value)| node.labels.get(key) == Some(value))
                && terms.as_ref().is_none_or(|terms| terms.iter().any(|admits| admits(node)))
                && !node.taints.iter().any(bars)
        }
    }

    /// Counts the tolerations that the controller adds to every pod.
    pub fn tolerates(&self, taint: &Taint) -> bool {
        let automatic = match (taint.key.strip_prefix("node.kubernetes.io/"), taint.effect.as_str()) {
            (Some("not-ready" | "unreachable"), "NoExecute") => true,
            (Some("disk-pressure" | "memory-pressure" | "pid-pressure" | "unschedulable"), "NoSchedule") => {
                true
            }
            (Some("network-unavailable"), "NoSchedule") => self.host_network,
            _ => false,
        };
        automatic
            || self.tolerations.iter().any(|Toleration { key, operator, value, effect }| {
                (key.is_empty() || *key == taint.key)
                    && (effect.is_empty() || *effect == taint.effect)
                    && (operator == "Exists" || *value == taint.value)
            })
    }
}

/// The API server reads null as absent.
fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .iter()
            .filter(|(_, child)| !child.is_null())
            .map(|(key, child)| (key, without_nulls(child)))
            .collect(),
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        other => other.clone(),
    }
}

impl Term {
    /// `None` for a term that is empty or malformed, and so matches no node.
    fn test(&self) -> Option<impl Fn(&Node) -> bool> {
        let labels = Selector::of_expressions(&self.match_expressions)?;
        let admits_name =
            |field: &Expression, node: &Node| match (field.operator.as_str(), field.values.as_slice()) {
                ("In", [name]) => *name == node.meta.name,
                ("NotIn", [name]) => *name != node.meta.name,
                _ => false,
            };
        (*self != Self::default()).then_some(move |node: &Node| {
            labels.matches(&node.labels) && self.match_fields.iter().all(|field| admits_name(field, node))
        })
    }
}

impl Taint {
    /// Reads kubectl's `key=value:Effect`, in which the value is optional.
    pub fn parse(text: &str) -> Option<Self> {
        let (pair, effect) = text.rsplit_once(':')?;
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        Some(Self { key: key.into(), value: value.into(), effect: effect.into() })
    }

    pub fn toleration(&self) -> Value {
        match self.value.as_str() {
            "" => json!({ "key": self.key, "operator": "Exists", "effect": self.effect }),
            value => json!({ "key": self.key, "operator": "Equal", "value": value, "effect": self.effect }),
        }
    }
}

impl fmt::Display for Taint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let equals = if self.value.is_empty() { "" } else { "=" };
        write!(formatter, "{}{equals}{}:{}", self.key, self.value, self.effect)
    }
}
