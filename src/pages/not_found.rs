//! The page for an address that matches no route.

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
                <a class="button" href=crate::paths::at("/") rel="external">
                    {t!("go-to-list", kind = "DaemonSet")}
                </a>
            </EmptyState>
        </main>
    }
}
