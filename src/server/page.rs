//! The HTML document around the app.

use axum::http::{HeaderMap, HeaderValue, header, request::Parts};
use leptos::prelude::*;
use leptos_axum::ResponseOptions;

use super::{assets, auth::cookie};
use crate::{
    app::App,
    i18n::Language,
    live::{SEED_ELEMENT, Seed},
    pages::deferred,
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
    let code = deferred::load().into_inner();
    let [script, wasm, bridge, more_wasm] =
        ["pkg/rollcall.js", "pkg/rollcall.wasm", "js/bridge.js", "pkg/split_deferred.wasm"]
            .map(assets::address);
    let messages = assets::address(&format!("locales/{}.ftl", language(&headers).tag()));
    let start = format!(
        "import load, {{ hydrate }} from '{script}'; const loading = load({{ module_or_path: '{wasm}' }}); \
         self.rollcallMessages = await (await fetch('{messages}')).text(); await loading; hydrate();"
    );
    let preload =
        |href: String| view! { <link rel="preload" href=href r#as="fetch" crossorigin="anonymous" /> };
    document(&headers, move || {
        view! {
            <App seed=seed.clone() code />
            // A closure, so that it is written after the pages have put their views in the seed.
            {move || view! {
                <script type="application/json" id=SEED_ELEMENT inner_html=seed.to_script()></script>
                {(seed.has_deferred() && !cfg!(debug_assertions)).then(|| preload(more_wasm.clone()))}
            }}
            // It draws the node grid, and need not wait for the rest.
            <script type="module" src=bridge></script>
            {[wasm, messages].map(preload)}
            <script type="module" nonce=nonce inner_html=start></script>
        }
    })
}

pub fn document<V: IntoView + 'static, F: FnOnce() -> V>(
    headers: &HeaderMap,
    body: F,
) -> impl IntoView + use<V, F> {
    let language = language(headers);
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
                <link rel="stylesheet" href=assets::address("pkg/rollcall.css") />
            </head>
            <body>{body()}</body>
        </html>
    }
}

fn language(headers: &HeaderMap) -> Language {
    let accepted = headers.get(header::ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
    Language::from_tag(cookie(headers, "rollcall-language").or(accepted).unwrap_or_default())
}
