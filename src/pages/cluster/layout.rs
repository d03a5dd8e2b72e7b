//! What is around every page of a cluster: the sidebar, and the banner when data is stale.

use leptos::prelude::*;
use leptos_router::components::Outlet;

use super::sidebar::Sidebar;
use crate::{
    i18n::{describe, t},
    live, paths,
    routes::use_cluster,
    shared::rights::{missing_rights, provide_rights},
    ui::{
        notice::{Callout, Tone},
        time::age,
    },
};

#[component]
pub fn Frame() -> impl IntoView {
    let status = live::provide_cluster_status();
    let (console_lost, signed_out, home) =
        (live::is_console_lost(), live::is_signed_out(), StoredValue::new(paths::home(&use_cluster())));
    provide_rights();
    let outage = Memo::new(move |_| status.read(|status| status.connection.outage.clone()).flatten());
    let is_stale = live::use_is_stale();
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
