//! The HTML document around the app.

use axum::http::{HeaderMap, HeaderValue, header, request::Parts};
use leptos::prelude::*;
use leptos_axum::ResponseOptions;

use super::auth::cookie;
use crate::{
    app::App,
    i18n::Language,
    live::{SEED_ELEMENT, Seed},
    paths,
};

pub fn app() -> impl IntoView {
    let headers = with_context(|request: &Parts| request.headers.clone()).unwrap_or_default();
    let nonce = use_nonce().map(|nonce| nonce.to_string()).unwrap_or_default();
    let policy = format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; style-src 'self' 'nonce-{nonce}'; \
         img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    );
    if let (Some(response), Ok(policy)) = (use_context::<ResponseOptions>(), HeaderValue::try_from(policy)) {
        response.insert_header(header::CONTENT_SECURITY_POLICY, policy);
    }
    let seed = Seed::at(rollcall_reconciler::now());
    provide_context(seed.clone());
    let (script, wasm) = (paths::at("/pkg/rollcall.js"), paths::at("/pkg/rollcall.wasm"));
    let start = format!(
        "import load, {{ hydrate }} from '{script}'; await load({{ module_or_path: '{wasm}' }}); hydrate();"
    );
    document(&headers, move || {
        view! {
            <App />
            // A closure, so that it is written after the pages have put their views in the seed.
            {move || view! { <script type="application/json" id=SEED_ELEMENT inner_html=seed.to_script()></script> }}
            <link rel="preload" href=wasm r#as="fetch" crossorigin="anonymous" />
            <script type="module" nonce=nonce inner_html=start></script>
        }
    })
}

pub fn document<V: IntoView + 'static, F: FnOnce() -> V>(
    headers: &HeaderMap,
    body: F,
) -> impl IntoView + use<V, F> {
    let accepted = headers.get(header::ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
    let language = Language::from_tag(cookie(headers, "rollcall-language").or(accepted).unwrap_or_default());
    let theme = ["light", "dark"].into_iter().find(|theme| cookie(headers, "rollcall-theme") == Some(theme));
    provide_context(language);
    view! {
        <!DOCTYPE html>
        <html lang=language.tag() data-theme=theme data-base=paths::base()>
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>"Rollcall"</title>
                <link rel="icon" href=paths::at(paths::ICON) />
                <link rel="stylesheet" href=paths::at("/pkg/rollcall.css") />
            </head>
            <body>{body()}</body>
        </html>
    }
}
