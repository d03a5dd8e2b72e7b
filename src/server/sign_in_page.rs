//! What a caller who is not signed in gets, in place of any page.

use axum::{
    http::{HeaderMap, StatusCode},
    response::{Html, IntoResponse, Response},
};
use leptos::prelude::*;
use rollcall_model::problem::Problem;

use super::{
    Console,
    auth::{Denial, Mode},
    page::document,
};
use crate::{
    i18n::{describe, t},
    paths,
    ui::notice::{Callout, Tone},
};

/// `next` is the page that was asked for.
pub fn render(console: &Console, headers: &HeaderMap, next: &str, denial: &Denial) -> Response {
    let body = || {
        let cause = match denial {
            Denial::Anonymous => None,
            Denial::Cluster(Problem::Unauthorized) => Some(t!("token-refused")),
            Denial::TooManyAttempts => Some(t!("too-many-attempts")),
            Denial::Cluster(problem) => Some(describe("problem", problem)),
            other => Some(t!("sign-in-failed", detail = other.to_string())),
        };
        let way_in = match &console.auth.mode {
            Mode::Local(_) => view! { <p class="text-muted">{t!("signed-out-help")}</p> }.into_any(),
            Mode::Proxy(_) => view! { <p class="text-muted">{t!("sign-in-proxy")}</p> }.into_any(),
            Mode::Token => token_form(console, next).into_any(),
            Mode::Oidc(_) => {
                let href = paths::with_query(paths::at(paths::SIGN_IN), [("next", next)].into_iter());
                view! { <a class="button primary justify-center" href=href>{t!("sign-in-provider")}</a> }
                    .into_any()
            }
        };
        card(t!("signed-out"), cause, way_in)
    };
    let status = match denial {
        Denial::TooManyAttempts => StatusCode::TOO_MANY_REQUESTS,
        _ if !console.auth.sign_outs.is_ready() => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::UNAUTHORIZED,
    };
    (status, html(headers, body)).into_response()
}

pub fn half_signed_out(headers: &HeaderMap, problem: &Problem) -> Html<String> {
    html(headers, || {
        card(t!("half-signed-out"), Some(describe("problem", problem)), t!("half-signed-out-help").into_any())
    })
}

fn html(headers: &HeaderMap, body: impl FnOnce() -> AnyView) -> Html<String> {
    Html(Owner::new().with(|| document(headers, body).to_html()))
}

fn card(title: String, cause: Option<String>, content: AnyView) -> AnyView {
    view! {
        <main class="card mx-auto mt-[18vh] flex max-w-md flex-col gap-4 p-6">
            <p class="flex items-center gap-2 text-base font-semibold"><img src=paths::at(paths::ICON) alt="" width="20" height="20" /> "Rollcall"</p>
            <h1 class="text-xl font-semibold tracking-tight">{title}</h1>
            {cause.map(|cause| view! { <Callout tone=Tone::Bad>{cause}</Callout> })}
            {content}
        </main>
    }
    .into_any()
}

fn token_form(console: &Console, next: &str) -> impl IntoView + use<> {
    let named = paths::place_of(next.split('?').next().unwrap_or_default(), "").map(|(cluster, _)| cluster);
    let cluster = named.filter(|named| console.clusters.names().any(|known| known == named));
    let cluster = cluster.unwrap_or_else(|| console.clusters.home().name().into());
    view! {
        <form class="flex flex-col gap-3" method="post" action=paths::at(paths::SIGN_IN)>
            <input type="hidden" name="next" value=next.to_owned() />
            <input type="hidden" name="cluster" value=cluster.clone() />
            <p class="cluster-mark self-start">{t!("cluster")} " " <strong>{cluster}</strong></p>
            <label class="flex flex-col gap-1.5 font-medium">
                {t!("sign-in-token")}
                <input class="input font-mono" type="password" name="token" autocomplete="off" required autofocus />
            </label>
            <p class="text-muted">{t!("sign-in-token-help")}</p>
            <button type="submit" class="button primary justify-center">{t!("sign-in")}</button>
        </form>
    }
}
