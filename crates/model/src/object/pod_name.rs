//! How controllers name the pods that they create.

use crate::api::WorkloadKind;

/// A generated name is a prefix of at most 58 characters, then five of these.
pub(crate) const ALPHABET: &str = "bcdfghjklmnpqrstvwxz2456789";

const MAX_PREFIX: usize = 58;

const SUFFIX: usize = 5;

#[derive(Clone, Copy)]
pub(crate) enum PodNaming {
    /// A StatefulSet numbers its pods.
    Ordinal,
    Generated,
}

impl PodNaming {
    pub fn of(owner_kind: &str) -> Self {
        if owner_kind == WorkloadKind::StatefulSet.name() { Self::Ordinal } else { Self::Generated }
    }

    pub fn prefix(self, owner: &str) -> String {
        let whole = format!("{owner}-");
        match self {
            Self::Ordinal => whole,
            Self::Generated => whole.chars().take(MAX_PREFIX).collect(),
        }
    }

    pub fn is_suffix(self, text: &str) -> bool {
        match self {
            Self::Ordinal => !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()),
            Self::Generated => text.len() == SUFFIX && is_generated(text),
        }
    }

    pub fn suffix_pattern(self) -> String {
        match self {
            Self::Ordinal => "[0-9]+".into(),
            Self::Generated => format!("[{ALPHABET}]{{{SUFFIX}}}"),
        }
    }
}

/// Whether the controller of this kind and name could give a pod that name.
pub(crate) fn could_name(kind: &str, owner: &str, pod: &str) -> bool {
    let naming = PodNaming::of(kind);
    pod.strip_prefix(&naming.prefix(owner)).is_some_and(|suffix| naming.is_suffix(suffix))
}

pub(crate) fn is_generated(text: &str) -> bool {
    text.chars().all(|letter| ALPHABET.contains(letter))
}
