//! What the address says that a page is about.

use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
use rollcall_model::view::Name;

use crate::{i18n::t, paths};

/// No link inside the app leads to another cluster, so this is not reactive.
pub fn use_cluster() -> String {
    use_params_map().read_untracked().get("cluster").unwrap_or_default()
}

/// Renders a page about one object, anew when the address names another, so that no state carries over.
pub fn about_object<V: IntoView + 'static>(page: fn(Name) -> V) -> impl IntoView {
    let params = use_params_map();
    let name = Memo::new(move |_| {
        let params = params.read();
        Some(Name { namespace: params.get("namespace")?, name: params.get("name")? })
    });
    view! { <For each=move || name.get() key=|name| (name.namespace.clone(), name.name.clone()) children=page /> }
}

/// The breadcrumbs down to a namespace, and on to one of its DaemonSets.
pub fn trail(cluster: &str, namespace: &str, daemon_set: Option<String>) -> Vec<(String, String)> {
    let mut trail = vec![
        (t!("daemonsets"), paths::daemon_sets(cluster)),
        (namespace.into(), paths::daemon_sets_in(cluster, namespace)),
    ];
    trail.extend(
        daemon_set.map(|name| {
            (name.clone(), paths::daemon_set(cluster, &Name { namespace: namespace.into(), name }))
        }),
    );
    trail
}
