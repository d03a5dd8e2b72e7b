//! Adds a lifetime to `lru`'s cache.

use std::{hash::Hash, num::NonZeroUsize, time::Duration};

use lru::LruCache;
use tokio::time::Instant;

/// Reading an entry does not prolong its life. Inserting it again does.
pub struct ExpiringMap<K, V> {
    /// Each value has the time at which it expires.
    entries: LruCache<K, (V, Instant)>,
    lifetime: Duration,
}

impl<K: Hash + Eq, V: Clone> ExpiringMap<K, V> {
    /// When the map is full, a new entry evicts the one that was inserted first.
    pub fn bounded(lifetime: Duration, capacity: NonZeroUsize) -> Self {
        Self { entries: LruCache::sparse(capacity), lifetime }
    }

    pub fn unbounded(lifetime: Duration) -> Self {
        Self { entries: LruCache::unbounded(), lifetime }
    }

    pub fn get(&mut self, key: &K) -> Option<V> {
        let now = Instant::now();
        while self.entries.peek_lru().is_some_and(|(_, (_, expires))| *expires <= now) {
            self.entries.pop_lru();
        }
        // A backdated entry can expire before those that were inserted earlier.
        let (value, expires) = self.entries.peek(key)?;
        (now < *expires).then(|| value.clone())
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.insert_backdated(key, value, Instant::now());
    }

    /// Counts the entry's lifetime from `since`.
    pub fn insert_backdated(&mut self, key: K, value: V, since: Instant) {
        self.entries.put(key, (value, since + self.lifetime));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIFETIME: Duration = Duration::from_secs(20);

    #[test]
    fn a_full_map_evicts_the_oldest_entry_even_if_it_was_just_read() {
        let mut map = ExpiringMap::bounded(LIFETIME, NonZeroUsize::new(2).unwrap());
        map.insert("first", 1);
        map.insert("second", 2);
        assert_eq!(map.get(&"first"), Some(1));
        map.insert("third", 3);
        assert_eq!(["first", "second", "third"].map(|key| map.get(&key)), [None, Some(2), Some(3)]);
    }

    #[test]
    fn an_expired_entry_is_not_returned_wherever_it_stands() {
        let mut map = ExpiringMap::unbounded(LIFETIME);
        let long_ago = Instant::now() - LIFETIME;
        map.insert_backdated("first", 1, long_ago);
        map.insert("second", 2);
        map.insert_backdated("third", 3, long_ago);
        assert_eq!(["first", "second", "third"].map(|key| map.get(&key)), [None, Some(2), None]);
        assert!(!map.entries.contains(&"first"));
    }
}
