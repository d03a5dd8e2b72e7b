//! What is around every page of a cluster: the sidebar, and the banner when data is stale.

use leptos::prelude::*;
use leptos_router::components::Outlet;
use rollcall_model::{api::Kind, cache::Outage};

use super::sidebar::Sidebar;
use crate::{
    address::use_cluster,
    i18n::{code, describe, t},
    live::{self, SocketState},
    paths,
    shared::rights::{missing_rights, provide_rights},
    ui::{
        notice::{Callout, Tone},
        time::age,
    },
};

#[component]
pub fn ClusterLayout() -> impl IntoView {
    let status = live::provide_cluster_status();
    let socket = live::use_socket_state();
    let home = paths::home(&use_cluster());
    provide_rights();
    let outage = Memo::new(move |_| status.read(|status| status.connection.outage.clone()).flatten());
    let is_stale = live::use_is_stale();
    let banner = move || match socket.get() {
        SocketState::SignedOut => Some(signed_out_banner(home.clone())),
        SocketState::Lost => Some(console_lost_banner()),
        SocketState::Open => {
            outage.get().map(outage_banner).or_else(|| stale_kinds_banner(&live::stale_kinds_of_page()))
        }
    };
    view! {
        <div class="flex min-h-screen flex-col lg:flex-row">
            <Sidebar status />
            <main class="mx-auto w-full max-w-[96rem] min-w-0 px-3 py-4 sm:px-6" class:stale=is_stale>
                <div class="sticky top-2 z-10 *:mb-3">{banner}</div>
                <Outlet />
                {missing_rights()}
            </main>
        </div>
    }
}

fn signed_out_banner(home: String) -> AnyView {
    view! {
        <Callout tone=Tone::Warn>
            <strong>{t!("sign-in-ended")}</strong>
            " "
            <a class="link" href=home target="_blank">
                {t!("sign-in-again")}
            </a>
        </Callout>
    }
    .into_any()
}

fn console_lost_banner() -> AnyView {
    view! {
        <Callout tone=Tone::Warn>
            <strong>{t!("console-lost")}</strong>
            <p>{t!("console-lost-help")}</p>
        </Callout>
    }
    .into_any()
}

fn outage_banner(outage: Outage) -> AnyView {
    stale_banner(t!("cluster-lost"), t!("cluster-lost-help"), &outage)
}

fn stale_kinds_banner(stale: &[(Kind, Outage)]) -> Option<AnyView> {
    let (_, oldest) = stale.iter().min_by_key(|(_, outage)| outage.since)?;
    let kinds = Vec::from_iter(stale.iter().map(|(kind, _)| code(kind))).join(", ");
    Some(stale_banner(t!("kinds-stale", kinds = kinds), t!("kinds-stale-help"), oldest))
}

fn stale_banner(title: String, help: String, outage: &Outage) -> AnyView {
    let (since, cause) = (outage.since, describe("problem", &outage.cause));
    view! {
        <Callout tone=Tone::Warn>
            <strong>{title}</strong>
            <span class="ml-2 tabular-nums" aria-hidden="true">
                {age(since)}
            </span>
            <p>{help}</p>
            <p class="text-muted wrap-anywhere">{cause}</p>
        </Callout>
    }
    .into_any()
}
