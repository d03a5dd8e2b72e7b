//! A node's taints.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    api::{
        Problem,
        json::{items, text},
        names::{is_label_key, is_label_value},
        paths::NODE_TAINTS,
    },
    document::pointer,
};

pub const NO_SCHEDULE: &str = "NoSchedule";

pub const NO_EXECUTE: &str = "NoExecute";

pub const EFFECTS: [&str; 3] = [NO_SCHEDULE, "PreferNoSchedule", NO_EXECUTE];

/// The start of the keys that Kubernetes sets and removes by itself.
pub(crate) const AUTOMATIC_TAINT_PREFIX: &str = "node.kubernetes.io/";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: String,
}

impl Taint {
    pub fn of(taint: &Value) -> Self {
        Self { key: text(&taint["key"]), value: text(&taint["value"]), effect: text(&taint["effect"]) }
    }

    pub fn of_node(node: &Value) -> impl Iterator<Item = Self> {
        items(pointer::get(node, NODE_TAINTS)).map(Self::of)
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

    pub(crate) fn check_for_adding(&self) -> Result<(), Problem> {
        self.check_for_removing()?;
        if self.effect.is_empty() { Err(self.invalid("effect")) } else { Ok(()) }
    }

    /// Without an effect, it stands for every taint that has its key.
    pub(crate) fn check_for_removing(&self) -> Result<(), Problem> {
        if !is_label_key(&self.key) {
            Err(self.invalid("key"))
        } else if !is_label_value(&self.value) {
            Err(self.invalid("value"))
        } else if !self.effect.is_empty() && !EFFECTS.contains(&self.effect.as_str()) {
            Err(self.invalid("effect"))
        } else {
            Ok(())
        }
    }

    fn invalid(&self, part: &str) -> Problem {
        Problem::BadTaint { taint: self.to_string(), part: part.into() }
    }

    pub(crate) fn to_json(&self) -> Value {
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
