//! `rollcall explain` prints why a DaemonSet has or lacks a pod on each node.

use std::io::{self, Write};

use clap::Args;
use rollcall_model::{
    api::{Name, Warning},
    view::explain::{Explanation, Group, PortHolder},
};
use rollcall_reconciler::Caller;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    error::CommandError,
    kubeconfig::KubeconfigFlags,
    output::{Format, printable, printable_json},
};
use crate::i18n::{code, describe, describe_acceptance, describe_node, t};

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
    kubeconfig: KubeconfigFlags,
}

pub async fn run(Arguments { name, namespace, output, kubeconfig }: Arguments) -> Result<(), CommandError> {
    let cluster = kubeconfig.connect().await?;
    let namespace =
        namespace.filter(|name| !name.is_empty()).unwrap_or_else(|| cluster.default_namespace().into());
    let name = Name { namespace, name };
    let explanation =
        cluster.explain(&Caller::Local, &name).await.map_err(|problem| CommandError::CannotExplain {
            name: printable(&name.to_string()),
            cause: printable(&describe("problem", &problem)),
        })?;
    let mut out = io::BufWriter::new(io::stdout().lock());
    match output {
        Format::Text => write_text(&mut out, &explanation)?,
        Format::Json => writeln!(out, "{}", printable_json(&to_json(&name, &explanation)))?,
    }
    Ok(out.flush()?)
}

fn write_text(out: &mut impl Write, explanation: &Explanation) -> io::Result<()> {
    writeln!(out, "{}", printable(&explanation.daemon_set.id.to_string()))?;
    for group in &explanation.groups {
        let why = t!("nodes-because", count = group.count, why = describe_node(&group.account));
        writeln!(out, "\n{}\n  {}", describe("standing", &group.account.standing), printable(&why))?;
        let event =
            group.evidence.iter().map(|event| ("event", format!("{}: {}", event.reason, event.message)));
        let fixes = group.fixes.iter().map(|fix| ("fix", describe("fix", fix)));
        let accepted =
            group.account.accepted.iter().map(|accepted| ("accepted", describe_acceptance(accepted)));
        let holders = group.port_holders.iter().map(|PortHolder { port, pod, node }| {
            ("holder", format!("{} {pod}", t!("port-holder", port = port, node = node)))
        });
        let nodes = [("nodes", node_names(group).join(" "))];
        for (label, text) in nodes.into_iter().chain(accepted).chain(holders).chain(event).chain(fixes) {
            writeln!(out, "  {label}: {}", printable(&text))?;
        }
    }
    for warning in warnings(explanation) {
        writeln!(out, "\nwarning: {}", describe("warning", &warning))?;
    }
    Ok(())
}

fn to_json(name: &Name, explanation: &Explanation) -> Value {
    let group_json = |group: &Group| {
        json!({
            "verdict": group.account.standing,
            "reasons": codes_and_messages("reason", &group.account.reasons),
            "accepted": group.account.accepted,
            "nodes": node_names(group),
            "portHolders": group.port_holders.iter().map(|holder| json!({ "port": holder.port, "node": holder.node, "namespace": holder.pod.namespace, "pod": holder.pod.name })).collect::<Value>(),
            "fixes": codes_and_messages("fix", &group.fixes),
            "event": group.evidence.as_ref().map(|event| json!({ "reason": event.reason, "message": event.message })),
        })
    };
    let mut nodes: Vec<_> = explanation
        .groups
        .iter()
        .flat_map(|group| node_names(group).into_iter().map(move |node| (node, &group.account)))
        .collect();
    nodes.sort();
    let nodes = nodes
        .iter()
        .map(|(node, explained)| json!({ "node": node, "verdict": explained.standing, "reason": describe_node(explained) }));
    json!({
        "namespace": name.namespace,
        "name": name.name,
        "groups": explanation.groups.iter().map(group_json).collect::<Value>(),
        "nodes": nodes.collect::<Value>(),
        "warnings": codes_and_messages("warning", &warnings(explanation)),
    })
}

fn node_names(group: &Group) -> Vec<&str> {
    group.nodes.iter().map(|(name, _)| name.as_str()).collect()
}

fn warnings(Explanation { doubts, left_out, .. }: &Explanation) -> Vec<Warning> {
    let unlisted_kinds = left_out.iter().map(|&kind| Warning::PartialForecast { kind });
    doubts.iter().map(|&doubt| Warning::Unsure { doubt }).chain(unlisted_kinds).collect()
}

fn codes_and_messages(prefix: &str, variants: &[impl Serialize]) -> Value {
    variants
        .iter()
        .map(|variant| json!({ "code": code(variant), "message": describe(prefix, variant) }))
        .collect()
}
