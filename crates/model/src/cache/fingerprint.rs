//! Tells whether the part of a table that reloading depends on has changed.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    sync::Arc,
};

use super::SecondaryIndex;
use crate::object::{Workload, config::Config};

pub trait Fingerprinted {
    /// The fields of the record whose change the fingerprint shows.
    fn stamp(&self) -> impl Hash;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Fingerprint(u64);

impl<R: Fingerprinted> SecondaryIndex<R> for Fingerprint {
    fn add(&mut self, record: &Arc<R>) {
        self.0 ^= BuildHasherDefault::<DefaultHasher>::default().hash_one(record.stamp());
    }

    /// Adding a hash twice takes it out again, since hashes are combined by exclusive or.
    fn remove(&mut self, record: &Arc<R>) {
        self.add(record);
    }
}

impl Fingerprinted for Config {
    fn stamp(&self) -> impl Hash {
        (&self.meta.uid, &self.resource_version)
    }
}

impl Fingerprinted for Workload {
    fn stamp(&self) -> impl Hash {
        (&self.meta.uid, self.generation, &self.reload.annotations)
    }
}
