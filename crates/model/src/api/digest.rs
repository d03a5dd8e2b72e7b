//! A quick hash, for telling values apart in memory.

use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
