//! The page's frame: its data, the choice of the pools' label, and the export.

use std::{collections::BTreeSet, time::Duration};

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use rollcall_model::{
    api::{Problem, WorkloadKind},
    view::{
        grouping::GroupName,
        pools::{POOLS_ON_PAGE, PoolUse, PoolsPage},
        queries,
        usage::Source,
    },
};

use super::{agents::agent_table, bars::pool_table};
use crate::{
    address::{UrlState, use_cluster, use_url},
    browser,
    i18n::{describe, t},
    live::{
        self,
        request::{ServerResult, fetch, flatten_result},
    },
    paths,
    shared::{pools::describe_misfit, rights::left_out_notes},
    ui::{
        field::Select,
        heading::PageHeading,
        notice::{Callout, Tone, and_more, problem_alert},
        table::pager,
    },
};
#[cfg(feature = "ssr")]
use crate::{live::backend, shared::report_csv::to_csv};

const USE_REFRESH_INTERVAL: Duration = Duration::from_secs(60);

#[server(endpoint = "pool-use", input = Json)]
async fn read_use(cluster: String, label: String, pools: BTreeSet<GroupName>) -> ServerResult<PoolUse> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| {
        let mut used = cluster.pool_use(&caller, &label).await?;
        used.rows.retain(|row| pools.contains(&row.pool));
        Ok(used)
    })
    .await)
}

#[server(endpoint = "report", input = Json)]
async fn read_csv(cluster: String, label: String) -> ServerResult<String> {
    match backend::with_cluster(&cluster, async |caller, cluster| {
        cluster.report(&caller, &label, rollcall_model::view::pools::MAX_NAMED_POOLS).await
    })
    .await
    {
        Ok((report, used)) => Ok(Ok(to_csv(&report, used.as_ref().ok())?)),
        Err(problem) => Ok(Err(problem)),
    }
}

#[component]
pub fn FleetPage() -> impl IntoView {
    let url = use_url();
    let cluster = StoredValue::new(use_cluster());
    let label = Memo::new(move |_| url.text("label"));
    let fleet = live::watch(move || {
        Some(queries::pools(label.get(), url.text("first").parse().unwrap_or(0), url.page()))
    });
    let shown_pools =
        fleet.memo(|fleet| Some(BTreeSet::from_iter(fleet.pools.iter().map(|pool| pool.name.clone()))));
    let used = follow_use(cluster, label, shown_pools);
    let label_keys = fleet.memo(|fleet| Some(fleet.label_keys.clone()));
    let options = Signal::derive(move || {
        let keys = label_keys.get().into_iter().flatten().map(|key| (key.clone(), key));
        Vec::from_iter([(String::new(), t!("pools-automatic"))].into_iter().chain(keys))
    });
    let pools_card = move |fleet: &PoolsPage| {
        let is_unlabelled = fleet.pools.iter().all(|pool| pool.name == GroupName::Unlabelled);
        let labels = fleet.labels.join(", ");
        let notes = [
            Some(if is_unlabelled {
                t!("pools-unlabelled", label = labels)
            } else {
                t!("pools-by", labels = labels)
            }),
            use_note(&used.read()),
        ];
        view! {
            {pool_table(fleet, used.read().as_ref().ok())}
            {pool_pager(url, fleet)}
            <p class="card-note">{Vec::from_iter(notes.into_iter().flatten()).join(" ")}</p>
            {left_out_notes(&fleet.left_out)}
        }
    };
    let agents_card = move || {
        fleet.read(|fleet| {
            let title = t!("workloads", kind = WorkloadKind::DaemonSet.name());
            view! {
                {misfits(&cluster.read_value(), fleet)}
                <section class="card" aria-label=title.clone()>
                    <div class="card-heading">
                        <h2>{title.clone()}</h2>
                    </div>
                    {agent_table(&cluster.read_value(), fleet, used.read().as_ref().ok())}
                    {pager(url, &fleet.agents)}
                </section>
            }
        })
    };
    let export_problem = RwSignal::new(None);
    Effect::watch(move || label.track(), move |(), _, _| export_problem.set(None), false);
    view! {
        <PageHeading title=t!("fleet")>
            <ExportButton cluster label problem=export_problem />
        </PageHeading>
        <div class="flex flex-col gap-4" class:stale=fleet.is_stale>
            {move || export_problem.get().map(problem_alert)}
            <section class="card" aria-label=t!("pools")>
                <div class="card-heading">
                    <h2 class="mr-auto">{t!("pools-title")}</h2>
                    <Select key="label" label=t!("pools-label") options />
                </div>
                {fleet.show(pools_card)}
            </section>
            {agents_card}
        </div>
    }
}

/// Both tables show the same few pools. Returns `None` if those are all.
fn pool_pager(
    url: UrlState,
    PoolsPage { pools, earlier_pools, total_pools, .. }: &PoolsPage,
) -> Option<AnyView> {
    let link = |first: Option<usize>, label: String| {
        let href = first.map(|first| url.with(&[("first", &first.to_string())]));
        view! {
            <a class="button" role="link" href=href aria-disabled=first.is_none().to_string() data-noscroll>
                {label}
            </a>
        }
    };
    let end = earlier_pools + pools.len();
    let range = t!("pools-range", first = earlier_pools + 1, last = end, total = *total_pools);
    (pools.len() < *total_pools).then(|| {
        view! {
            <nav
                class="flex flex-wrap items-center gap-2 border-t border-line px-4 py-2"
                aria-label=t!("pools")
            >
                <span class="mr-auto font-medium">{range}</span>
                {link(
                    (*earlier_pools > 0).then(|| earlier_pools.saturating_sub(POOLS_ON_PAGE)),
                    t!("pager-previous"),
                )}
                {link((end < *total_pools).then_some(end), t!("pager-next"))}
            </nav>
        }
        .into_any()
    })
}

/// Use is not in the cache, so it is fetched again and again.
fn follow_use(
    cluster: StoredValue<String>,
    label: Memo<String>,
    pools: Memo<Option<BTreeSet<GroupName>>>,
) -> ReadSignal<Result<PoolUse, Problem>> {
    let refresh = Trigger::new();
    let used = fetch(Duration::ZERO, move || {
        refresh.track();
        Some(read_use(cluster.get_value(), label.get(), pools.get()?))
    });
    Effect::new(move || {
        used.track();
        if let Ok(timer) = set_timeout_with_handle(move || refresh.notify(), USE_REFRESH_INTERVAL) {
            on_cleanup(move || timer.clear());
        }
    });
    used
}

fn use_note(used: &Result<PoolUse, Problem>) -> Option<String> {
    match used {
        Ok(PoolUse { source, unmeasured, .. }) => {
            let name = if let Source::Prometheus(name) = source { name } else { "metrics.k8s.io" };
            let unmeasured = (*unmeasured > 0).then(|| t!("pools-unmeasured", count = *unmeasured));
            Some(format!("{} {}", t!("pools-source", name = name), unmeasured.unwrap_or_default()))
        }
        Err(Problem::Loading) => None,
        Err(Problem::NoPrometheus) => Some(t!("pools-no-source")),
        Err(problem) => Some(t!("pools-use-failed", cause = describe("problem", problem))),
    }
}

fn misfits(cluster: &str, fleet: &PoolsPage) -> impl IntoView + use<> {
    let callout = |(agent, misfit): &(_, _)| {
        let (text, address) =
            (describe_misfit(agent, misfit), paths::workload(cluster, WorkloadKind::DaemonSet, agent));
        let link_text = t!("misfit-open", name = &agent.name);
        view! {
            <Callout tone=Tone::Warn>
                <p>
                    {text} " " <a class="link" href=address>
                        {link_text}
                    </a>
                </p>
            </Callout>
        }
    };
    (fleet.misfits.iter().map(callout).collect_view(), and_more(fleet.more_misfits))
}

#[component]
fn ExportButton(
    cluster: StoredValue<String>,
    label: Memo<String>,
    problem: RwSignal<Option<Problem>>,
) -> impl IntoView {
    let is_busy = RwSignal::new(false);
    let export = move |_| {
        is_busy.set(true);
        let reading = read_csv(cluster.get_value(), label.get_untracked());
        spawn_local(async move {
            let outcome =
                flatten_result(reading.await).map(|text| browser::download("daemonsets-by-pool.csv", &text));
            problem.try_set(outcome.err());
            is_busy.try_set(false);
        });
    };
    view! {
        <button type="button" class="button" disabled=is_busy on:click=export>
            {t!("pools-export")}
        </button>
    }
}
