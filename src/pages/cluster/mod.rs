//! What is around every page of a cluster: the sidebar, and the banner when data is stale.

use leptos::prelude::*;
use leptos_router::{components::Outlet, hooks::use_location};
use rollcall_model::{
    config::ConfigKind,
    view::{Topic, cluster::Status},
    workload::WorkloadKind,
};

use super::route::use_cluster;
use crate::{
    browser,
    i18n::{Language, describe, t},
    live::{self, Live},
    paths,
    ui::{
        notice::{Callout, Tone, badge},
        time::age,
    },
};

#[component]
pub fn Frame() -> impl IntoView {
    let status = live::watch::<Status>(|| Some(Topic::Cluster));
    let console_lost = live::is_console_lost();
    let outage = Memo::new(move |_| status.read(|status| status.connection.outage.clone()).flatten());
    let is_stale = Memo::new(move |_| console_lost.get() || outage.read().is_some());
    provide_context(Surroundings { status, is_stale });
    let banner = move || {
        match outage.get() {
        _ if console_lost.get() => Some(
            view! { <Callout tone=Tone::Warn><strong>{t!("console-lost")}</strong><p>{t!("console-lost-help")}</p></Callout> }
                .into_any(),
        ),
        Some(outage) => Some(
            view! {
                <Callout tone=Tone::Warn>
                    <strong>{t!("cluster-lost")}</strong>
                    <span class="ml-2 tabular-nums" aria-hidden="true">{age(outage.since)}</span>
                    <p>{t!("cluster-lost-help")}</p>
                    <p class="text-muted">{describe("problem", &outage.cause)}</p>
                </Callout>
            }
            .into_any(),
        ),
        None => None,
    }
    };
    view! {
        <div class="flex min-h-screen flex-col lg:flex-row">
            <Sidebar status />
            <main class="mx-auto w-full max-w-[96rem] min-w-0 px-6 py-4" class:stale=is_stale>
                <div class="sticky top-2 z-10 *:mb-3">{banner}</div>
                <Outlet />
            </main>
        </div>
    }
}

#[derive(Clone, Copy)]
struct Surroundings {
    status: Live<Status>,
    is_stale: Memo<bool>,
}

/// Whether the console or the cluster is out of reach.
pub fn use_is_stale() -> Signal<bool> {
    use_context().map_or(false.into(), |Surroundings { is_stale, .. }| is_stale.into())
}

/// The namespace of the kubeconfig's context.
pub fn use_default_namespace() -> String {
    let status = use_context().map(|Surroundings { status, .. }| status);
    let namespace = untrack(|| status?.read(|status| status.connection.default_namespace.clone()));
    namespace.unwrap_or_default()
}

#[component]
fn Sidebar(status: Live<Status>) -> impl IntoView {
    let cluster = use_cluster();
    let facts = move || {
        status.read(|status| {
            let nodes = status.nodes.map(|count| t!("node-count", count = count));
            status.connection.version.iter().cloned().chain(nodes).collect::<Vec<_>>().join(" · ")
        })
    };
    let simulated = move || {
        (status.read(|status| status.simulated) == Some(true)).then(|| {
            view! {
                <p class="lg:mt-2">{badge(Tone::Quiet, t!("simulated"))}</p>
                <p class="mt-1 hidden text-xs text-muted lg:block">{t!("simulated-help")}</p>
            }
        })
    };
    let path = use_location().pathname;
    let section = move |href: String, label: String| {
        let name = href.rsplit('/').next().map(String::from);
        let is_current = move || (paths::section_of(&path.read()) == name.as_deref()).then_some("true");
        view! { <a href=href aria-current=is_current>{label}</a> }
    };
    let workloads =
        |kind: WorkloadKind| section(paths::workloads(&cluster, kind), t!("workloads", kind = kind.name()));
    let (other, other_name) = match Language::current() {
        Language::English => (Language::Chinese, "中文"),
        Language::Chinese => (Language::English, "English"),
    };
    view! {
        <aside class="sidebar">
            <p class="flex items-center gap-2 px-2 text-base font-semibold tracking-tight">
                <img src="/icon.svg" alt="" width="20" height="20" />
                "Rollcall"
            </p>
            <section class="flex items-center gap-x-3 rounded-md border-line lg:block lg:border lg:bg-surface lg:p-2.5" aria-label=t!("cluster")>
                <p class="hidden text-xs text-muted lg:block">{t!("cluster")}</p>
                <p class="font-mono font-medium wrap-anywhere">{cluster.clone()}</p>
                <p class="text-xs text-muted">{facts}</p>
                {simulated}
            </section>
            <nav class="flex flex-wrap gap-1 max-lg:order-last max-lg:w-full lg:flex-col" aria-label=t!("navigation")>
                {workloads(WorkloadKind::DaemonSet)}
                {section(paths::coverage(&cluster), t!("coverage"))}
                {section(paths::nodes(&cluster), t!("nodes"))}
                {section(paths::templates(&cluster, ""), t!("templates"))}
                <hr class="mx-2.5 my-1.5 border-line max-lg:hidden" />
                {[WorkloadKind::Deployment, WorkloadKind::StatefulSet, WorkloadKind::Pod].map(workloads)}
                {ConfigKind::ALL.map(|kind| section(paths::configs(&cluster, kind), t!("workloads", kind = kind.name())))}
            </nav>
            <div class="ml-auto flex gap-1 lg:mt-auto lg:ml-0">
                <button type="button" class="button plain" on:click=|_| browser::toggle_theme()>{t!("switch-theme")}</button>
                <button type="button" class="button plain" lang=other.tag() on:click=move |_| browser::set_language(other.tag())>
                    {other_name}
                </button>
            </div>
        </aside>
    }
}
