//! One DaemonSet: its heading and its tabs.

use leptos::prelude::*;
use rollcall_model::view::{Name, Topic, detail::Detail};

use super::{
    delete::DeleteDialog, events::EventsTab, marks::health_badge, overview::OverviewTab,
    relabel::RelabelDialog, yaml::YamlTab,
};
use crate::{
    i18n::t,
    live,
    pages::route::{about_object, trail, use_cluster},
    paths,
    ui::{heading::PageHeading, notice::problem_state, url::use_url},
};

#[component]
pub fn DetailPage() -> impl IntoView {
    about_object(page)
}

fn page(name: Name) -> impl IntoView {
    let (url, cluster) = (use_url(), use_cluster());
    let (address, edit_address) =
        (paths::daemon_set(&cluster, &name), paths::edit_daemon_set(&cluster, &name));
    let clone_address =
        paths::new_daemon_set(&cluster, &[("namespace", &name.namespace), ("clone", &name.name)]);
    let (title, trail) = (name.name.clone(), trail(&cluster, &name.namespace, None));
    let name = StoredValue::new(name);
    let detail = live::watch::<Detail>(move || Some(Topic::DaemonSet(name.get_value())));
    let problem = Memo::new(move |_| detail.problem());
    let tab = Memo::new(move |_| ["events", "yaml"].into_iter().find(|tab| url.text("tab") == *tab));
    let tab_link = |key: Option<&'static str>, label: String| {
        let href = key.map_or(address.clone(), |key| format!("{address}?tab={key}"));
        view! { <a href=href aria-current=move || (tab.get() == key).then_some("page")>{label}</a> }
    };
    // The dialog keeps the UID that it opened on, so it can never delete a successor of the same name.
    let deleting = RwSignal::new(None::<String>);
    let is_missing = move || problem.read().is_some();
    let action = move |href: String, label: String| {
        view! { <a class="button" role="link" href=move || (!is_missing()).then(|| href.clone()) aria-disabled=move || is_missing().to_string()>{label}</a> }
    };
    let relabelling = RwSignal::new(false);
    let status = move || move || detail.read(|detail| health_badge(detail.health));
    view! {
        <PageHeading title trail status>
            {action(edit_address.clone(), t!("edit"))}
            {action(format!("{edit_address}?view=yaml"), t!("edit-yaml"))}
            <button type="button" class="button" disabled=is_missing on:click=move |_| relabelling.set(true)>{t!("edit-labels")}</button>
            {action(clone_address, t!("clone"))}
            <button
                type="button"
                class="button text-bad"
                disabled=is_missing
                on:click=move |_| deleting.set(detail.read(|detail| detail.daemon_set.meta.uid.clone()))
            >
                {t!("delete-daemonset")}
            </button>
        </PageHeading>
        <nav class="tabs" aria-label=t!("tabs")>
            {tab_link(None, t!("tab-overview"))} {tab_link(Some("events"), t!("tab-events"))} {tab_link(Some("yaml"), t!("tab-yaml"))}
        </nav>
        {move || match (problem.get(), tab.get()) {
            (Some(problem), _) => problem_state(&problem).into_any(),
            (_, Some("events")) => view! { <EventsTab name /> }.into_any(),
            (_, Some(_)) => view! { <YamlTab name detail /> }.into_any(),
            (_, None) => view! { <OverviewTab name detail /> }.into_any(),
        }}
        <Show when=move || relabelling.get()>
            <RelabelDialog names=vec![name.get_value()] on_close=Callback::new(move |()| relabelling.set(false)) />
        </Show>
        {move || deleting.get().map(|uid| view! { <DeleteDialog name uid on_close=Callback::new(move |()| deleting.set(None)) /> })}
    }
}
