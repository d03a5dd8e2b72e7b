//! The form that edits a workload's document.
//!
//! [`Field`]s describe it as data. The page draws them, and the checks here walk the same ones, so the two
//! cannot disagree about what has a control. An edit changes the place of its own field and nothing else.
//!
//! It may not know drafts or how a page draws a control.

mod basics;
mod bound_field;
mod check;
mod containers;
mod coverage;
mod defaults;
mod edit;
mod field;
mod format;
mod rows;
mod scheduling;

use std::sync::LazyLock;

use serde_json::Value;

pub use self::{
    bound_field::BoundField,
    check::{FieldMessage, InputError, Note},
    coverage::UnshownField,
    edit::Action,
    field::{Control, Field, Input, Layout, Offers},
    format::{Format, shown},
    rows::Row,
};
pub(crate) use self::{
    coverage::shape_errors,
    edit::{name_labels, rename},
};
use crate::api::{ObjectId, WorkloadKind};

static DAEMON_SET: LazyLock<[Field; 3]> = LazyLock::new(|| steps(WorkloadKind::DaemonSet));

static DEPLOYMENT: LazyLock<[Field; 3]> = LazyLock::new(|| steps(WorkloadKind::Deployment));

static STATEFUL_SET: LazyLock<[Field; 3]> = LazyLock::new(|| steps(WorkloadKind::StatefulSet));

static METADATA: LazyLock<[Field; 1]> = LazyLock::new(|| [basics::metadata()]);

fn steps(kind: WorkloadKind) -> [Field; 3] {
    [basics::step(kind), containers::step(), scheduling::step(kind)]
}

/// What applying the form's document will do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Create,
    /// The object exists, so some of its fields are locked.
    Update,
}

#[derive(Clone, Debug)]
pub struct Form {
    pub document: Value,
    /// The document as the form got it.
    original: Value,
    /// Whether the form's purpose is [`Purpose::Update`].
    pub is_update: bool,
    pages: &'static [Field],
    unwritten: rows::UnwrittenRows,
}

impl Form {
    pub fn new(document: Value, purpose: Purpose) -> Self {
        let pages = match WorkloadKind::of(&ObjectId::of(&document)) {
            Some(WorkloadKind::Deployment) => &*DEPLOYMENT,
            Some(WorkloadKind::StatefulSet) => &*STATEFUL_SET,
            _ => &*DAEMON_SET,
        };
        Self::with_pages(document, purpose, pages)
    }

    /// A form for a document that holds `labels` and `annotations`.
    pub fn of_metadata(document: Value) -> Self {
        Self::with_pages(document, Purpose::Update, &*METADATA)
    }

    fn with_pages(document: Value, purpose: Purpose, pages: &'static [Field]) -> Self {
        let is_update = purpose == Purpose::Update;
        Self { original: document.clone(), document, is_update, pages, unwritten: Default::default() }
    }

    pub fn pages(&self) -> Vec<BoundField> {
        self.pages
            .iter()
            .enumerate()
            .map(|(page, field)| BoundField { field, scope: String::new(), page })
            .collect()
    }

    /// Every control that is shown, each before those inside it.
    pub fn bound_fields(&self) -> Vec<BoundField> {
        self.bound_fields_in(&self.document)
    }

    fn bound_fields_in(&self, document: &Value) -> Vec<BoundField> {
        let mut fields = Vec::new();
        let mut to_visit = self.pages();
        to_visit.reverse();
        while let Some(bound) = to_visit.pop() {
            to_visit.extend(bound.children(document).into_iter().rev());
            fields.push(bound);
        }
        fields
    }
}
