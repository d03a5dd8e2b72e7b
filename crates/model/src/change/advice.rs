//! Warnings about objects that the API server would accept.

use serde_json::Value;

use crate::{
    api::{Finding, MAX_FINDINGS, Warning, is_in_millibytes},
    document::{manifest::Document, pointer},
    object::ownership::{Applier, Tool, restored_fields},
};

const NAMED_FIELDS: usize = 8;

/// The tool that will undo a change made by hand, if the object shows signs of one.
pub fn manager(object: &Value) -> Option<Warning> {
    Tool::of(object).map(|Tool { kind, name }| Warning::Managed { tool: kind.into(), name })
}

/// Warns of the fields that an undo brings back, if the workload's next upgrade will not remove them.
pub fn leftovers_of_undo(before: &Value, after: &Value) -> Option<Warning> {
    let mut fields = restored_fields(before, after);
    if fields.len() > NAMED_FIELDS {
        fields.splice(NAMED_FIELDS.., ["…".into()]);
    }
    (Applier::of(before) == Applier::ClientSideHelm && !fields.is_empty())
        .then(|| Warning::HelmKeepsFields { fields: fields.join(", ") })
}

/// No container can start in this many bytes, and it is a likely number of mebibytes.
const MAX_MISTAKEN_BYTES: u64 = 65_536;

/// Warns of amounts such as `memory: 512m` or `memory: 512`, where `512Mi` was meant.
pub fn unit_mistakes(document: &Document) -> Vec<Finding<Warning>> {
    let mut findings = Vec::new();
    for (path, value) in pointer::leaves(&document.value, &|_| true) {
        if findings.len() < MAX_FINDINGS
            && let Some(warning) = millibytes(&path, value)
        {
            findings.push(document.finding(&pointer::field_name(&document.value, &path), warning));
        }
    }
    findings
}

pub(crate) fn millibytes(pointer: &str, value: &Value) -> Option<Warning> {
    let counts_bytes = matches!(
        pointer.rsplit('/').take(2).collect::<Vec<_>>()[..],
        ["memory" | "ephemeral-storage" | "storage", "requests" | "limits"] | ["sizeLimit", "emptyDir"]
    );
    if !counts_bytes {
        return None;
    }
    if !is_in_millibytes(value) {
        let plain = value.as_u64().or_else(|| value.as_str()?.parse().ok())?;
        return (1..=MAX_MISTAKEN_BYTES)
            .contains(&plain)
            .then(|| Warning::FewBytes { text: plain.to_string() });
    }
    let text = value.as_str()?;
    Some(Warning::Millibytes { text: text.into(), meant: text.replace('m', "Mi") })
}
