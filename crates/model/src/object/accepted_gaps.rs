//! The gaps in a DaemonSet's coverage that its operator has accepted.
//!
//! The annotation is a JSON object. Each key is a taint or [`NO_NODES`]. Each value is the reason, or `false` for a gap
//! that counts although it is accepted by default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::taint::{AUTOMATIC_TAINT_PREFIX, Taint};
use crate::{
    api::{Problem, keys::ACCEPTED_GAPS},
    document::set_annotation,
};

/// The gap of a DaemonSet that runs on no node at all. No taint can have this name.
pub const NO_NODES: &str = "no nodes";

pub const MAX_REASON_CHARACTERS: usize = 200;

/// kubeadm sets the first two, and RKE the others.
const CONTROL_PLANE_TAINTS: [&str; 4] = [
    "node-role.kubernetes.io/control-plane",
    "node-role.kubernetes.io/master",
    "node-role.kubernetes.io/controlplane",
    "node-role.kubernetes.io/etcd",
];

/// GKE and AKS put this label on their own DaemonSets, many of which wait for a kind of node that most clusters lack.
const ADD_ON_LABEL: &str = "addonmanager.kubernetes.io/mode";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AcceptedGaps {
    /// A gap without a reason counts, even if it is accepted by default.
    reasons: BTreeMap<String, Option<String>>,
    is_add_on: bool,
    is_malformed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AcceptedGap {
    /// Its key in the annotation.
    pub gap: String,
    /// A gap that is accepted by default has no reason.
    pub reason: Option<String>,
}

impl AcceptedGaps {
    pub fn of(daemon_set: &Value) -> Self {
        let metadata = &daemon_set["metadata"];
        let reasons = metadata["annotations"][ACCEPTED_GAPS].as_str().map_or(Some(BTreeMap::new()), parse);
        Self {
            is_malformed: reasons.is_none(),
            reasons: reasons.unwrap_or_default(),
            is_add_on: metadata["labels"].get(ADD_ON_LABEL).is_some(),
        }
    }

    pub(crate) fn problem(&self) -> Option<Problem> {
        self.is_malformed.then_some(Problem::BadAcceptedGaps)
    }

    /// Why it is meant that these taints keep the pod off a node, if it is. One accepted taint is enough, because the node
    /// would have no pod even without the others. A control plane node can have two taints that are accepted by default,
    /// and counts once either has been withdrawn.
    pub(crate) fn of_taints(&self, taints: &[Taint]) -> Option<AcceptedGap> {
        let is_withdrawn = |taint: &Taint| is_control_plane(&taint.key) && self.of_taint(taint).is_none();
        let keeps_defaults = !taints.iter().any(is_withdrawn);
        taints
            .iter()
            .filter_map(|taint| self.of_taint(taint))
            .find(|gap| gap.reason.is_some() || keeps_defaults)
    }

    fn of_taint(&self, taint: &Taint) -> Option<AcceptedGap> {
        let names_taint = |gap: &str| {
            let named = Taint::parse(gap);
            named.displaces(taint) && (named.value.is_empty() || named.value == taint.value)
        };
        let by_default = is_control_plane(&taint.key).then_some(taint.key.as_str());
        self.find(names_taint, by_default)
    }

    /// Why it is meant that the DaemonSet runs on no node, if it is.
    pub(crate) fn of_no_nodes(&self) -> Option<AcceptedGap> {
        self.find(|gap| gap == NO_NODES, self.is_add_on.then_some(NO_NODES))
    }

    fn find(&self, matches: impl Fn(&str) -> bool, by_default: Option<&str>) -> Option<AcceptedGap> {
        let entries = self.reasons.iter().filter(|(gap, _)| matches(gap));
        // The longest key is the one that names the taint most exactly.
        match entries.max_by_key(|(gap, _)| gap.len()) {
            Some((gap, reason)) => {
                Some(AcceptedGap { gap: gap.clone(), reason: Some(shortened(reason.as_ref()?)) })
            }
            None => by_default.map(|gap| AcceptedGap { gap: gap.into(), reason: None }),
        }
    }

    /// The name under which the gap that a taint causes is accepted. There is none for a taint by which Kubernetes
    /// marks a node in trouble.
    pub(crate) fn name_for(taint: &Taint) -> Option<String> {
        let name = if is_control_plane(&taint.key) { taint.key.clone() } else { taint.to_string() };
        (!taint.key.starts_with(AUTOMATIC_TAINT_PREFIX)).then_some(name)
    }

    pub(crate) fn accept(daemon_set: &mut Value, gap: &str, reason: &str) {
        let mut accepted = Self::of(daemon_set);
        accepted.reasons.insert(gap.into(), Some(shortened(reason)));
        accepted.write_to(daemon_set);
    }

    /// Has a gap count again.
    pub(crate) fn withdraw(daemon_set: &mut Value, gap: &str) {
        let mut accepted = Self::of(daemon_set);
        accepted.reasons.remove(gap);
        if is_control_plane(&Taint::parse(gap).key) || gap == NO_NODES && accepted.is_add_on {
            accepted.reasons.insert(gap.into(), None);
        }
        accepted.write_to(daemon_set);
    }

    fn write_to(self, daemon_set: &mut Value) {
        let is_empty = self.reasons.is_empty();
        let entries =
            self.reasons.into_iter().map(|(gap, reason)| (gap, reason.map_or(json!(false), Value::from)));
        let text = (!is_empty).then(|| Value::from_iter(entries).to_string());
        set_annotation(daemon_set, ACCEPTED_GAPS, text.as_deref());
    }
}

fn parse(text: &str) -> Option<BTreeMap<String, Option<String>>> {
    // A chart's template leaves an empty value when there is nothing to accept.
    if text.trim().is_empty() {
        return Some(BTreeMap::new());
    }
    let entry = |(gap, value): (String, Value)| match value {
        Value::String(reason) => Some((gap.trim().into(), Some(reason))),
        Value::Bool(false) => Some((gap.trim().into(), None)),
        _ => None,
    };
    serde_json::from_str::<BTreeMap<String, Value>>(text).ok()?.into_iter().map(entry).collect()
}

fn shortened(reason: &str) -> String {
    reason.trim().chars().take(MAX_REASON_CHARACTERS).collect()
}

fn is_control_plane(taint_key: &str) -> bool {
    CONTROL_PLANE_TAINTS.contains(&taint_key)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn annotated(text: &str) -> Value {
        json!({ "metadata": { "annotations": { ACCEPTED_GAPS: text } } })
    }

    #[test]
    fn a_key_names_a_taint_with_or_without_its_value_and_effect() {
        let taint = Taint::parse("gpu=a100:NoSchedule");
        for (key, is_accepted) in [
            ("gpu", true),
            (" gpu=a100 ", true),
            ("gpu:NoSchedule", true),
            ("gpu=a100:NoSchedule", true),
            ("gpu=t4", false),
            ("gpu:NoExecute", false),
            (NO_NODES, false),
        ] {
            let accepted = AcceptedGaps::of(&annotated(&format!("{{\r\n  \"{key}\": \"meant\"\r\n}}\n")));
            assert_eq!(
                (accepted.problem(), accepted.of_taint(&taint).is_some()),
                (None, is_accepted),
                "{key}"
            );
        }
    }

    #[test]
    fn what_cannot_be_read_is_reported_and_leaves_the_defaults() {
        let control_plane = Taint::parse("node-role.kubernetes.io/control-plane:NoSchedule");
        for text in ["gpu", "[]", r#"{"gpu": true}"#, r#"{"gpu": "a",}"#] {
            let accepted = AcceptedGaps::of(&annotated(text));
            assert_eq!(accepted.problem(), Some(Problem::BadAcceptedGaps), "{text}");
            assert!(accepted.of_taint(&control_plane).is_some());
        }
        assert_eq!(AcceptedGaps::of(&annotated("\n")).problem(), None);
    }

    #[test]
    fn a_withdrawn_gap_counts_and_the_other_reasons_stay_whole() {
        let taints = ["controlplane", "etcd"]
            .map(|role| Taint::parse(&format!("node-role.kubernetes.io/{role}:NoSchedule")));
        let long = "x".repeat(2 * MAX_REASON_CHARACTERS);
        let mut daemon_set = annotated(&json!({ "gpu": long, "gpu=a100": false }).to_string());
        let accepted = AcceptedGaps::of(&daemon_set).of_taints(&taints).unwrap();
        AcceptedGaps::withdraw(&mut daemon_set, &accepted.gap);
        let after = AcceptedGaps::of(&daemon_set);
        assert_eq!(after.of_taints(&taints), None);
        assert_eq!(after.of_taint(&Taint::parse("gpu=a100:NoSchedule")), None);
        assert_eq!(after.reasons["gpu"], Some(long));
    }

    #[test]
    fn withdrawing_the_last_gap_leaves_no_annotation() {
        let mut daemon_set = annotated(r#"{"gpu":"meant"}"#);
        AcceptedGaps::withdraw(&mut daemon_set, "gpu");
        assert!(daemon_set["metadata"]["annotations"][ACCEPTED_GAPS].is_null());
    }
}
