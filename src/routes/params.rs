//! What the address says that a page is about.

use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
use rollcall_model::view::Name;

/// No link inside the app leads to another cluster, so this is not reactive.
pub fn use_cluster() -> String {
    use_params_map().read_untracked().get("cluster").unwrap_or_default()
}

/// Renders a page about one object, anew when the address names another, so that no state carries over.
pub fn about_object<V: IntoView + 'static>(
    page: impl Fn(Name) -> V + Clone + Send + 'static,
) -> impl IntoView {
    let params = use_params_map();
    let name = Memo::new(move |_| {
        let params = params.read();
        Some(Name { namespace: params.get("namespace").unwrap_or_default(), name: params.get("name")? })
    });
    view! { <For each=move || name.get() key=|name| (name.namespace.clone(), name.name.clone()) children=page /> }
}
