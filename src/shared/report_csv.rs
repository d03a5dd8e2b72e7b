//! The report as CSV, with a row for each DaemonSet in each pool that it selects. Programs read it, so columns may only
//! be added at the end.

use rollcall_model::{
    api::Resource,
    view::{
        grouping::GroupName,
        pools::{Agent, AgentInPool, Pool, PoolUse, Report},
    },
};

const HEADER: [&str; 17] = [
    "pool",
    "nodes",
    "namespace",
    "daemonset",
    "images",
    "pods",
    "covered",
    "gaps",
    "accepted_gaps",
    "cpu_allocatable_cores",
    "cpu_requested_cores",
    "cpu_requested_percent",
    "cpu_used_cores",
    "memory_allocatable_bytes",
    "memory_requested_bytes",
    "memory_requested_percent",
    "memory_used_bytes",
];

pub fn to_csv(report: &Report, used: Option<&PoolUse>) -> csv::Result<String> {
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    writer.write_record(HEADER)?;
    for (position, pool) in report.pools.iter().enumerate() {
        for (agent, in_pool) in report.agents_in(position) {
            writer.write_record(row(pool, agent, in_pool, used))?;
        }
    }
    writer.flush()?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into())
}

fn row(pool: &Pool, agent: &Agent, in_pool: &AgentInPool, used: Option<&PoolUse>) -> Vec<String> {
    let AgentInPool { coverage, versions, requested } = in_pool;
    let pool_name = match &pool.name {
        GroupName::Value(name) => name.as_str(),
        GroupName::Others => "(other pools)",
        GroupName::Unlabelled => "",
    };
    let images = Vec::from_iter(versions.iter().map(|version| version.images.join(" "))).join("; ");
    let pods = versions.iter().map(|version| version.pods).sum();
    let mut cells = vec![as_text(pool_name), pool.nodes.to_string()];
    cells.extend([&agent.name.namespace, &agent.name.name, &images].map(|text| as_text(text)));
    cells.extend([pods, coverage.covered, coverage.gaps, coverage.accepted].map(|count| count.to_string()));
    for (resource, decimals) in [(Resource::Cpu, 4), (Resource::Memory, 0)] {
        let used = used.and_then(|used| used.of(&pool.name, Some(&agent.name), resource));
        cells.extend([
            pool.allocatable.get(resource).decimal(),
            requested.get(resource).decimal(),
            format!("{:.2}", requested.percent_of(pool.allocatable, resource)),
            used.map(|used| format!("{used:.decimals$}")).unwrap_or_default(),
        ]);
    }
    cells
}

/// A spreadsheet would run a cell that starts like a formula, and a terminal would obey a control character.
fn as_text(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
