//! The table of pools, with each DaemonSet's share as a part of a stacked bar.

use leptos::prelude::*;
use rollcall_model::{
    api::Resource,
    view::pools::{Pool, PoolUse, PoolsPage},
};

use crate::{
    i18n::{describe, t},
    shared::pools::{percent, pool_title},
    ui::{
        table::{column, table},
        text::breakable,
    },
};

/// Agents mostly take a small share, so the bars end at the next multiple of this above the largest.
const SCALE_STEP_PERCENT: f64 = 5.0;

/// Percentages of a pool.
struct Bar {
    label: String,
    total: f64,
    /// There is one for each of the largest DaemonSets. The rest of the total is that of all the others.
    parts: Vec<f64>,
}

pub fn pool_table(fleet: &PoolsPage, used: Option<&PoolUse>) -> AnyView {
    let bars_of =
        |(position, pool)| Resource::ALL.map(|resource| bars(fleet, position, pool, resource, used));
    let all_bars = Vec::from_iter(fleet.pools.iter().enumerate().map(bars_of));
    let largest = all_bars.iter().flatten().flatten().map(|bar| bar.total).fold(0.0, f64::max);
    let scale = (largest / SCALE_STEP_PERCENT).ceil().max(1.0) * SCALE_STEP_PERCENT;
    let mut names = Vec::from_iter(fleet.largest.iter().map(|(name, _)| name.to_string()));
    names.extend((fleet.agents.total > names.len()).then(|| t!("pools-other-agents")));

    let row = |(pool, cells): (&Pool, &[Vec<Bar>; 2])| {
        let cell = |bars: &Vec<Bar>| {
            view! { <td class="w-2/5">{bars.iter().map(|bar| draw(bar, scale, &names)).collect_view()}</td> }
        };
        view! {
            <tr>
                <th scope="row" class="max-w-64 whitespace-normal">
                    <span class="font-mono font-medium">{breakable(&pool_title(&pool.name))}</span>
                    " "
                    <span class="block text-xs text-muted">{t!("node-count", count = pool.nodes)}</span>
                </th>
                {cells.iter().map(cell).collect_view()}
            </tr>
        }
        .into_any()
    };
    let head =
        [t!("pool")]
            .into_iter()
            .chain(Resource::ALL.map(|resource| {
                t!("pools-scale", resource = describe("column", &resource), percent = scale)
            }));
    let key = |(position, name): (usize, &String)| {
        view! {
            <li>
                <i class=series_class(position)></i>
                {breakable(name)}
            </li>
        }
    };
    view! {
        {table(t!("pools"), head.map(column).collect(), fleet.pools.iter().zip(&all_bars).map(row).collect())}
        <ul class="share-legend">{names.iter().enumerate().map(key).collect_view()}</ul>
    }
    .into_any()
}

/// The bar of the requests, and that of the use if it is known.
fn bars(
    fleet: &PoolsPage,
    position: usize,
    pool: &Pool,
    resource: Resource,
    used: Option<&PoolUse>,
) -> Vec<Bar> {
    let requests =
        fleet.largest.iter().map(|(_, requests)| requests.get(position).copied().unwrap_or_default());
    let requested = Bar {
        label: t!("pools-requested"),
        total: pool.requested.percent_of(pool.allocatable, resource),
        parts: requests.map(|requests| requests.percent_of(pool.allocatable, resource)).collect(),
    };
    let share_used = |agent| Some(pool.allocatable.percent(resource, used?.of(&pool.name, agent, resource)?));
    let in_use = share_used(None).map(|total| Bar {
        label: t!("pools-used"),
        total,
        parts: fleet.largest.iter().map(|(name, _)| share_used(Some(name)).unwrap_or_default()).collect(),
    });
    [requested].into_iter().chain(in_use).collect()
}

fn draw(Bar { label, total, parts }: &Bar, scale: f64, names: &[String]) -> AnyView {
    let rest = (total - parts.iter().sum::<f64>()).max(0.0);
    let length = |share: f64| format!("{:.2}%", 100.0 * share / scale);
    let mut start = 0.0;
    let mut segments = Vec::new();
    let mut summary = Vec::new();
    for (position, (share, name)) in parts.iter().copied().chain([rest]).zip(names).enumerate() {
        if share > 0.0 {
            segments.push(view! { <rect class=series_class(position) x=length(start) width=length(share) height="100%" /> });
            summary.push(format!("{name} {}", percent(share)));
            start += share;
        }
    }
    view! {
        <div class="share" title=summary.join("\n")>
            <span class="text-xs text-muted">{label.clone()}</span>
            " "
            <svg aria-hidden="true">{segments}</svg>
            <span class="text-right tabular-nums">{percent(*total)}</span>
        </div>
    }
    .into_any()
}

fn series_class(position: usize) -> String {
    format!("series-{position}")
}
