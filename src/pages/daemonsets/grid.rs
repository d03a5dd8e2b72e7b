//! The node grid: one cell for each node.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, keys::ZONE_LABEL},
    view::{fleet::Grid, grouping::GroupName, queries, state::NodeState},
};

use super::pods::PODS_BY_NODE_ID;
use crate::{
    address::{UrlState, use_url},
    browser,
    i18n::{code, describe, t},
    live,
    shared::{
        badges::{cell_class, node_state_badge},
        rights::left_out_notes,
    },
    ui::{
        field::Select,
        grid::{cells, size_class},
    },
};

/// The index of a cell's group, and the cell's index within it.
type CellPosition = (usize, usize);

#[component]
pub fn NodeGrid(name: StoredValue<Name>) -> impl IntoView {
    let url = use_url();
    let label = move || group_label(url);
    let grid = live::watch(move || Some(queries::grid(name.get_value(), label())));
    let keys = Memo::new(move |_| grid.read(|grid| grid.label_keys.clone()).unwrap_or_default());
    let totals = Memo::new(move |_| grid.read(|grid| grid.totals).unwrap_or_default());

    // The grid carries no names. The server is asked about the one cell under the pointer.
    let hovered = RwSignal::new(None::<CellPosition>);
    let clicked = RwSignal::new(None::<CellPosition>);
    let answer = live::watch(move || {
        hovered.get().map(|(group, cell)| queries::grid_cell(name.get_value(), label(), group, cell))
    });
    let row_at = move |position: Option<CellPosition>| {
        answer.read(|(of, row)| (Some(*of) == position).then(|| row.clone())).flatten()
    };
    Effect::new(move || {
        if let Some(row) = row_at(clicked.get()) {
            clicked.set(None);
            url.set(&[("search", &row.node), ("state", ""), ("revision", "")]);
            browser::scroll_to_id(PODS_BY_NODE_ID);
        }
    });
    let caption = move || match row_at(hovered.get()) {
        Some(row) => {
            let pods = row
                .pods
                .iter()
                .map(|pod| format!("{} {}", pod.name, pod.status))
                .collect::<Vec<_>>()
                .join(", ");
            view! {
                <strong class="font-mono font-medium text-ink">{row.node}</strong>
                {node_state_badge(row.state)}
                <span class="truncate font-mono">{pods}</span>
            }
            .into_any()
        }
        None => t!("grid-hint").into_any(),
    };

    let point_at = move |position: CellPosition| {
        if hovered.get_untracked() != Some(position) {
            hovered.set(Some(position));
        }
    };
    let group = move |(index, group_name): (usize, &GroupName)| {
        let title = group_title(group_name);
        let states = grid.memo(move |grid| Some(grid.groups.get(index)?.cells.clone()));
        let states = Signal::derive(move || states.get().unwrap_or_default());
        let title_in_label = title.clone();
        let block = cells(
            Signal::derive(move || summary(&title_in_label, &states.read())),
            &NodeState::ALL.map(cell_class),
            states,
            move |cell| point_at((index, cell)),
            move |cell| {
                point_at((index, cell));
                clicked.set(Some((index, cell)));
            },
        );
        view! {
            <div>
                <p class="mb-2 flex gap-2 font-mono text-xs">
                    <span class="truncate">{title}</span>
                    <span class="text-muted">{move || states.read().len()}</span>
                </p>
                {block}
            </div>
        }
    };
    let layout = |grid: &Grid| {
        let names = Vec::from_iter(grid.groups.iter().map(|group| group.name.clone()));
        (size_class(grid.totals.iter().sum()), names, grid.left_out.clone())
    };
    view! {
        <section class="card flex flex-1 flex-col" class:stale=grid.is_stale aria-label=t!("nodes")>
            <div class="card-heading">
                <h2 class="mr-auto">{t!("nodes")}</h2>
                <GroupBy keys />
            </div>
            {grid
                .show_part(
                    layout,
                    move |(size, names, hidden_kinds)| {
                        view! {
                            <div class=format!(
                                "cell-groups readings {size}",
                            )>{names.iter().enumerate().map(group).collect_view()}</div>
                            <p class="grid-caption">{caption}</p>
                            {legend(url, totals)}
                            {left_out_notes(hidden_kinds)}
                        }
                    },
                )}
        </section>
    }
}

/// The menu that picks the label by which nodes are grouped. [`group_label`] reads the choice.
#[component]
pub fn GroupBy(keys: Memo<Vec<String>>) -> impl IntoView {
    let options =
        Signal::derive(move || keys.get().into_iter().map(|key| (key.clone(), key)).collect::<Vec<_>>());
    view! { <Select key="group" label=t!("group-by") options default=ZONE_LABEL.to_owned() /> }
}

pub fn group_label(url: UrlState) -> String {
    url.get("group").unwrap_or(ZONE_LABEL.into())
}

pub fn group_title(name: &GroupName) -> String {
    match name {
        GroupName::Value(value) if value.is_empty() => t!("group-empty"),
        GroupName::Value(value) => value.clone(),
        GroupName::Others => t!("group-others"),
        GroupName::Unlabelled => t!("group-unlabelled"),
    }
}

/// Describes a group of cells in words, for screen readers.
fn summary(title: &str, cells: &[u8]) -> String {
    let counted =
        NodeState::ALL.map(|state| (state, cells.iter().filter(|&&cell| cell == state as u8).count()));
    let parts = counted
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(state, count)| format!("{} {count}", describe("node", state)));
    format!("{title}: {}", parts.collect::<Vec<_>>().join(", "))
}

/// Each entry of the legend is also a link that filters the table of pods.
fn legend(url: UrlState, totals: Memo<[usize; 7]>) -> impl IntoView {
    let entry = |state: NodeState| {
        let chosen = url.choice("state") == Some(state);
        let total = move || totals.read()[state as usize];
        let href = url.with(&[
            ("state", &if chosen { String::new() } else { code(&state) }),
            ("search", ""),
            ("revision", ""),
        ]);
        view! {
            <a
                href=href
                data-noscroll
                aria-current=chosen.then_some("true")
                class=("text-muted", move || total() == 0)
            >
                {node_state_badge(state)}
                " "
                <span class="font-semibold tabular-nums">{total}</span>
            </a>
        }
    };
    view! {
        <nav class="legend" aria-label=t!("legend")>
            {NodeState::ALL.map(entry)}
        </nav>
    }
}
