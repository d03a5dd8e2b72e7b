//! The console. It is built twice: with `ssr` into the server, and with `hydrate` for the browser.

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
mod ui;

#[cfg(feature = "ssr")]
pub use cli::run;

#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    let root = leptos::prelude::document().document_element();
    paths::set_base(root.and_then(|root| root.get_attribute("data-base")).unwrap_or_default());
    leptos::mount::hydrate_body(app::App);
}
