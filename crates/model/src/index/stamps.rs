//! Tells whether the part of a table that reloading depends on has changed.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    sync::Arc,
};

use super::Tally;

pub trait Stamp {
    fn stamp(&self) -> impl Hash;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Stamps(u64);

impl<R: Stamp> Tally<R> for Stamps {
    fn add(&mut self, record: &Arc<R>) {
        self.0 ^= BuildHasherDefault::<DefaultHasher>::default().hash_one(record.stamp());
    }

    /// Exclusive or undoes itself.
    fn remove(&mut self, record: &Arc<R>) {
        self.add(record);
    }
}
