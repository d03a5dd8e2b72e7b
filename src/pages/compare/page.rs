//! The page's frame, and the choice of clusters.

use leptos::prelude::*;
use rollcall_model::view::{
    cluster::{Listed, Reachability},
    queries,
};

use super::{table::Comparison, templates::TemplateDiff};
use crate::{
    address::use_url,
    i18n::t,
    live,
    pages::cluster::{Brand, Preferences},
    paths,
    ui::{heading::PageHeading, notice::EmptyState, text::breakable},
};

const MAX_CLUSTERS: usize = 8;
/// This ends each name in the address, since a context's name can hold a comma. Alone, it stands for an empty choice.
const SEPARATOR: &str = "\n";

#[component]
pub fn ComparePage() -> impl IntoView {
    let url = use_url();
    let clusters = live::watch(|| Some(queries::clusters()));
    let names = clusters.memo(|all| Some(Vec::from_iter(all.iter().map(|listed| listed.name.clone()))));
    // Connecting to a cluster can run a credential plugin, so none is chosen for the user that is not connected yet.
    let is_connected = |listed: &&Listed| matches!(listed.health, Reachability::Connected { .. });
    let connected = untrack(|| {
        clusters.read(|all| Vec::from_iter(all.iter().filter(is_connected).map(|listed| listed.name.clone())))
    });
    let chosen = Memo::new(move |_| {
        let wanted = url
            .get("contexts")
            .map(|text| text.split(SEPARATOR).map(Into::into).collect())
            .or_else(|| connected.clone())
            .unwrap_or_default();
        Vec::from_iter(
            names.get().into_iter().flatten().filter(|name| wanted.contains(name)).take(MAX_CLUSTERS),
        )
    });
    let checkbox = move |name: String| {
        let (label, name) = (breakable(&name), StoredValue::new(name));
        let is_on = move || chosen.read().contains(&name.read_value());
        let is_disabled = move || !is_on() && chosen.read().len() == MAX_CLUSTERS;
        let change = move |is_on: bool| {
            let mut all = chosen.get_untracked();
            all.retain(|other| *other != *name.read_value());
            all.extend(is_on.then(|| name.get_value()));
            url.set(&[("contexts", &(all.join(SEPARATOR) + SEPARATOR))]);
        };
        view! {
            <label class="flex items-center gap-1.5 font-mono">
                <input
                    type="checkbox"
                    checked=is_on
                    prop:checked=is_on
                    disabled=is_disabled
                    on:change:target=move |event| change(event.target().checked())
                />
                <span>{label}</span>
            </label>
        }
    };
    let comparison = move |contexts: Vec<String>| {
        if contexts.len() < 2 {
            let help = t!("compare-choose-help", limit = MAX_CLUSTERS);
            return view! { <EmptyState title=t!("compare-choose")>{help}</EmptyState> }.into_any();
        }
        view! { <Comparison contexts /> }.into_any()
    };
    let breadcrumbs = vec![(t!("clusters"), paths::at(paths::CLUSTERS))];
    view! {
        <main class="mx-auto flex max-w-7xl flex-col gap-2 px-4 py-4 sm:px-6">
            <div class="flex items-center justify-between">
                <Brand />
                <Preferences />
            </div>
            <PageHeading title=t!("compare-clusters") breadcrumbs />
            <div class="card">
                <div class="card-heading" role="group" aria-label=t!("clusters")>
                    <For each=move || names.get().unwrap_or_default() key=Clone::clone children=checkbox />
                </div>
                <For each=move || [chosen.get()] key=Clone::clone children=comparison />
            </div>
            <TemplateDiff />
        </main>
    }
}
