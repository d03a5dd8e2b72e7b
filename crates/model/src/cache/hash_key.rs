//! Numbers that stand for names. Comparing two names reads memory that is far apart, and comparing these does not.

use std::{
    hash::{BuildHasher, Hash, RandomState},
    sync::LazyLock,
};

/// The hash has a secret key, so nobody can choose two names that give the same number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct HashKey(u64);

impl HashKey {
    pub fn of(value: impl Hash) -> Self {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(HASHER.hash_one(value))
    }
}
