//! The entries for a node.

use serde_json::json;

use super::{
    Happening, Recorder, Sighting,
    entry::{listed, shortened},
};
use crate::{
    api::Kind,
    cache::Index,
    object::{
        Condition, Node,
        taint::{AUTOMATIC_TAINT_PREFIX, Taint},
    },
};

/// A new node's conditions settle within this time, which is no news.
const SETTLING_SECONDS: i64 = 300;
const UNSCHEDULABLE: [&str; 2] = ["spec", "unschedulable"];

impl Index {
    pub fn note_node(&mut self, node: &Node, sighting: &Sighting<'_>) {
        let mut recorder = Recorder::new(Kind::Nodes, &node.meta, sighting);
        match self.nodes.get("", &node.meta.name).filter(|earlier| earlier.meta.uid == node.meta.uid) {
            Some(earlier) => {
                recorder.compare_labels(earlier, node);
                recorder.compare_spec(earlier, node);
                recorder.compare_status(earlier, node);
            }
            None => recorder.recall_node(node),
        }
        self.record(recorder.entries);
    }
}

impl Recorder<'_> {
    fn recall_node(&mut self, node: &Node) {
        self.add_at(node.meta.created, Happening::Joined, None);
        for condition in &node.conditions {
            if let Some(since) = condition.since.filter(|since| since - node.meta.created > SETTLING_SECONDS)
            {
                self.add_at(since, happening_of(condition), None);
            }
        }
        if node.cordoned
            && let Some((manager, at)) = self.managers.latest_write(&UNSCHEDULABLE)
        {
            self.add_at(at, Happening::Cordoned, Some(manager));
        }
    }

    fn compare_labels(&mut self, earlier: &Node, node: &Node) {
        let set =
            Vec::from_iter(node.labels.iter().filter(|(key, value)| earlier.labels.get(*key) != Some(value)));
        if let Some((key, _)) = set.first() {
            let labels = listed(set.iter().map(|(key, value)| format!("{key}={value}")));
            self.add(Happening::Labelled { labels }, self.managers.of(&["metadata", "labels", key]));
        }
        let removed = listed(earlier.labels.keys().filter(|key| !node.labels.contains_key(*key)));
        if !removed.is_empty() {
            self.add(Happening::Unlabelled { labels: removed }, None);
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
            self.add(Happening::Untainted { taints }, self.managers.of(&["spec", "taints"]));
        }
        if let Some(taints) = only_on(node, earlier) {
            self.add(Happening::Tainted { taints }, self.managers.of(&["spec", "taints"]));
        }
        match (earlier.cordoned, node.cordoned) {
            (false, true) => self.add(Happening::Cordoned, self.managers.of(&UNSCHEDULABLE)),
            (true, false) => self.add(Happening::Uncordoned, None),
            _ => {}
        }
    }

    fn compare_status(&mut self, earlier: &Node, node: &Node) {
        if node.has_rebooted_since(earlier) {
            self.add(Happening::Rebooted, None);
        }
        let versions = earlier.versions().into_iter().zip(node.versions());
        let upgrades = versions.filter(|(before, after)| !before.is_empty() && before != after);
        let versions = listed(upgrades.map(|(before, after)| format!("{before} → {after}")));
        if !versions.is_empty() {
            self.add(Happening::Upgraded { versions }, None);
        }
        for condition in &node.conditions {
            let before = earlier.conditions.iter().find(|before| before.name == condition.name);
            if before
                .map_or(condition.shows_problem() == Some(true), |before| before.status != condition.status)
            {
                let key = format!("k:{}", json!({ "type": condition.name }));
                self.add(
                    happening_of(condition),
                    self.managers.of(&["status", "conditions", &key, "status"]),
                );
            }
        }
    }
}

fn is_derived(taint: &Taint) -> bool {
    taint.key.starts_with(AUTOMATIC_TAINT_PREFIX) && taint.key != "node.kubernetes.io/out-of-service"
}

fn happening_of(condition: &Condition) -> Happening {
    Happening::Condition {
        name: shortened(&condition.name),
        status: shortened(&condition.status),
        is_bad: condition.shows_problem() == Some(true),
    }
}
