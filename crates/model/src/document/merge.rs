//! Field-by-field comparison of objects, and the three-way merge of an edit with somebody else's.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Map, Value};

use super::lists::{Keyed, Lists};

/// `None` stands for a field that is absent.
#[derive(Debug, PartialEq, Serialize)]
pub struct FieldChange {
    pub field: String,
    pub from: Option<Value>,
    pub to: Option<Value>,
}

/// The fields in which two objects differ. Items are named by key, so an unrelated insertion moves none.
pub fn changes(before: &Value, after: &Value) -> Vec<FieldChange> {
    let mut found = Vec::new();
    compare(Lists::of(before), &Path::default(), Some(before), Some(after), &mut found);
    found.sort_by(|left, right| left.field.cmp(&right.field));
    found
}

/// Makes the changes from `base` to `ours` on `theirs`. Where both changed a field, ours wins and the field is
/// listed, from their value to ours.
pub fn merge(base: &Value, ours: &Value, theirs: &Value) -> (Value, Vec<FieldChange>) {
    let mut conflicts = Vec::new();
    let merged =
        combine(Lists::of(base), &Path::default(), [Some(base), Some(ours), Some(theirs)], &mut conflicts);
    (merged.unwrap_or_default(), conflicts)
}

#[derive(Default)]
struct Path {
    text: String,
    last_field: String,
}

impl Path {
    fn child(&self, shape: Shape, key: &str) -> Self {
        match shape {
            Shape::List => Self { text: format!("{}[{key}]", self.text), last_field: String::new() },
            Shape::Map if self.text.is_empty() => Self { text: key.into(), last_field: key.into() },
            Shape::Map => Self { text: format!("{}.{key}", self.text), last_field: key.into() },
        }
    }

    fn change(&self, from: Option<&Value>, to: Option<&Value>) -> FieldChange {
        FieldChange { field: self.text.clone(), from: from.cloned(), to: to.cloned() }
    }
}

#[derive(Clone, Copy)]
enum Shape {
    Map,
    List,
}

/// The children of several versions of a value, if all are maps or all are keyed lists. Absent counts as empty.
fn open<'a, const N: usize>(
    lists: Lists,
    path: &Path,
    versions: [Option<&'a Value>; N],
) -> Option<(Shape, [Keyed<'a>; N])> {
    let fields = |version: Option<&'a Value>| match version {
        Some(value) => Some(value.as_object()?.iter().map(|(key, child)| (key.clone(), child)).collect()),
        None => Some(Vec::new()),
    };
    let all =
        |children: [Option<Keyed<'a>>; N]| children.into_iter().collect::<Option<Vec<_>>>()?.try_into().ok();
    match all(versions.map(fields)) {
        Some(children) => Some((Shape::Map, children)),
        None => Some((Shape::List, all(versions.map(|version| lists.keyed(&path.last_field, version)))?)),
    }
}

fn by_key<'a>(children: &'a Keyed<'_>) -> HashMap<&'a str, &'a Value> {
    children.iter().map(|(key, child)| (key.as_str(), *child)).collect()
}

/// The keys of `children`, in order, that `other` has too.
fn shared_order<'a>(children: &'a Keyed<'_>, other: &Keyed<'_>) -> Vec<&'a str> {
    let other = by_key(other);
    children.iter().map(|(key, _)| key.as_str()).filter(|key| other.contains_key(key)).collect()
}

/// The keys of `first`, with each key that only `second` has placed after its predecessor there.
fn interleave<'a>(first: &'a Keyed<'_>, second: &'a Keyed<'_>) -> Vec<&'a str> {
    let known = by_key(first);
    let mut followers: HashMap<Option<&str>, Vec<&str>> = HashMap::new();
    let mut predecessor = None;
    for (key, _) in second {
        if known.contains_key(key.as_str()) {
            predecessor = Some(key.as_str());
        } else {
            followers.entry(predecessor).or_default().push(key);
        }
    }
    let mut keys = followers.remove(&None).unwrap_or_default();
    for (key, _) in first {
        keys.push(key);
        keys.extend(followers.remove(&Some(key.as_str())).unwrap_or_default());
    }
    keys
}

fn compare(
    lists: Lists,
    path: &Path,
    before: Option<&Value>,
    after: Option<&Value>,
    found: &mut Vec<FieldChange>,
) {
    if before == after {
        return;
    }
    let Some((shape, [old, new])) = open(lists, path, [before, after]) else {
        return found.push(path.change(before, after));
    };
    let (old_order, new_order) = (shared_order(&old, &new), shared_order(&new, &old));
    if old.is_empty() && new.is_empty() {
        found.push(path.change(before, after));
    } else if matches!(shape, Shape::List) && old_order != new_order {
        found.push(path.change(Some(&old_order.into()), Some(&new_order.into())));
    }
    let (old_children, new_children) = (by_key(&old), by_key(&new));
    for key in interleave(&old, &new) {
        let (before, after) = (old_children.get(key).copied(), new_children.get(key).copied());
        compare(lists, &path.child(shape, key), before, after, found);
    }
}

fn combine(
    lists: Lists,
    path: &Path,
    versions @ [base, ours, theirs]: [Option<&Value>; 3],
    conflicts: &mut Vec<FieldChange>,
) -> Option<Value> {
    if ours == base || ours == theirs {
        return theirs.cloned();
    }
    if theirs == base {
        return ours.cloned();
    }
    // One side's removal against the other's edit cannot be merged: half an item would be left.
    let opened = ours.and(theirs).and_then(|_| open(lists, path, versions));
    let Some((shape, [base, ours, theirs])) = opened else {
        conflicts.push(path.change(theirs, ours));
        return ours.cloned();
    };
    let we_reordered = shared_order(&base, &ours) != shared_order(&ours, &base);
    let keys = if we_reordered { interleave(&ours, &theirs) } else { interleave(&theirs, &ours) };
    let children = [&base, &ours, &theirs].map(by_key);
    let merged = keys.into_iter().filter_map(|key| {
        let versions = children.each_ref().map(|version| version.get(key).copied());
        Some((key.to_owned(), combine(lists, &path.child(shape, key), versions, conflicts)?))
    });
    Some(match shape {
        Shape::Map => merged.collect::<Map<_, _>>().into(),
        Shape::List => merged.map(|(_, item)| item).collect(),
    })
}
