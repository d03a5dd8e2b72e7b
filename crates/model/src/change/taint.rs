//! A change to a node's taints, in the words of `kubectl taint`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    api::{Problem, json::items, paths::NODE_TAINTS},
    document::pointer,
    object::taint::Taint,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TaintEdit {
    pub add: Vec<Taint>,
    /// Values are ignored, and an empty effect stands for all three.
    pub remove: Vec<Taint>,
    /// An added taint may replace one with the same key and effect.
    pub overwrite: bool,
}

impl TaintEdit {
    /// Takes in kubectl's words: `key=value:Effect` adds, and `key-` or `key:Effect-` removes. A word without an
    /// effect is added with `effect`.
    pub fn with_words(mut self, words: &str, effect: &str) -> Result<Self, Problem> {
        for word in words.split([' ', '\t', '\n', ',']).filter(|word| !word.is_empty()) {
            match word.strip_suffix('-') {
                Some(removed) => self.remove.push(Taint { value: String::new(), ..Taint::parse(removed) }),
                None if word.contains(':') => self.add.push(Taint::parse(word)),
                None => self.add.push(Taint { effect: effect.into(), ..Taint::parse(word) }),
            }
        }
        self.check()?;
        Ok(self)
    }

    pub fn check(&self) -> Result<(), Problem> {
        for taint in &self.remove {
            taint.check_for_removing()?;
        }
        for (position, taint) in self.add.iter().enumerate() {
            taint.check_for_adding()?;
            let added_earlier = self.add.iter().take(position);
            if added_earlier.chain(&self.remove).any(|other| other.displaces(taint)) {
                return Err(Problem::TaintRepeated { taint: taint.to_string() });
            }
        }
        Ok(())
    }

    /// The taints of a node that this edit takes away or replaces.
    pub fn displaced(&self, node: &Value) -> Vec<Taint> {
        Taint::of_node(node).filter(|taint| self.displaces(taint)).collect()
    }

    /// Refuses to replace one of the node's taints, unless `overwrite` is set.
    pub fn check_on(&self, node: &Value) -> Result<(), Problem> {
        if self.overwrite {
            return Ok(());
        }
        for taint in self.displaced(node) {
            if self.add.iter().any(|added| added.displaces(&taint)) {
                return Err(Problem::TaintExists { taint: taint.to_string() });
            }
        }
        Ok(())
    }

    /// As with kubectl, new taints come first.
    pub fn applied_to(&self, node: &Value) -> Value {
        let is_new = |added: &&Taint| Taint::of_node(node).all(|taint| taint != **added);
        let remaining =
            items(pointer::get(node, NODE_TAINTS)).filter(|taint| !self.displaces(&Taint::of(taint)));
        let taints: Vec<_> =
            self.add.iter().filter(is_new).map(Taint::to_json).chain(remaining.cloned()).collect();
        let mut node = node.clone();
        if taints.is_empty() {
            pointer::remove(&mut node, NODE_TAINTS);
        } else {
            pointer::set(&mut node, NODE_TAINTS, taints.into());
        }
        node
    }

    /// The arguments of `kubectl taint` for one node. kubectl refuses to remove a taint that is not there.
    pub(crate) fn kubectl_arguments(&self, node: &Value) -> Vec<String> {
        let is_on_node = |removed: &&Taint| Taint::of_node(node).any(|taint| removed.displaces(&taint));
        let removed = self.remove.iter().filter(is_on_node).map(|taint| format!("{taint}-"));
        self.add.iter().map(Taint::to_string).chain(removed).collect()
    }

    fn displaces(&self, taint: &Taint) -> bool {
        !self.add.contains(taint) && self.add.iter().chain(&self.remove).any(|edited| edited.displaces(taint))
    }
}
