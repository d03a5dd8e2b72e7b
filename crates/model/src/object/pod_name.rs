//! How controllers name the pods that they create.

use crate::api::WorkloadKind;

/// A generated name is a prefix of at most 58 characters, then five of these.
pub(crate) const ALPHABET: &str = "bcdfghjklmnpqrstvwxz2456789";

const MAX_PREFIX: usize = 58;

pub(crate) const SUFFIX: usize = 5;

/// Whether the controller of this kind and name could give a pod that name.
pub(crate) fn could_name(kind: &str, owner: &str, pod: &str) -> bool {
    let is_ordinal = kind == WorkloadKind::StatefulSet.name();
    pod.strip_prefix(&prefix(owner, is_ordinal)).is_some_and(|suffix| is_suffix(suffix, is_ordinal))
}

pub(crate) fn prefix(owner: &str, is_ordinal: bool) -> String {
    owner.chars().chain(['-']).take(if is_ordinal { usize::MAX } else { MAX_PREFIX }).collect()
}

pub(crate) fn is_suffix(text: &str, is_ordinal: bool) -> bool {
    match is_ordinal {
        true => !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()),
        false => text.len() == SUFFIX && is_generated(text),
    }
}

pub(crate) fn is_generated(text: &str) -> bool {
    text.chars().all(|letter| ALPHABET.contains(letter))
}
