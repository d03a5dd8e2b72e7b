//! The console. It is built twice: with `ssr` into the server, and with `hydrate` for the browser.
//!
//! Each module imports only those before it in this list:
//!
//! `browser`, `i18n`, `paths`, `address`, `ui`, `live`, `shared`, `pages`, `app`, `server`, `cli`.

mod address;
mod app;
mod browser;
#[cfg(feature = "ssr")]
mod cli;
mod i18n;
mod live;
mod pages;
mod paths;
#[cfg(feature = "ssr")]
mod server;
mod shared;
mod ui;

#[cfg(feature = "ssr")]
pub use cli::run;

#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub async fn hydrate() {
    use app::App;
    use leptos::prelude::*;
    use shared::lazy::LazyCode;

    console_error_panic_hook::set_once();
    let root = document().document_element();
    paths::set_base(root.and_then(|root| root.get_attribute("data-base")).unwrap_or_default());
    let initial_data = live::InitialData::from_document();
    let mut code = LazyCode::Pending;
    if initial_data.has_lazy_view() {
        code = app::load_lazy_code().await;
    }
    // Without the code of a view that the server rendered, the page cannot be hydrated. It stays as it was sent.
    if matches!(code, LazyCode::Failed) {
        return;
    }
    leptos::mount::hydrate_body(move || view! { <App initial_data code /> });
}
