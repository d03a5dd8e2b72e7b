//! One thing that happened to one object. The sentences are in `locales/`, under `happened-<code>`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    api::{Kind, Name, digest},
    object::Meta,
};

/// With the number of entries, this bounds the timeline's memory.
const MAX_TEXT_BYTES: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub at: i64,
    /// The entry is shown to those who may list this kind in the namespace of `name`.
    pub kind: Kind,
    /// They must be able to list this kind too, which is the one that the entry was read from.
    pub source: Kind,
    pub name: Name,
    /// The node that it happened on, or nothing.
    pub node: String,
    pub what: What,
    /// This is equal for entries that say the same of different objects.
    pub group_key: u64,
    pub manager: Option<String>,
    pub write: Option<WriteId>,
    /// Who made the change through this console.
    pub person: Option<Arc<str>>,
    pub templates: Option<ComparedBy>,
}

/// What a change of a pod template is compared by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ComparedBy {
    /// The digests of the templates before and after.
    Digests([u64; 2]),
    /// Only the number of the revision that it led to is known.
    Revision(i64),
}

/// Lists are written out with commas, and any text can be empty.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum What {
    Created,
    Deleted,
    /// `images` are those that the template before did not have.
    Template {
        how: TemplateChange,
        images: String,
        cause: String,
    },
    /// A revision from before the console began to watch, which may have been a restart or a reload.
    Revision {
        images: String,
    },
    GuardStarted {
        number: i64,
    },
    GuardWaits {
        number: i64,
    },
    GuardPassed {
        number: i64,
    },
    GuardFailed {
        number: i64,
        node: String,
    },
    /// A key has `+` in front if it was added, and `−` if it was removed.
    Keys {
        keys: String,
    },
    /// The config was written while no console was watching, or has too many keys to name.
    ConfigWritten,
    Joined,
    Labelled {
        labels: String,
    },
    Unlabelled {
        labels: String,
    },
    Tainted {
        taints: String,
    },
    Untainted {
        taints: String,
    },
    Cordoned,
    Uncordoned,
    /// Only Rollcall's own drains leave a report on the node.
    Drained,
    Rebooted,
    Upgraded {
        versions: String,
    },
    Condition {
        name: String,
        status: String,
        is_bad: bool,
    },
    Warning {
        kind: String,
        reason: String,
        message: String,
        count: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TemplateChange {
    New,
    Rollback,
    Restart,
    Reload,
}

/// Tells one write of one object from all others, whether it is known from its answer or from a watch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WriteId(u64);

impl WriteId {
    pub fn of_version(uid: &str, resource_version: &str) -> Self {
        Self(digest((uid, resource_version)))
    }

    pub fn of_deletion(uid: &str) -> Self {
        Self(digest(uid))
    }
}

impl Entry {
    pub(crate) fn new(at: i64, kind: Kind, meta: &Meta, what: What) -> Self {
        Self {
            at,
            kind,
            source: kind,
            name: Name::of(meta),
            node: if kind == Kind::Nodes { meta.name.clone() } else { String::new() },
            group_key: digest(&what),
            what,
            manager: None,
            write: None,
            person: None,
            templates: None,
        }
    }
}

pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().find(|(position, _)| *position > MAX_TEXT_BYTES) {
        Some((end, _)) => [text.split_at(end).0, "…"].concat(),
        None => text.into(),
    }
}

pub(crate) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    shortened(&Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", "))
}
