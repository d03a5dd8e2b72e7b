//! Values that both the list and the page of a ConfigMap or Secret show.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, WorkloadKind},
    change::reload::Reload,
};

use crate::{i18n::t, paths};

pub fn workload_link(cluster: &str, Reload { workload, .. }: &Reload) -> AnyView {
    let name =
        Name { namespace: workload.id.namespace.clone().unwrap_or_default(), name: workload.id.name.clone() };
    let href = WorkloadKind::of(&workload.id).map(|kind| paths::workload(cluster, kind, &name));
    view! {
        <a class="link font-mono text-xs" href=href>
            {format!("{} {}", workload.id.kind, name.name)}
        </a>
    }
    .into_any()
}

pub fn format_size(bytes: usize) -> String {
    if bytes < 10_000 {
        t!("size-bytes", count = bytes)
    } else {
        t!("size-kibibytes", count = bytes.div_ceil(1024))
    }
}
