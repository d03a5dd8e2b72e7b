//! One folder for each feature, with its components and its server functions.

pub mod authoring;
mod change;
pub mod cluster;
pub mod configs;
pub mod daemonsets;
mod form;
pub mod logs;
mod marks;
pub mod nodes;
mod object;
mod placement;
pub mod pods;
mod reload;
mod remote;
mod rights;
mod rollout;
pub mod route;
pub mod templates;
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
                <a class="button" href=crate::paths::at("/") rel="external">{t!("go-home")}</a>
            </EmptyState>
        </main>
    }
}
