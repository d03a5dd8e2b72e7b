//! The page that holds the app: its first render, the data behind that, and the scripts that hydrate it.

use axum::http::{HeaderValue, header, request::Parts};
use leptos::prelude::*;
use leptos_axum::ResponseOptions;

use super::{
    assets,
    document::{document, language},
};
use crate::{
    app::{App, load_lazy_code},
    live::{INITIAL_DATA_ELEMENT, InitialData},
};

/// Only an optimized site has this file.
const LAZY_WASM: &str = "pkg/split_deferred.wasm";

pub fn app_page() -> impl IntoView {
    let headers = with_context(|request: &Parts| request.headers.clone()).unwrap_or_default();
    let nonce = use_nonce().map(|nonce| nonce.to_string()).unwrap_or_default();
    let policy = format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; style-src 'self' 'nonce-{nonce}'; \
         img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    );
    if let (Some(response), Ok(policy)) = (use_context::<ResponseOptions>(), HeaderValue::try_from(policy)) {
        response.insert_header(header::CONTENT_SECURITY_POLICY, policy);
    }
    let initial_data = InitialData::at(rollcall_reconciler::now());
    let code = load_lazy_code().into_inner();
    let [script, wasm, bridge, lazy_wasm] =
        ["pkg/rollcall.js", "pkg/rollcall.wasm", "js/bridge.js", LAZY_WASM].map(assets::url);
    let [messages, lazy_messages] = ["locales", "locales/lazy"]
        .map(|folder| assets::url(&format!("{folder}/{}.ftl", language(&headers).tag())));
    let hydration_script = format!(
        "import load, {{ hydrate }} from '{script}'; const loading = load({{ module_or_path: '{wasm}' }}); \
         const text = async (url) => {{ const answer = await fetch(url); if (!answer.ok) throw answer; return answer.text(); }}; \
         self.rollcallFetchLazyMessages = () => text('{lazy_messages}'); \
         self.rollcallMessages = await text('{messages}'); await loading; hydrate();"
    );
    let preload =
        |href: String| view! { <link rel="preload" href=href r#as="fetch" crossorigin="anonymous" /> };
    // The bridge draws the node grid, so the first frame waits for it, and not for the wasm.
    document(&headers, Some(bridge), move || {
        view! {
            <App initial_data=initial_data.clone() code />
            // This is a closure so that it is rendered after the pages have put their views in the initial data.
            {move || {
                view! {
                    <script
                        type="application/json"
                        id=INITIAL_DATA_ELEMENT
                        inner_html=initial_data.to_script()
                    ></script>
                    {(initial_data.has_lazy_view() && assets::exists(LAZY_WASM))
                        .then(|| [lazy_wasm.clone(), lazy_messages.clone()].map(preload))}
                }
            }}
            // The wasm is not preloaded, because it would compete with the first frame for the network and a core.
            <script type="module" nonce=nonce inner_html=hydration_script></script>
        }
    })
}
