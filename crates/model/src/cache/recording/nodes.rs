//! The entries for a node.

use serde_json::json;

use super::{Observation, Recorder};
use crate::{
    api::{Kind, keys::DRAIN},
    cache::{
        Index,
        timeline::{What, listed, shortened},
    },
    object::{
        Condition, Node,
        drain::State,
        taint::{AUTOMATIC_TAINT_PREFIX, Taint},
    },
};

/// A new node's conditions settle within this time, which is no news.
const SETTLING_SECONDS: i64 = 300;

impl Index {
    pub fn note_node(&mut self, node: &Node, observation: &Observation<'_>) {
        let mut recorder = Recorder::new(Kind::Nodes, &node.meta, observation);
        match self.nodes.get("", &node.meta.name).filter(|earlier| earlier.meta.uid == node.meta.uid) {
            Some(earlier) => {
                recorder.compare_labels(earlier, node);
                recorder.compare_spec(earlier, node);
                recorder.compare_status(earlier, node);
            }
            None => recorder.add_past_of(node),
        }
        self.record(recorder.entries);
    }
}

impl Recorder<'_> {
    fn add_past_of(&mut self, node: &Node) {
        self.add_at(node.meta.created, What::Joined, None);
        for condition in &node.conditions {
            if let Some(since) = condition.since.filter(|since| since - node.meta.created > SETTLING_SECONDS)
            {
                self.add_at(since, what_of(condition), None);
            }
        }
    }

    fn compare_labels(&mut self, earlier: &Node, node: &Node) {
        let set =
            Vec::from_iter(node.labels.iter().filter(|(key, value)| earlier.labels.get(*key) != Some(value)));
        if let Some((key, _)) = set.first() {
            let labels = listed(set.iter().map(|(key, value)| format!("{key}={value}")));
            self.add(What::Labelled { labels }, self.managers.of(&["metadata", "labels", key]));
        }
        let removed = listed(earlier.labels.keys().filter(|key| !node.labels.contains_key(*key)));
        if !removed.is_empty() {
            self.add(What::Unlabelled { labels: removed }, None);
        }
    }

    fn compare_spec(&mut self, earlier: &Node, node: &Node) {
        // Kubernetes' own taints repeat the cordon and the conditions.
        let only_on = |one: &Node, other: &Node| {
            let is_news = |taint: &&Taint| !other.taints.contains(taint) && !is_derived(taint);
            Some(listed(one.taints.iter().filter(is_news))).filter(|taints| !taints.is_empty())
        };
        // The taints are one field, so whoever changes the list owns what is left of it.
        if let Some(taints) = only_on(earlier, node) {
            self.add(What::Untainted { taints }, self.managers.of(&["spec", "taints"]));
        }
        if let Some(taints) = only_on(node, earlier) {
            self.add(What::Tainted { taints }, self.managers.of(&["spec", "taints"]));
        }
        let is_drained = |node: &Node| {
            node.drain.as_ref().is_some_and(|report| report.state == State::Done && report.room.is_none())
        };
        if is_drained(node) && !is_drained(earlier) {
            self.add(What::Drained, self.managers.of(&["metadata", "annotations", DRAIN]));
        }
        match (earlier.cordoned, node.cordoned) {
            (false, true) => self.add(What::Cordoned, self.managers.of(&["spec", "unschedulable"])),
            (true, false) => self.add(What::Uncordoned, None),
            _ => {}
        }
    }

    fn compare_status(&mut self, earlier: &Node, node: &Node) {
        if node.has_rebooted_since(earlier) {
            self.add(What::Rebooted, None);
        }
        let versions = ["kubelet", "OS", "kernel"].into_iter().zip(earlier.versions()).zip(node.versions());
        let upgrades = versions.filter(|((_, before), after)| !before.is_empty() && before != after);
        let versions = listed(upgrades.map(|((part, before), after)| format!("{part} {before} → {after}")));
        if !versions.is_empty() {
            self.add(What::Upgraded { versions }, None);
        }
        for condition in &node.conditions {
            let before = earlier.conditions.iter().find(|before| before.name == condition.name);
            if before
                .map_or(condition.shows_problem() == Some(true), |before| before.status != condition.status)
            {
                let key = format!("k:{}", json!({ "type": condition.name }));
                self.add(what_of(condition), self.managers.of(&["status", "conditions", &key, "status"]));
            }
        }
    }
}

fn is_derived(taint: &Taint) -> bool {
    taint.key.starts_with(AUTOMATIC_TAINT_PREFIX) && taint.key != "node.kubernetes.io/out-of-service"
}

fn what_of(condition: &Condition) -> What {
    What::Condition {
        name: shortened(&condition.name),
        status: shortened(&condition.status),
        is_bad: condition.shows_problem() == Some(true),
    }
}
