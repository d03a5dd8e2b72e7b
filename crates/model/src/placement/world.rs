//! The nodes and what runs on them: as cached, or as they will be after a change.

use std::ptr;

use foldhash::HashMap;

use super::Placement;
use crate::{
    index::Index,
    quantity::Quantity,
    record::{Labels, Node, Pod},
};

#[derive(Clone)]
pub struct World<'a> {
    index: &'a Index,
    /// `None` for a node that is deleted.
    changed: HashMap<&'a str, Option<&'a Node>>,
    /// By node.
    moves: HashMap<&'a str, Moves<'a>>,
}

#[derive(Clone, Default)]
struct Moves<'a> {
    gone: Vec<&'a Pod>,
    added: Vec<&'a Placement>,
}

impl<'a> World<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self { index, changed: HashMap::default(), moves: HashMap::default() }
    }

    pub(crate) fn set_node(&mut self, name: &'a str, node: Option<&'a Node>) {
        self.changed.insert(name, node);
    }

    pub(crate) fn remove(&mut self, pod: &'a Pod) {
        if pod.takes_room() {
            let gone = &mut self.moves.entry(&pod.node).or_default().gone;
            gone.extend((!is_among(pod, gone)).then_some(pod));
        }
    }

    pub(super) fn add(&mut self, placement: &'a Placement, node: &'a Node) {
        self.moves.entry(&node.meta.name).or_default().added.push(placement);
    }

    pub(crate) fn node(&self, name: &str) -> Option<&'a Node> {
        self.changed.get(name).copied().unwrap_or_else(|| self.index.nodes.get("", name))
    }

    /// In name order.
    pub fn nodes(&self) -> Vec<&'a Node> {
        let same = self.index.nodes.iter().filter(|node| !self.changed.contains_key(node.meta.name.as_str()));
        let mut nodes: Vec<_> = same.chain(self.changed.values().copied().flatten()).collect();
        if !self.changed.is_empty() {
            nodes.sort_by_key(|node| &node.meta.name);
        }
        nodes
    }

    pub(super) fn namespace_labels(&self, name: &str) -> Option<&'a Labels> {
        self.index.namespaces.get("", name).map(|namespace| &namespace.labels)
    }

    /// The pods that take room on a node.
    pub(super) fn tenants(&self, node: &Node) -> impl Iterator<Item = &'a Placement> + use<'a, '_> {
        let (gone, added) = self.moves_on(node);
        let staying = self.index.load(&node.meta.name).tenants().filter(|(pod, _)| !is_among(pod, gone));
        staying.map(|(_, placement)| placement).chain(added.iter().copied())
    }

    /// The tenants that pass `test`, each with its node. Pods share their placements, so each of those is tested once.
    pub(super) fn tenants_like(
        &self,
        only_shunning: bool,
        test: impl Fn(&Placement) -> bool,
    ) -> Vec<(&'a Placement, &'a Node)> {
        let mut found = Vec::new();
        for mut alike in self.index.tenants_by_template(only_shunning) {
            let Some(first) = alike.next().filter(|pod| test(pod.placement())) else { continue };
            let placed = alike.chain([first]).filter_map(|pod| Some((pod, self.node(&pod.node)?)));
            let staying = placed.filter(|(pod, node)| !is_among(pod, self.moves_on(node).0));
            found.extend(staying.map(|(pod, node)| (pod.placement(), node)));
        }
        for (node, moves) in &self.moves {
            let added = moves.added.iter().filter(|placement| test(placement));
            found.extend(added.filter_map(|placement| Some((*placement, self.node(node)?))));
        }
        found
    }

    /// What is left of each resource that is asked about. It is negative on a node that is overcommitted.
    pub(crate) fn room(&self, node: &Node) -> impl Fn(&str) -> Quantity {
        let ((gone, added), load) = (self.moves_on(node), self.index.load(&node.meta.name));
        move |resource| {
            let room = node.allocatable.get(resource).copied().unwrap_or_default() - load.requested(resource);
            let room = gone.iter().fold(room, |room, pod| room + pod.placement().demand.request(resource));
            added.iter().fold(room, |room, placement| room - placement.demand.request(resource))
        }
    }

    fn moves_on(&self, node: &Node) -> (&[&'a Pod], &[&'a Placement]) {
        self.moves.get(node.meta.name.as_str()).map_or((&[], &[]), |moves| (&moves.gone, &moves.added))
    }
}

fn is_among(pod: &Pod, pods: &[&Pod]) -> bool {
    pods.iter().any(|other| ptr::eq(*other, pod))
}
