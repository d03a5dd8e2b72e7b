//! From entries to rows.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::{
    api::{ConfigKind, Kind, Name, WorkloadKind},
    cache::{
        Snapshot,
        timeline::{ComparedBy, StoredEntry, What},
    },
    object::Revision,
};

const NAMED_OBJECTS: usize = 3;
/// The same change to one node after another is one row, unless this much time lies between two of them.
const MAX_PAUSE_SECONDS: i64 = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub at: i64,
    /// The same time, in UTC.
    pub time: String,
    /// The API's name for the kind of the objects.
    pub kind: String,
    /// The first few of `count` objects.
    pub objects: Vec<Name>,
    pub count: usize,
    pub what: What,
    pub author: Option<Author>,
    /// The present numbers of the revisions before and after a change of the template, if both are still kept.
    pub revisions: Option<[i64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Author {
    /// The change was made through this console.
    Person(String),
    /// The name of a field manager.
    Manager(String),
}

pub(super) struct Group<'a> {
    pub latest: &'a StoredEntry,
    earlier: Vec<&'a StoredEntry>,
}

impl<'a> Group<'a> {
    pub fn of(entry: &'a StoredEntry) -> Self {
        Self { latest: entry, earlier: Vec::new() }
    }

    /// Only neighbours are folded, so that the order of a node's changes stays true. `entries` are newest first.
    pub fn of_changes(entries: impl Iterator<Item = &'a StoredEntry>) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for entry in entries {
            match groups.last_mut().filter(|group| group.is_continued_by(entry)) {
                Some(group) => group.earlier.push(entry),
                None => groups.push(Self::of(entry)),
            }
        }
        groups
    }

    pub fn of_warnings(entries: impl Iterator<Item = &'a StoredEntry>) -> Vec<Self> {
        let (mut groups, mut positions) = (Vec::new(), HashMap::default());
        for entry in entries {
            let position = *positions.entry((&entry.name.namespace, entry.group_key)).or_insert(groups.len());
            match groups.get_mut(position) {
                Some(Self { earlier, .. }) => earlier.push(entry),
                None => groups.push(Self::of(entry)),
            }
        }
        groups
    }

    fn is_continued_by(&self, entry: &StoredEntry) -> bool {
        let last = self.earlier.last().unwrap_or(&self.latest);
        (last.kind, entry.kind) == (Kind::Nodes, Kind::Nodes)
            && (last.group_key, &last.manager, &last.person)
                == (entry.group_key, &entry.manager, &entry.person)
            && last.at - entry.at <= MAX_PAUSE_SECONDS
    }

    pub fn row(&self, snapshot: &Snapshot<'_>) -> Row {
        let latest = self.latest;
        let all = || [latest].into_iter().chain(self.earlier.iter().copied());
        let mut seen = HashSet::default();
        let mut names = Vec::from_iter(all().map(|entry| &entry.name).filter(|name| seen.insert(&name.name)));
        let count = names.len();
        if count > NAMED_OBJECTS {
            names.select_nth_unstable_by_key(NAMED_OBJECTS, |name| &name.name);
            names.truncate(NAMED_OBJECTS);
        }
        names.sort_unstable_by_key(|name| &name.name);
        let mut what = latest.what.clone();
        if let What::Warning { count, .. } = &mut what {
            let count_of =
                |entry: &StoredEntry| if let What::Warning { count, .. } = entry.what { count } else { 0 };
            *count = all().map(count_of).fold(0, u32::saturating_add);
        }
        let manager = latest.manager.clone().or_else(|| snapshot.index.timeline.manager_of_revision(latest));
        let person = latest.person.as_deref().map(|name| Author::Person(name.into()));
        Row {
            at: latest.at,
            time: jiff::Timestamp::from_second(latest.at)
                .map(|time| time.strftime("%F %T").to_string())
                .unwrap_or_default(),
            kind: kind_name(latest).into(),
            objects: names.into_iter().cloned().collect(),
            count,
            what,
            author: person.or_else(|| manager.map(Author::Manager)),
            revisions: revisions(snapshot, latest),
        }
    }
}

fn workload_kind(entry: &StoredEntry) -> Option<WorkloadKind> {
    [WorkloadKind::DaemonSet, WorkloadKind::Deployment, WorkloadKind::StatefulSet]
        .into_iter()
        .find(|kind| kind.cached() == entry.kind)
}

fn kind_name(entry: &StoredEntry) -> &str {
    let config =
        || ConfigKind::ALL.into_iter().find(|kind| kind.cached() == entry.kind).map(ConfigKind::name);
    match &entry.what {
        What::Warning { kind, .. } => kind,
        _ => workload_kind(entry).map(WorkloadKind::name).or_else(config).unwrap_or("Node"),
    }
}

/// A rollback gives a revision a new number, so the numbers are looked up now.
fn revisions(snapshot: &Snapshot<'_>, entry: &StoredEntry) -> Option<[i64; 2]> {
    let templates = entry.templates?;
    let all = snapshot.revisions_of(snapshot.workload(workload_kind(entry)?, &entry.name).ok()?);
    let number = |is_it: &dyn Fn(&Revision) -> bool| {
        all.iter().find(|revision| is_it(revision)).map(|revision| revision.number)
    };
    let [before, after] = match templates {
        ComparedBy::Digests(digests) => digests.map(|digest| number(&|revision| revision.digest == digest)),
        ComparedBy::Revision(after) => {
            [after - 1, after].map(|wanted| number(&|revision| revision.number == wanted))
        }
    };
    Some([before?, after?])
}
