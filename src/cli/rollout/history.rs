//! `rollcall rollout history` lists a workload's revisions, newest first.

use std::io::{self, Write};

use rollcall_model::view::history::Row;
use rollcall_reconciler::Caller;
use serde_json::{Value, json};

use super::Subject;
use crate::{
    cli::{
        error::CommandError,
        output::{Format, printable, printable_json},
    },
    i18n::t,
};

pub async fn run(subject: &Subject, output: Format) -> Result<(), CommandError> {
    let history = subject.cluster.history(&Caller::Local, subject.kind, &subject.name).await;
    let history = history.map_err(|problem| subject.error(&problem))?;
    // A user who may not list pods would otherwise be told that there are none.
    let pods = |row: &Row| history.left_out.is_empty().then_some(row.pods);
    let mut out = io::stdout().lock();
    match output {
        Format::Text => {
            for row in &history.revisions {
                writeln!(out, "{}", printable(&line(row, pods(row))))?;
            }
        }
        Format::Json => {
            let revisions: Value = history.revisions.iter().map(|row| to_json(row, pods(row))).collect();
            writeln!(out, "{}", printable_json(&json!({ "revisions": revisions })))?;
        }
    }
    Ok(())
}

fn line(row: &Row, pods: Option<usize>) -> String {
    let parts = [
        Some(t!("cli-revision", number = row.number)),
        Some(row.images.join(", ")),
        pods.map(|count| t!("cli-pods", count = count)),
        row.is_current.then(|| t!("revision-current")),
        row.is_rejected.then(|| t!("revision-rejected")),
        row.is_aborted.then(|| t!("revision-aborted")),
        row.later_cause.clone().or(row.cause.clone()),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" | ")
}

fn to_json(row: &Row, pods: Option<usize>) -> Value {
    json!({
        "revision": row.number,
        "created": jiff::Timestamp::from_second(row.created).ok(),
        "returned": row.returned.and_then(|time| jiff::Timestamp::from_second(time).ok()),
        "images": row.images,
        "initImages": row.init_images,
        "laterCause": row.later_cause,
        "cause": row.cause,
        "pods": pods,
        "current": row.is_current,
        "failed": row.is_rejected,
        "aborted": row.is_aborted,
    })
}
