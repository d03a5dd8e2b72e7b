//! All nodes, grouped by why they have or lack a DaemonSet's pod.

use leptos::prelude::*;
use rollcall_model::view::{
    Name, Topic,
    explain::{Explanation, Group, LINKED_NODES, Standing},
};

use crate::{
    i18n::{account, t},
    live,
    routes::use_cluster,
    shared::{
        badges::standing_badge,
        fixes::Fixing,
        links::node_links,
        rights::left_out,
        scheduling::{doubts, evidence},
    },
    ui::notice::more,
};

#[component]
pub fn Explain(name: StoredValue<Name>) -> impl IntoView {
    let (cluster, fixing) = (use_cluster(), Fixing::new());
    let explanation = live::watch::<Explanation>(move || Some(Topic::Explanation(name.get_value())));
    let list = move |explanation: &Explanation| {
        let item = |group: &Group| {
            view! {
                <li>
                    <div>{standing_badge(group.account.standing)}</div>
                    <div class="flex flex-col gap-1.5">
                        <p class="wrap-anywhere">{t!("nodes-because", count = group.count, why = account(&group.account))}</p>
                        {(group.account.standing != Standing::Running).then(|| node_links(&cluster, group.nodes.iter().take(LINKED_NODES).map(|(name, _)| name), group.count))}
                        {evidence(group)}
                    </div>
                    {fixing.buttons(&explanation.daemon_set, group)}
                </li>
            }
        };
        view! {
            <ul class="verdicts readings">{explanation.groups.iter().map(item).collect_view()}</ul>
            {more(explanation.ungrouped).map(|rest| view! { <p class="card-note">{rest}</p> })}
            {doubts(&explanation.doubts, "card-note")}
            {left_out(&explanation.left_out)}
        }
    };
    view! {
        <section class="card xl:col-span-2" aria-label=t!("explanation")>
            <div class="card-heading"><h2>{t!("explanation")}</h2></div>
            {explanation.show(list)}
        </section>
        {fixing.dialog()}
    }
}
