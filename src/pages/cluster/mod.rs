//! What is around every page of a cluster: the sidebar, and the banner when data is stale.

mod list;
mod sidebar;

use leptos::prelude::*;
use leptos_router::components::Outlet;
use rollcall_model::view::{
    Topic,
    cluster::{Connection, Status},
};

pub use self::list::ClustersPage;
use self::sidebar::Sidebar;
use super::{
    rights::{missing_rights, provide_rights},
    route::use_cluster,
};
use crate::{
    i18n::{describe, t},
    live::{self, Live},
    paths,
    ui::{
        notice::{Callout, Tone},
        time::age,
    },
};

#[component]
pub fn Frame() -> impl IntoView {
    let status = live::watch::<Status>(|| Some(Topic::Cluster));
    let (console_lost, signed_out, home) =
        (live::is_console_lost(), live::is_signed_out(), StoredValue::new(paths::home(&use_cluster())));
    provide_rights();
    let outage = Memo::new(move |_| status.read(|status| status.connection.outage.clone()).flatten());
    let is_stale = Memo::new(move |_| console_lost.get() || outage.read().is_some());
    provide_context(Surroundings { status, is_stale });
    let banner = move || {
        match outage.get() {
        _ if signed_out.get() => Some(
            view! { <Callout tone=Tone::Warn><strong>{t!("sign-in-ended")}</strong> " " <a class="link" href=home.get_value() target="_blank">{t!("sign-in-again")}</a></Callout> }
                .into_any(),
        ),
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
                {missing_rights()}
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

pub fn use_default_namespace() -> String {
    use_connection().default_namespace
}

pub fn use_connection() -> Connection {
    let status = use_context().map(|Surroundings { status, .. }| status);
    untrack(|| status?.read(|status| status.connection.clone())).unwrap_or_default()
}
