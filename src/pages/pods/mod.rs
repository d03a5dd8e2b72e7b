//! The pages of pods, and the table of them that other pages hold.

mod detail;
mod table;
mod terminal;

use leptos::prelude::*;
use rollcall_model::{view::pods::Scope, workload::WorkloadKind};

pub use self::{
    detail::PodPage,
    table::{PodTable, status_badge},
};
use crate::{
    i18n::t,
    ui::{
        field::{TextFilter, Toggle},
        heading::PageHeading,
        url::use_url,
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
            <TextFilter key="namespace" label=t!("column-namespace") placeholder=t!("all-namespaces") mono=true />
            <Toggle key="bare" label=t!("bare-pods") />
        </PodTable>
    }
}
