//! The command palette: any object, any page, and any action of the page that is open.

use leptos::{ev::KeyboardEvent, prelude::*};
use leptos_router::{NavigateOptions, hooks::use_navigate};
use rollcall_model::{
    api::{ConfigKind, WorkloadKind},
    view::{find::Hit, queries},
};

use crate::{
    address::use_cluster,
    browser,
    i18n::t,
    live, paths,
    ui::{dialog::Dialog, text::breakable},
};

#[derive(Clone, PartialEq)]
struct Entry {
    label: String,
    note: String,
    /// An entry without an address presses the page's control that has its label.
    address: Option<String>,
}

#[component]
pub fn Palette(on_close: Callback<()>) -> impl IntoView {
    let cluster = use_cluster();
    let typed = RwSignal::new(String::new());
    let active = RwSignal::new(0);
    let navigate = StoredValue::new_local(use_navigate());
    let hits = live::watch(move || Some(queries::find(typed.get())));
    let entries = Memo::new(move |_| {
        let typed = typed.get();
        let hits = hits.read(Clone::clone).unwrap_or_default();
        let wanted = typed.trim().to_lowercase();
        // The commands are collected again for each key, because the page may have been loading when the palette
        // opened.
        let mut entries = commands(&cluster);
        entries.retain(|entry| entry.label.to_lowercase().contains(&wanted));
        entries.sort_by_key(|entry| entry.label.to_lowercase() != wanted);
        if !wanted.is_empty() {
            // Until the answer has come, the hits are those for an earlier text.
            let name = wanted.rsplit('/').next().unwrap_or_default();
            entries.extend(
                hits.iter().filter(|hit| hit.name.name.contains(name)).map(|hit| object(&cluster, hit)),
            );
            entries.extend(ConfigKind::ALL.map(|kind| search_in(&cluster, kind, typed.trim())));
        }
        entries
    });
    let choose = move |index: usize| {
        let Some(Entry { label, address, .. }) = entries.read_untracked().get(index).cloned() else { return };
        match address {
            Some(_) if !browser::may_leave() => {}
            Some(address) => {
                navigate.read_value()(&address, NavigateOptions { resolve: false, ..Default::default() })
            }
            None => browser::press_control(&label),
        }
        on_close.run(());
    };
    let on_key = move |event: KeyboardEvent| {
        let count = entries.read().len().max(1);
        match event.key().as_str() {
            "ArrowDown" => active.set((active.get() + 1) % count),
            "ArrowUp" => active.set((active.get() + count - 1) % count),
            // An input method uses Enter to confirm a word.
            "Enter" if !event.is_composing() => choose(active.get()),
            _ => return,
        }
        event.prevent_default();
        if let Some(index) = active.try_get() {
            browser::scroll_to_id(&option_id(index));
        }
    };
    let option = move |(index, Entry { label, note, .. }): (usize, Entry)| {
        view! {
            <li
                role="option"
                id=option_id(index)
                aria-selected=move || (active.get() == index).to_string()
                on:click=move |_| choose(index)
            >
                <span>{breakable(&label)}</span>
                " "
                <span class="shrink-0 text-xs text-muted">{note}</span>
            </li>
        }
    };
    view! {
        <Dialog title=t!("palette") on_close>
            <input
                class="input"
                role="combobox"
                aria-label=t!("palette")
                aria-expanded="true"
                aria-controls="palette"
                aria-activedescendant=move || option_id(active.get())
                placeholder=t!("palette-hint")
                maxlength="320"
                autocomplete="off"
                spellcheck="false"
                on:input:target=move |event| {
                    typed.set(event.target().value());
                    active.set(0);
                }
                on:keydown=on_key
            />
            <ul class="palette" id="palette" role="listbox" aria-label=t!("palette")>
                {move || entries.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
        </Dialog>
    }
}

fn option_id(index: usize) -> String {
    format!("palette-{index}")
}

fn commands(cluster: &str) -> Vec<Entry> {
    let controls =
        browser::controls().into_iter().map(|label| Entry { label, note: t!("palette-here"), address: None });
    let kinds = [WorkloadKind::DaemonSet, WorkloadKind::Deployment, WorkloadKind::StatefulSet];
    let workloads =
        kinds.map(|kind| (t!("apply-create", kind = kind.name()), paths::new_workload(cluster, kind, &[])));
    let configs = ConfigKind::ALL
        .map(|kind| (t!("apply-create", kind = kind.name()), paths::configs(cluster, kind) + "/new"));
    let pages = workloads.into_iter().chain(configs).chain([(t!("add-node"), paths::join(cluster))]);
    let mut entries = Vec::from_iter(controls);
    for (label, address) in pages {
        if entries.iter().all(|entry| entry.label != label) {
            entries.push(Entry { label, note: String::new(), address: Some(address) });
        }
    }
    entries
}

fn object(cluster: &str, Hit { kind, name }: &Hit) -> Entry {
    match *kind {
        Some(kind) => Entry {
            label: name.to_string(),
            note: kind.name().into(),
            address: Some(paths::workload(cluster, kind, name)),
        },
        None => Entry {
            label: name.name.clone(),
            note: t!("palette-node"),
            address: Some(paths::node(cluster, &name.name)),
        },
    }
}

/// The palette only links to a search, because ConfigMaps and Secrets are not watched until somebody opens their
/// list.
fn search_in(cluster: &str, kind: ConfigKind, text: &str) -> Entry {
    let address = paths::with_query(paths::configs(cluster, kind), [("search", text)].into_iter());
    Entry {
        label: t!("palette-search-in", kind = kind.name(), text = text),
        note: String::new(),
        address: Some(address),
    }
}
