//! The page that lists all pods.

use leptos::prelude::*;
use rollcall_model::{api::WorkloadKind, view::pods::Scope};

use super::table::PodTable;
use crate::{
    address::use_url,
    i18n::t,
    ui::{
        field::{TextFilter, Toggle},
        heading::PageHeading,
    },
};

#[component]
pub fn PodsPage() -> impl IntoView {
    let url = use_url();
    let scope = Signal::derive(move || Scope::All {
        namespace: url.get("namespace"),
        bare: url.get("bare").is_some(),
    });
    view! {
        <PageHeading title=t!("workloads", kind = WorkloadKind::Pod.name()) />
        <PodTable scope>
            <TextFilter
                key="namespace"
                label=t!("column-namespace")
                placeholder=t!("all-namespaces")
                mono=true
            />
            <Toggle key="bare" label=t!("bare-pods") />
        </PodTable>
    }
}
