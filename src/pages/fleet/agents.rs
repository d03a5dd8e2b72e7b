//! The table of DaemonSets against pools.

use leptos::prelude::*;
use rollcall_model::{
    api::{ComputeResources, Name, Resource, WorkloadKind},
    view::pools::{Agent, AgentInPool, Pool, PoolUse, PoolsPage},
};

use crate::{
    i18n::t,
    paths,
    shared::{
        pools::{percent, pool_title},
        versions::versions,
    },
    ui::{
        notice::{EmptyState, Tone, badge},
        table::{column, table},
        text::breakable,
    },
};

pub fn agent_table(cluster: &str, fleet: &PoolsPage, used: Option<&PoolUse>) -> AnyView {
    let kind = WorkloadKind::DaemonSet;
    if fleet.agents.total == 0 && fleet.left_out.is_empty() {
        let help = t!("no-workloads-help", kind = kind.name());
        return view! { <EmptyState title=t!("no-workloads", kind = kind.name())>{help}</EmptyState> }
            .into_any();
    }
    let heading = |pool: &Pool| {
        view! {
            <th scope="col" class="font-mono whitespace-normal">
                {breakable(&pool_title(&pool.name))}
            </th>
        }
        .into_any()
    };
    let head = [column(kind.name().into())].into_iter().chain(fleet.pools.iter().map(heading));
    let row = |Agent { name, pools, .. }: &Agent| {
        let cell = |(pool, in_pool)| view! { <td class="align-top whitespace-normal">{cell(name, pool, in_pool, used)}</td> };
        view! {
            <tr>
                <th scope="row" class="align-top font-mono">
                    <a class="link font-medium" href=paths::workload(cluster, kind, name)>
                        {name.name.clone()}
                    </a>
                    " "
                    <span class="block text-xs text-muted">{name.namespace.clone()}</span>
                </th>
                {fleet.pools.iter().zip(pools).map(cell).collect_view()}
            </tr>
        }
        .into_any()
    };
    table(t!("pools-agents"), head.collect(), fleet.agents.rows.iter().map(row).collect())
}

fn cell(agent: &Name, pool: &Pool, in_pool: &AgentInPool, used: Option<&PoolUse>) -> AnyView {
    let AgentInPool { coverage, versions: all_versions, requested } = in_pool;
    // The versions say how many pods are not ready.
    let unready: usize = all_versions.iter().map(|version| version.pods - version.ready).sum();
    let without_pod = coverage.gaps.saturating_sub(unready);
    let gaps = (without_pod > 0)
        .then(|| view! { <p>{badge(Tone::Warn, t!("pools-gaps", count = without_pod))}</p> });
    if all_versions.is_empty() {
        let why = if coverage.accepted > 0 { t!("gap-accepted") } else { t!("standing-not-selected") };
        return gaps.map_or_else(
            || view! { <span class="text-xs text-muted">{why}</span> }.into_any(),
            IntoAny::into_any,
        );
    }
    let [cpu, memory] =
        Resource::ALL.map(|resource| percent(requested.percent_of(pool.allocatable, resource)));
    let [cpu_used, memory_used] = Resource::ALL.map(|resource| {
        Some(percent(pool.allocatable.percent(resource, used?.of(&pool.name, Some(agent), resource)?)))
    });
    let in_use =
        cpu_used.zip(memory_used).map(|(cpu, memory)| t!("pools-agent-uses", cpu = cpu, memory = memory));
    let requests = if *requested == ComputeResources::default() {
        t!("pools-no-requests")
    } else {
        t!("pools-agent-requests", cpu = cpu, memory = memory)
    };
    view! {
        {versions(all_versions)}
        {gaps}
        <p class="text-xs text-muted">{requests}</p>
        <p class="text-xs text-muted">{in_use}</p>
    }
    .into_any()
}
