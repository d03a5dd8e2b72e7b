//! `rollcall explain`

use std::io::{self, Write};

use clap::Args;
use rollcall_model::{
    problem::Warning,
    view::{
        Name,
        explain::{Explanation, Group},
    },
};
use rollcall_reconciler::Caller;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Error, Target,
    output::{Format, printable},
};
use crate::i18n::{account, code, describe, t};

#[derive(Args)]
pub struct Arguments {
    /// The DaemonSet
    name: String,
    /// Its namespace [default: the context's]
    #[arg(short, long)]
    namespace: Option<String>,
    /// The output format
    #[arg(short, long, default_value = "text", value_name = "FORMAT")]
    output: Format,
    #[command(flatten)]
    target: Target,
}

pub async fn run(Arguments { name, namespace, output, target }: Arguments) -> Result<(), Error> {
    let cluster = target.connect().await?;
    let namespace =
        namespace.filter(|name| !name.is_empty()).unwrap_or_else(|| cluster.default_namespace().into());
    let name = Name { namespace, name };
    let explanation = cluster.explain(&Caller::Local, &name).await.map_err(|problem| Error::Unexplained {
        name: printable(&name.to_string()),
        cause: printable(&describe("problem", &problem)),
    })?;
    let mut out = io::BufWriter::new(io::stdout().lock());
    match output {
        Format::Text => write_text(&mut out, &explanation)?,
        Format::Json => writeln!(out, "{:#}", to_json(&name, &explanation))?,
    }
    Ok(out.flush()?)
}

fn write_text(out: &mut impl Write, explanation: &Explanation) -> io::Result<()> {
    writeln!(out, "{}", printable(&explanation.daemon_set.id.to_string()))?;
    for group in &explanation.groups {
        let why = t!("nodes-because", count = group.count, why = account(&group.account));
        writeln!(out, "\n{}\n  {}", describe("standing", &group.account.standing), printable(&why))?;
        let event =
            group.evidence.iter().map(|event| ("event", format!("{}: {}", event.reason, event.message)));
        let fixes = group.fixes.iter().map(|fix| ("fix", describe("fix", fix)));
        for (label, text) in [("nodes", names(group).join(" "))].into_iter().chain(event).chain(fixes) {
            writeln!(out, "  {label}: {}", printable(&text))?;
        }
    }
    warnings(explanation)
        .iter()
        .try_for_each(|warning| writeln!(out, "\nwarning: {}", describe("warning", warning)))
}

fn to_json(name: &Name, explanation: &Explanation) -> Value {
    let group = |group: &Group| {
        json!({
            "verdict": group.account.standing,
            "reasons": messages("reason", &group.account.reasons),
            "nodes": names(group),
            "fixes": messages("fix", &group.fixes),
            "event": group.evidence.as_ref().map(|event| json!({ "reason": event.reason, "message": event.message })),
        })
    };
    let mut nodes: Vec<_> = explanation
        .groups
        .iter()
        .flat_map(|group| names(group).into_iter().map(move |node| (node, &group.account)))
        .collect();
    nodes.sort();
    let nodes = nodes
        .iter()
        .map(|(node, own)| json!({ "node": node, "verdict": own.standing, "reason": account(own) }));
    json!({
        "namespace": name.namespace,
        "name": name.name,
        "groups": explanation.groups.iter().map(group).collect::<Value>(),
        "nodes": nodes.collect::<Value>(),
        "warnings": messages("warning", &warnings(explanation)),
    })
}

fn names(group: &Group) -> Vec<&str> {
    group.nodes.iter().map(|(name, _)| name.as_str()).collect()
}

fn warnings(Explanation { doubts, left_out, .. }: &Explanation) -> Vec<Warning> {
    let unseen = left_out.iter().map(|&kind| Warning::PartialForecast { kind });
    doubts.iter().map(|&doubt| Warning::Unsure { doubt }).chain(unseen).collect()
}

fn messages(prefix: &str, all: &[impl Serialize]) -> Value {
    all.iter().map(|one| json!({ "code": code(one), "message": describe(prefix, one) })).collect()
}
