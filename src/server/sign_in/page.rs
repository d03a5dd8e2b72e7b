//! What somebody who is not signed in sees in place of any page. These pages run no script.

use axum::{
    http::{HeaderMap, StatusCode},
    response::{Html, IntoResponse, Response},
};
use leptos::prelude::*;
use rollcall_model::api::Problem;

use crate::{
    i18n::{describe, t},
    paths,
    server::{
        auth::{AuthError, AuthMode},
        html::document,
        state::ServerState,
    },
    ui::notice::{Callout, Tone},
};

/// Says why, and offers the way to sign in. `next_page` is opened afterwards.
pub fn not_signed_in(
    server: &ServerState,
    request: &HeaderMap,
    next_page: &str,
    error: &AuthError,
) -> Response {
    let body = || {
        let cause = match error {
            AuthError::NotSignedIn => None,
            AuthError::Cluster(Problem::Unauthorized) => Some(t!("token-refused")),
            AuthError::TooManyAttempts => Some(t!("too-many-attempts")),
            AuthError::Cluster(problem) => Some(describe("problem", problem)),
            other => Some(t!("sign-in-failed", detail = other.to_string())),
        };
        let instructions = match &server.auth.mode {
            AuthMode::Local(_) => view! { <p class="text-muted">{t!("signed-out-help")}</p> }.into_any(),
            AuthMode::Proxy(_) => view! { <p class="text-muted">{t!("sign-in-proxy")}</p> }.into_any(),
            AuthMode::Token => token_form(server, next_page).into_any(),
            AuthMode::Oidc(_) => {
                let href = paths::with_query(paths::at(paths::SIGN_IN), [("next", next_page)].into_iter());
                view! {
                    <a class="button primary justify-center" href=href>
                        {t!("sign-in-provider")}
                    </a>
                }
                .into_any()
            }
        };
        card(t!("signed-out"), cause, instructions)
    };
    let status = match error {
        AuthError::TooManyAttempts => StatusCode::TOO_MANY_REQUESTS,
        _ if !server.auth.sign_outs.is_ready() => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::UNAUTHORIZED,
    };
    (status, render(request, body)).into_response()
}

/// The browser is signed out, but the other replicas would still accept a copy of its cookie.
pub fn sign_out_not_stored(request: &HeaderMap, problem: &Problem) -> Html<String> {
    render(request, || {
        card(t!("half-signed-out"), Some(describe("problem", problem)), t!("half-signed-out-help").into_any())
    })
}

fn render(request: &HeaderMap, body: impl FnOnce() -> AnyView) -> Html<String> {
    Html(Owner::new().with(|| document(request, None, body).to_html()))
}

fn card(title: String, cause: Option<String>, content: AnyView) -> AnyView {
    view! {
        <main class="card mx-auto mt-[18vh] flex max-w-md flex-col gap-4 p-6">
            <p class="flex items-center gap-2 text-base font-semibold">
                <img src=paths::at(paths::ICON) alt="" width="20" height="20" />
                "Rollcall"
            </p>
            <h1 class="text-xl font-semibold tracking-tight">{title}</h1>
            {cause.map(|cause| view! { <Callout tone=Tone::Bad>{cause}</Callout> })}
            {content}
        </main>
    }
    .into_any()
}

fn token_form(server: &ServerState, next_page: &str) -> impl IntoView + use<> {
    let page_cluster =
        paths::place_of(next_page.split('?').next().unwrap_or_default(), "").map(|(cluster, _)| cluster);
    let cluster = page_cluster.filter(|name| server.clusters.names().any(|known| known == name));
    let cluster = cluster.unwrap_or_else(|| server.clusters.home().name().into());
    view! {
        <form class="flex flex-col gap-3" method="post" action=paths::at(paths::SIGN_IN)>
            <input type="hidden" name="next" value=next_page.to_owned() />
            <input type="hidden" name="cluster" value=cluster.clone() />
            <p class="cluster-mark self-start">{t!("cluster")} " " <strong>{cluster}</strong></p>
            <label class="flex flex-col gap-1.5 font-medium">
                {t!("sign-in-token")}
                <input
                    class="input font-mono"
                    type="password"
                    name="token"
                    autocomplete="off"
                    required
                    autofocus
                />
            </label>
            <p class="text-muted">{t!("sign-in-token-help")}</p>
            <button type="submit" class="button primary justify-center">
                {t!("sign-in")}
            </button>
        </form>
    }
}
