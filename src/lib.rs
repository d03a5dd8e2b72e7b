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
pub async fn hydrate() {
    use app::App;
    use leptos::prelude::*;

    console_error_panic_hook::set_once();
    let root = document().document_element();
    paths::set_base(root.and_then(|root| root.get_attribute("data-base")).unwrap_or_default());
    let (seed, mut code) = (live::Seed::from_document(), Err(rollcall_model::problem::Problem::Loading));
    // Without it the page cannot be taken over, and stays as the server sent it.
    if seed.has_deferred() {
        let Ok(loaded) = pages::deferred::load().await else { return };
        code = Ok(loaded);
    }
    leptos::mount::hydrate_body(move || view! { <App seed code /> });
}
