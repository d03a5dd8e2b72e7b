//! Taints, and changes to them in the words of `kubectl taint`.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    document::{items, pointer, text},
    names::{is_label_key, is_label_value},
    problem::Problem,
};

pub const NO_SCHEDULE: &str = "NoSchedule";
pub const NO_EXECUTE: &str = "NoExecute";
pub const EFFECTS: [&str; 3] = [NO_SCHEDULE, "PreferNoSchedule", NO_EXECUTE];
/// The start of the keys that Kubernetes sets and removes by itself.
pub(crate) const AUTOMATIC: &str = "node.kubernetes.io/";
const TAINTS: &str = "/spec/taints";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TaintEdit {
    pub add: Vec<Taint>,
    /// Values are ignored, and an empty effect stands for all three.
    pub remove: Vec<Taint>,
    /// An added taint may replace one with the same key and effect.
    pub overwrite: bool,
}

impl Taint {
    pub fn of(taint: &Value) -> Self {
        Self { key: text(&taint["key"]), value: text(&taint["value"]), effect: text(&taint["effect"]) }
    }

    pub fn of_node(node: &Value) -> impl Iterator<Item = Self> {
        items(pointer::get(node, TAINTS)).map(Self::of)
    }

    /// Reads `key=value:Effect`, in which value and effect are optional. Nothing is checked.
    pub fn parse(text: &str) -> Self {
        let (pair, effect) = text.rsplit_once(':').unwrap_or((text, ""));
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        Self { key: key.into(), value: value.into(), effect: effect.into() }
    }

    pub fn toleration(&self) -> Value {
        match self.value.as_str() {
            "" => json!({ "key": self.key, "operator": "Exists", "effect": self.effect }),
            value => json!({ "key": self.key, "operator": "Equal", "value": value, "effect": self.effect }),
        }
    }

    /// Whether adding or removing this one takes `other` away.
    pub fn displaces(&self, other: &Self) -> bool {
        self.key == other.key && (self.effect.is_empty() || self.effect == other.effect)
    }

    fn check(&self, needs_effect: bool) -> Result<(), Problem> {
        let part = match self {
            _ if !is_label_key(&self.key) => "key",
            _ if !is_label_value(&self.value) => "value",
            _ if EFFECTS.contains(&self.effect.as_str()) || self.effect.is_empty() && !needs_effect => {
                return Ok(());
            }
            _ => "effect",
        };
        Err(Problem::BadTaint { taint: self.to_string(), part: part.into() })
    }

    fn to_json(&self) -> Value {
        let parts = [("key", &self.key), ("value", &self.value), ("effect", &self.effect)];
        parts
            .into_iter()
            .filter(|(_, part)| !part.is_empty())
            .map(|(name, part)| (name, part.as_str()))
            .collect()
    }
}

impl fmt::Display for Taint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |mark, part: &str| if part.is_empty() { "" } else { mark };
        let Self { key, value, effect } = self;
        write!(formatter, "{key}{}{value}{}{effect}", mark("=", value), mark(":", effect))
    }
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
        self.check().map(|()| self)
    }

    pub fn check(&self) -> Result<(), Problem> {
        self.remove.iter().try_for_each(|taint| taint.check(false))?;
        self.add.iter().enumerate().try_for_each(|(position, taint)| {
            taint.check(true)?;
            match self.add.iter().take(position).chain(&self.remove).any(|other| other.displaces(taint)) {
                true => Err(Problem::TaintRepeated { taint: taint.to_string() }),
                false => Ok(()),
            }
        })
    }

    /// The taints of a node that this edit takes away or replaces.
    pub fn displaced(&self, node: &Value) -> Vec<Taint> {
        Taint::of_node(node).filter(|taint| self.displaces(taint)).collect()
    }

    /// Refuses to replace a taint unasked.
    pub fn check_on(&self, node: &Value) -> Result<(), Problem> {
        let is_replaced =
            |taint: &Taint| !self.overwrite && self.add.iter().any(|added| added.displaces(taint));
        let replaced = self.displaced(node).into_iter().find(is_replaced);
        replaced.map_or(Ok(()), |taint| Err(Problem::TaintExists { taint: taint.to_string() }))
    }

    /// As with kubectl, new taints come first.
    pub fn applied_to(&self, node: &Value) -> Value {
        let is_new = |added: &&Taint| Taint::of_node(node).all(|taint| taint != **added);
        let kept = items(pointer::get(node, TAINTS)).filter(|taint| !self.displaces(&Taint::of(taint)));
        let taints: Vec<_> =
            self.add.iter().filter(is_new).map(Taint::to_json).chain(kept.cloned()).collect();
        let mut node = node.clone();
        if taints.is_empty() {
            pointer::remove(&mut node, TAINTS);
        } else {
            pointer::set(&mut node, TAINTS, taints.into());
        }
        node
    }

    /// The words for one node. kubectl refuses to remove a taint that is not there.
    pub(crate) fn words(&self, node: &Value) -> Vec<String> {
        let is_there = |removed: &&Taint| Taint::of_node(node).any(|taint| removed.displaces(&taint));
        let removed = self.remove.iter().filter(is_there).map(|taint| format!("{taint}-"));
        self.add.iter().map(Taint::to_string).chain(removed).collect()
    }

    fn displaces(&self, taint: &Taint) -> bool {
        !self.add.contains(taint) && self.add.iter().chain(&self.remove).any(|own| own.displaces(taint))
    }
}
