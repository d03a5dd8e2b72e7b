//! What the address says that a page is about.

use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
use rollcall_model::{view::Name, workload::WorkloadKind};

use crate::{i18n::t, paths};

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

/// The breadcrumbs down to a namespace, and on to one of its workloads.
pub fn trail(
    cluster: &str,
    kind: WorkloadKind,
    namespace: &str,
    workload: Option<String>,
) -> Vec<(String, String)> {
    let mut trail = vec![
        (t!("workloads", kind = kind.name()), paths::workloads(cluster, kind)),
        (namespace.into(), paths::workloads_in(cluster, kind, namespace)),
    ];
    let address = |name| paths::workload(cluster, kind, &Name { namespace: namespace.into(), name });
    trail.extend(workload.map(|name| (name.clone(), address(name))));
    trail
}
