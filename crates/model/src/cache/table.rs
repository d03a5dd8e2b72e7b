//! The records of one kind, by name and by parent.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    ops::Bound,
    sync::Arc,
};

use foldhash::HashMap;

use super::{HashKey, Record};
use crate::object::Meta;

/// Another way to look records up, which a table keeps in step with its rows.
pub trait SecondaryIndex<R>: Clone + Default + Send + Sync {
    fn add(&mut self, _: &Arc<R>) {}
    fn remove(&mut self, _: &Arc<R>) {}

    /// A record takes the place of one with the same name.
    fn replace(&mut self, old: &Arc<R>, new: &Arc<R>) {
        self.remove(old);
        self.add(new);
    }
}

impl<R> SecondaryIndex<R> for () {}

/// See [`key`].
type Key = Arc<str>;

#[derive(Clone, Default)]
pub struct Table<R: Record> {
    /// A table that is narrowed for a user shares the rows, but only while a view runs.
    rows: Arc<Rows<R>>,
    /// The only namespaces whose records are given out. `None` stands for all.
    visible_namespaces: Option<BTreeSet<String>>,
}

#[derive(Clone, Default)]
struct Rows<R: Record> {
    by_name: BTreeMap<Key, Arc<R>>,
    /// See [`parent_key`].
    by_parent: HashMap<HashKey, BTreeMap<Key, Arc<R>>>,
    secondary_index: R::Tally,
}

/// A key sorts by namespace and then by name, and can be compared without reading its record.
fn key(namespace: &str, name: &str) -> String {
    [namespace, "\0", name].concat()
}

/// Owner references do not cross namespaces, so a record elsewhere that claims the same parent has another key.
fn parent_key(namespace: &str, parent_uid: &str) -> HashKey {
    HashKey::of((namespace, parent_uid))
}

impl<R: Record> Rows<R> {
    fn insert(&mut self, record: R) -> bool {
        let record = Arc::new(record);
        let (key, old) = match self.by_name.entry(key(&record.meta().namespace, &record.meta().name).into()) {
            Entry::Occupied(known) if *known.get() == record => return false,
            Entry::Occupied(mut known) => (Arc::clone(known.key()), Some(known.insert(Arc::clone(&record)))),
            Entry::Vacant(free) => (Arc::clone(free.insert_entry(Arc::clone(&record)).key()), None),
        };
        if let Some(old) = old {
            self.secondary_index.replace(&old, &record);
            if old.meta().parent != record.meta().parent {
                self.remove_from_parent(&key, &old);
            }
        } else {
            self.secondary_index.add(&record);
        }
        if let Some(parent) = &record.meta().parent {
            self.by_parent
                .entry(parent_key(&record.meta().namespace, parent))
                .or_default()
                .insert(key, record);
        }
        true
    }

    fn remove(&mut self, meta: &Meta) -> bool {
        let key = key(&meta.namespace, &meta.name);
        let Some(record) = self.by_name.remove(key.as_str()) else { return false };
        self.secondary_index.remove(&record);
        self.remove_from_parent(&key, &record);
        true
    }

    fn remove_from_parent(&mut self, key: &str, record: &R) {
        if let Some(parent) = &record.meta().parent
            && let parent = parent_key(&record.meta().namespace, parent)
            && let Some(siblings) = self.by_parent.get_mut(&parent)
        {
            siblings.remove(key);
            if siblings.is_empty() {
                self.by_parent.remove(&parent);
            }
        }
    }
}

impl<R: Record> Table<R> {
    /// Returns whether anything changed. Most status updates touch no field that is cached.
    pub fn insert(&mut self, record: R) -> bool {
        Arc::make_mut(&mut self.rows).insert(record)
    }

    /// Returns whether there was a record of that name.
    pub fn remove(&mut self, meta: &Meta) -> bool {
        Arc::make_mut(&mut self.rows).remove(meta)
    }

    pub fn retain(&mut self, keep: impl Fn(&Meta) -> bool) {
        let unwanted: Vec<_> =
            self.rows.by_name.values().filter(|record| !keep(record.meta())).cloned().collect();
        for record in unwanted {
            self.remove(record.meta());
        }
    }

    pub(super) fn within(&self, visible_namespaces: Option<BTreeSet<String>>) -> Self {
        Self { rows: Arc::clone(&self.rows), visible_namespaces }
    }

    pub(super) fn visible_namespaces(&self) -> Option<&BTreeSet<String>> {
        self.visible_namespaces.as_ref()
    }

    pub fn get(&self, namespace: &str, name: &str) -> Option<&R> {
        self.visible(self.rows.by_name.get(key(namespace, name).as_str()).into_iter()).next()
    }

    /// The records come ordered by namespace and name.
    pub fn iter(&self) -> impl Iterator<Item = &R> {
        self.visible(self.rows.by_name.values())
    }

    pub(crate) fn count(&self) -> usize {
        if self.visible_namespaces.is_none() { self.rows.by_name.len() } else { self.iter().count() }
    }

    pub fn in_namespace<'a>(&'a self, namespace: &str) -> impl Iterator<Item = &'a R> + use<'a, R> {
        self.starting_with(namespace, "")
    }

    pub fn starting_with<'a>(
        &'a self,
        namespace: &str,
        start: &str,
    ) -> impl Iterator<Item = &'a R> + use<'a, R> {
        let first = key(namespace, start);
        let last = format!("{first}{}", char::MAX);
        let range = (Bound::Included(Key::from(first)), Bound::Excluded(Key::from(last)));
        self.visible(self.rows.by_name.range(range).map(|(_, record)| record))
    }

    pub(super) fn secondary_index(&self) -> &R::Tally {
        &self.rows.secondary_index
    }

    pub fn children<'a>(&'a self, parent: &'a Meta) -> impl Iterator<Item = &'a R> {
        let children = self.rows.by_parent.get(&parent_key(&parent.namespace, &parent.uid));
        children
            .filter(|_| self.is_visible(&parent.namespace))
            .into_iter()
            .flat_map(BTreeMap::values)
            .map(AsRef::as_ref)
    }

    /// How many records have this parent, whoever may see them.
    pub(crate) fn count_children(&self, namespace: &str, parent_uid: &str) -> usize {
        self.rows.by_parent.get(&parent_key(namespace, parent_uid)).map_or(0, BTreeMap::len)
    }

    pub(super) fn visible<'a, I: Iterator<Item = &'a Arc<R>>>(
        &'a self,
        records: I,
    ) -> impl Iterator<Item = &'a R> + use<'a, I, R> {
        let is_visible =
            |record: &&R| self.visible_namespaces.is_none() || self.is_visible(&record.meta().namespace);
        records.map(AsRef::as_ref).filter(is_visible)
    }

    fn is_visible(&self, namespace: &str) -> bool {
        self.visible_namespaces().is_none_or(|only| only.contains(namespace))
    }
}
