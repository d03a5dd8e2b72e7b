//! All nodes, grouped by why they have or lack a DaemonSet's pod.

use leptos::prelude::*;
use rollcall_model::{
    api::Name,
    change::Fix,
    object::accepted_gaps::NO_NODES,
    view::{
        explain::{Explanation, Group, LINKED_NODES, NodeVerdict},
        queries,
    },
};

use crate::{
    address::use_cluster,
    i18n::{describe, describe_node, t},
    live,
    shared::{
        badges::verdict_badge,
        fixes::NodeFixes,
        lazy::{LazyView, lazy_view},
        links::node_links,
        rights::left_out_notes,
        scheduling::{acceptance_note, group_notes, unchecked_rule_notes},
    },
    ui::{
        notice::{Tone, and_more, badge},
        text::breakable,
    },
};

#[component]
pub fn NodeExplanations(name: StoredValue<Name>) -> impl IntoView {
    let cluster = use_cluster();
    let fixes = NodeFixes::new();
    let explanation = live::watch(move || Some(queries::explanation(name.get_value())));
    let without_groups = |found: &Explanation| Explanation { groups: Vec::new(), ..found.clone() };
    let list = move |outline: &Explanation| {
        let (cluster, daemon_set) = (cluster.clone(), outline.daemon_set.clone());
        let needs_nodes = outline.has_no_nodes && outline.no_nodes_accepted.is_none();
        let item = move |group: &Group| {
            let links = (group.account.standing != NodeVerdict::Running).then(|| {
                let names = group.nodes.iter().take(LINKED_NODES).map(|(name, _)| name);
                node_links(&cluster, names, group.count)
            });
            let buttons = if needs_nodes {
                fixes.buttons(&daemon_set, group).into_any()
            } else {
                fixes.folded_buttons(&daemon_set, group)
            };
            view! {
                <li>
                    <div>{verdict_badge(&group.account)}</div>
                    <div class="flex flex-col gap-1.5">
                        <p class="wrap-anywhere">
                            {breakable(
                                &t!("nodes-because", count = group.count, why = describe_node(&group.account)),
                            )}
                        </p>
                        {links}
                        {group_notes(&cluster, group)}
                    </div>
                    {buttons}
                </li>
            }
        };
        view! {
            <ul class="verdicts readings">
                {outline.has_no_nodes.then(|| no_nodes_item(outline, fixes))}
                {explanation.each(|found| &found.groups, item)}
            </ul>
            {outline
                .acceptance_problem
                .as_ref()
                .map(|problem| view! { <p class="card-note text-warn">{describe("problem", problem)}</p> })}
            {and_more(outline.ungrouped).map(|rest| view! { <p class="card-note">{rest}</p> })}
            {unchecked_rule_notes(&outline.doubts, "card-note")}
            {left_out_notes(&outline.left_out)}
        }
    };
    let is_making_room = Memo::new(move |_| explanation.read(|found| found.is_making_room) == Some(true));
    view! {
        {move || is_making_room.get().then(|| lazy_view(LazyView::MakingRoom(name)))}
        <section class="card xl:col-span-2" class:stale=explanation.is_stale aria-label=t!("explanation")>
            <div class="card-heading">
                <h2>{t!("explanation")}</h2>
            </div>
            {explanation.show_part(without_groups, list)}
        </section>
        {fixes.dialog()}
    }
}

fn no_nodes_item(explanation: &Explanation, fixes: NodeFixes) -> impl IntoView + use<> {
    let accepted = explanation.no_nodes_accepted.as_ref();
    let (tone, word, fix) = match accepted {
        Some(_) => (Tone::Quiet, t!("gap-accepted"), Fix::CountGap { gap: NO_NODES.into() }),
        None => {
            (Tone::Bad, t!("gap-no-nodes"), Fix::AcceptGap { gap: NO_NODES.into(), reason: String::new() })
        }
    };
    view! {
        <li>
            <div>{badge(tone, word)}</div>
            <div class="flex flex-col gap-1.5">
                <p>{t!("gap-no-nodes-help")}</p>
                {accepted.map(acceptance_note)}
            </div>
            <div class="flex justify-end">{fixes.button(&explanation.daemon_set, &fix, None)}</div>
        </li>
    }
}
