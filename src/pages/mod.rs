//! One folder for each feature, with its components and its server functions.

mod authoring;
mod change;
pub mod cluster;
mod configs;
mod daemonsets;
pub mod deferred;
mod fix;
mod form;
mod logs;
mod marks;
pub mod nodes;
mod object;
mod palette;
mod placement;
mod pods;
mod reload;
mod remote;
mod rights;
mod rollout;
pub mod route;
mod templates;
mod usage;
pub mod workloads;

use leptos::prelude::*;

use crate::{i18n::t, ui::notice::EmptyState};

#[component]
pub fn NoSuchPage() -> impl IntoView {
    #[cfg(feature = "ssr")]
    with_context(|response: &leptos_axum::ResponseOptions| {
        response.set_status(axum::http::StatusCode::NOT_FOUND)
    });
    view! {
        <main>
            <EmptyState title=t!("no-such-page")>
                <a class="button" href=crate::paths::at("/") rel="external">{t!("go-to-list", kind = "DaemonSet")}</a>
            </EmptyState>
        </main>
    }
}
