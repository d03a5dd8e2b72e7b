//! The parameters of the current route.

use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
use rollcall_model::api::Name;

/// The name of the open cluster. It is not reactive, because switching clusters loads a new page.
pub fn use_cluster() -> String {
    use_params_map().read_untracked().get("cluster").unwrap_or_default()
}

/// Renders the page of the object that the address names. The page is built anew for another object, so that no state
/// carries over.
pub fn object_page<V: IntoView + 'static>(
    page: impl Fn(Name) -> V + Clone + Send + 'static,
) -> impl IntoView {
    let params = use_params_map();
    let name = Memo::new(move |_| {
        let params = params.read();
        Some(Name { namespace: params.get("namespace").unwrap_or_default(), name: params.get("name")? })
    });
    view! { <For each=move || name.get() key=|name| (name.namespace.clone(), name.name.clone()) children=page /> }
}
