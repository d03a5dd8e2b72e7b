//! The part of the timeline that one user may see.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::{Snapshot, timeline::StoredEntry};

impl<'a> Snapshot<'a> {
    /// The changes at these times to objects that the user may list, newest first.
    pub(crate) fn changes(
        &self,
        times: RangeInclusive<i64>,
    ) -> impl Iterator<Item = &'a StoredEntry> + use<'a> {
        self.index.timeline.changes(times).filter(self.may_see())
    }

    pub(crate) fn warnings(
        &self,
        times: RangeInclusive<i64>,
    ) -> impl Iterator<Item = &'a StoredEntry> + use<'a> {
        self.index.timeline.warnings(times).filter(self.may_see())
    }

    fn may_see(&self) -> impl FnMut(&&'a StoredEntry) -> bool + use<'a> {
        let (access, mut namespaces_by_kind) = (self.access, BTreeMap::new());
        move |entry| {
            [entry.kind, entry.source].into_iter().all(|kind| {
                let namespaces =
                    namespaces_by_kind.entry(kind).or_insert_with(|| access.visible_namespaces(kind));
                namespaces.as_ref().is_none_or(|only| only.contains(&entry.name.namespace))
            })
        }
    }
}
