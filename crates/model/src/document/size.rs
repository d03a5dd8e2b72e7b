//! How large a document is once it is parsed. A small map takes a hundred times the memory of its text, so the
//! length of a text says little.

use std::ops::AddAssign;

use serde_json::Value;

use crate::api::{
    Problem,
    json::{entries, items},
};

/// A text may hold this many values for each mebibyte that it has begun, up to the last limit.
const VALUES_PER_MEBIBYTE: usize = 200_000;
const MAX_VALUES: usize = 500_000;
const COLLECTIONS_PER_MEBIBYTE: usize = 30_000;
const MAX_COLLECTIONS: usize = 100_000;

const PATH_BYTES_PER_BYTE: u64 = 32;

const BYTES_PER_VALUE: usize = 100;
const BYTES_PER_COLLECTION: usize = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    /// Keys and collections count as values too.
    pub(super) values: usize,
    /// These are the maps and lists.
    pub(super) collections: usize,
}

impl Size {
    pub(super) const SCALAR: Self = Self { values: 1, collections: 0 };
    pub(super) const COLLECTION: Self = Self { values: 1, collections: 1 };

    /// Counts without parsing, so the text need not be valid.
    pub fn of_json(text: &[u8]) -> Self {
        let mut size = Self::default();
        let (mut is_in_string, mut is_escaped) = (false, false);
        for byte in text {
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = is_in_string,
                b'"' => is_in_string = !is_in_string,
                _ if is_in_string => {}
                b'{' | b'[' => size += Self::COLLECTION,
                b',' | b':' => size += Self::SCALAR,
                _ => {}
            }
        }
        size
    }

    /// Fails if this is more than a text of that length may hold.
    pub fn check(self, text_bytes: usize) -> Result<(), Problem> {
        let mebibytes = text_bytes.div_ceil(1 << 20).max(1);
        let limit = MAX_VALUES.min(mebibytes * VALUES_PER_MEBIBYTE);
        if self.values > limit {
            return Err(Problem::TooManyValues { limit });
        }
        let limit = MAX_COLLECTIONS.min(mebibytes * COLLECTIONS_PER_MEBIBYTE);
        if self.collections > limit { Err(Problem::TooManyCollections { limit }) } else { Ok(()) }
    }

    /// Estimates the memory of the parsed values, without that of their text.
    pub fn bytes_in_memory(self) -> usize {
        self.values * BYTES_PER_VALUE + self.collections * BYTES_PER_COLLECTION
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        self.values += other.values;
        self.collections += other.collections;
    }
}

/// Estimates the memory of one copy of a value. The lines of a text count too, since a diff splits it into them.
pub fn bytes_in_memory(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + BYTES_PER_VALUE * (1 + text.matches('\n').count() / 2),
        Value::Array(_) | Value::Object(_) => {
            let keys: usize = entries(value).map(|(key, _)| key.len() + BYTES_PER_VALUE / 2).sum();
            let children = items(value).chain(entries(value).map(|(_, child)| child));
            BYTES_PER_COLLECTION + keys + children.map(bytes_in_memory).sum::<usize>()
        }
        _ => BYTES_PER_VALUE,
    }
}

/// Fails if the paths to all the values are too long together. Much of the work on a manifest is done path by path,
/// and a long key with many values below it would make that quadratic.
pub(super) fn check_paths<'a>(
    documents: impl Iterator<Item = &'a Value>,
    text_bytes: usize,
) -> Result<(), Problem> {
    let total: u64 = documents.map(|document| path_bytes(document, 0)).sum();
    if total > PATH_BYTES_PER_BYTE * text_bytes.max(1 << 20) as u64 {
        Err(Problem::PathsTooLong)
    } else {
        Ok(())
    }
}

/// `own` is the length of the path to `value`.
fn path_bytes(value: &Value, own: u64) -> u64 {
    let in_lists = items(value).map(|item| path_bytes(item, own + 2));
    let in_maps = entries(value).map(|(key, child)| path_bytes(child, own + 1 + key.len() as u64));
    own + in_lists.chain(in_maps).sum::<u64>()
}
