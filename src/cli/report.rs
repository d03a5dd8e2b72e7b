//! `rollcall report` prints the DaemonSets of each node pool: their versions, coverage, requests and use.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use rollcall_model::{
    api::{ComputeResources, Name, Problem, Resource},
    view::{
        grouping::GroupName,
        pools::{Agent, AgentInPool, Pool, PoolUse, Report},
    },
};
use rollcall_reconciler::Caller;
use serde_json::{Value, json};
use tabwriter::TabWriter;

use super::{
    error::CommandError,
    kubeconfig::KubeconfigFlags,
    output::{printable, printable_json},
};
use crate::{
    i18n::{code, describe, t},
    shared::{
        pools::{describe_misfit, percent, pool_title},
        report_csv::to_csv,
    },
};

#[derive(Args)]
pub struct Arguments {
    /// The node label that names the pools [default: that of Karpenter, EKS, GKE or AKS, or else the instance type]
    #[arg(long, value_name = "KEY")]
    pool_label: Option<String>,
    /// The output format
    #[arg(short, long, default_value = "text", value_name = "FORMAT")]
    output: Format,
    #[command(flatten)]
    kubeconfig: KubeconfigFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

pub async fn run(Arguments { pool_label, output, kubeconfig }: Arguments) -> Result<(), CommandError> {
    let cluster = kubeconfig.connect().await?;
    let (report, used) = cluster
        .report(&Caller::Local, pool_label.unwrap_or_default().trim(), usize::MAX)
        .await
        .map_err(|problem| CommandError::CannotReport(printable(&describe("problem", &problem))))?;
    let (warnings, used) = (warnings(&report, &used), used.as_ref().ok());
    let mut out = io::BufWriter::new(io::stdout().lock());
    match output {
        Format::Text => write_text(&mut out, &report, used)?,
        Format::Json => writeln!(out, "{}", printable_json(&to_json(&report, used, &warnings)))?,
        Format::Csv => write!(out, "{}", to_csv(&report, used).map_err(io::Error::from)?)?,
    }
    out.flush()?;
    for warning in &warnings {
        eprintln!("warning: {}", printable(warning));
    }
    Ok(())
}

fn warnings(report: &Report, used: &Result<PoolUse, Problem>) -> Vec<String> {
    let left_out = report.left_out.iter().map(|kind| t!("left-out", kind = code(kind)));
    let is_unlabelled = report.pools.iter().all(|pool| pool.name == GroupName::Unlabelled);
    let unlabelled = is_unlabelled.then(|| t!("pools-unlabelled", label = report.labels.join(", ")));
    let about_use = match used {
        Ok(PoolUse { unmeasured: 0, .. }) => None,
        Ok(used) => Some(t!("pools-unmeasured", count = used.unmeasured)),
        Err(Problem::NoPrometheus) => Some(t!("pools-no-source")),
        Err(problem) => Some(t!("pools-use-failed", cause = describe("problem", problem))),
    };
    let misfits =
        report.agents.iter().filter_map(|agent| Some(describe_misfit(&agent.name, agent.misfit.as_ref()?)));
    left_out.chain(unlabelled).chain(about_use).chain(misfits).collect()
}

fn write_text(out: &mut impl Write, report: &Report, used: Option<&PoolUse>) -> io::Result<()> {
    let mut table = TabWriter::new(out);
    writeln!(table, "{}", printable(&t!("pools-by", labels = report.labels.join(", "))))?;
    for (position, pool) in report.pools.iter().enumerate() {
        writeln!(
            table,
            "\n{} ({})",
            printable(&pool_title(&pool.name)),
            t!("node-count", count = pool.nodes)
        )?;
        writeln!(table, "DAEMONSET\tCOVERED\tCPU REQUESTS\tMEMORY REQUESTS\tCPU USE\tMEMORY USE\tIMAGES")?;
        for (agent, AgentInPool { coverage, versions, requested }) in report.agents_in(position) {
            let covered = match coverage.covered + coverage.gaps {
                0 if coverage.accepted > 0 => "accepted gap".into(),
                wanted => format!("{}/{wanted}", coverage.covered),
            };
            let images =
                versions.iter().map(|version| format!("{} ({})", version.images.join(" "), version.pods));
            let amounts = amount_columns(pool, Some(&agent.name), *requested, used);
            writeln!(
                table,
                "{}\t{covered}\t{amounts}\t{}",
                agent.name,
                printable(&Vec::from_iter(images).join(", "))
            )?;
        }
        writeln!(table, "(all)\t\t{}\t", amount_columns(pool, None, pool.requested, used))?;
    }
    table.flush()
}

fn amount_columns(
    pool: &Pool,
    agent: Option<&Name>,
    requested: ComputeResources,
    used: Option<&PoolUse>,
) -> String {
    let requests = Resource::ALL.map(|resource| {
        let share = percent(requested.percent_of(pool.allocatable, resource));
        format!("{} ({share})", in_kubectl_units(resource, requested.get(resource).approximately()))
    });
    let uses =
        Resource::ALL.map(|resource| match used.and_then(|used| used.of(&pool.name, agent, resource)) {
            Some(amount) => format!(
                "{} ({})",
                in_kubectl_units(resource, amount),
                percent(pool.allocatable.percent(resource, amount))
            ),
            None => "-".into(),
        });
    [requests, uses].concat().join("\t")
}

fn in_kubectl_units(resource: Resource, amount: f64) -> String {
    match resource {
        Resource::Cpu => format!("{:.0}m", amount * 1000.0),
        Resource::Memory => format!("{:.0}Mi", amount / f64::from(1 << 20)),
    }
}

/// Programs read it, so keys may only be added.
fn to_json(report: &Report, used: Option<&PoolUse>, warnings: &[String]) -> Value {
    let amounts = |amounts: ComputeResources| json!({ "cpu": amounts.cpu.approximately(), "memory": amounts.memory.approximately() });
    let use_of = |pool: &Pool, agent: Option<&Name>| {
        let [cpu, memory] = Resource::ALL.map(|resource| used?.of(&pool.name, agent, resource));
        cpu.map(|cpu| json!({ "cpu": cpu, "memory": memory }))
    };
    let pool_json = |(position, pool): (usize, &Pool)| {
        let agent_json = |(agent, AgentInPool { coverage, versions, requested }): (&Agent, &AgentInPool)| {
            json!({
                "namespace": agent.name.namespace,
                "name": agent.name.name,
                "versions": versions,
                "covered": coverage.covered,
                "gaps": coverage.gaps,
                "acceptedGaps": coverage.accepted,
                "requested": amounts(*requested),
                "used": use_of(pool, Some(&agent.name)),
            })
        };
        json!({
            "name": if let GroupName::Value(name) = &pool.name { Some(name) } else { None },
            "nodes": pool.nodes,
            "allocatable": amounts(pool.allocatable),
            "requested": amounts(pool.requested),
            "used": use_of(pool, None),
            "daemonSets": report.agents_in(position).map(agent_json).collect::<Value>(),
        })
    };
    let misfit_json = |Agent { name, misfit, .. }: &Agent| {
        let misfit = misfit.as_ref()?;
        Some(
            json!({ "namespace": name.namespace, "name": name.name, "resource": misfit.resource, "nodes": misfit.nodes }),
        )
    };
    json!({
        "labels": report.labels,
        "pools": report.pools.iter().enumerate().map(pool_json).collect::<Value>(),
        "tooLarge": report.agents.iter().filter_map(misfit_json).collect::<Value>(),
        "warnings": warnings,
    })
}
