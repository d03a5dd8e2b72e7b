//! The top of the first page: what needs an operator now.

use leptos::prelude::*;
use rollcall_model::{
    api::{Kind, Name, WorkloadKind::DaemonSet},
    view::{
        attention::{Attention, MostUrgent},
        queries,
    },
};

use crate::{
    address::{use_cluster, use_url},
    i18n::{code, describe, t},
    live, paths,
    shared::badges::cannot_tell_badge,
    ui::{
        notice::{Tone, badge},
        text::breakable,
    },
};

struct Item {
    href: String,
    name: String,
    why: String,
}

#[component]
pub fn NeedsAttention() -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let attention = live::watch(move || Some(queries::attention(url.get("namespace"))));
    let cards = move |Attention { gaps, stuck, sick, left_out }: &Attention| {
        let doubt = |kinds: &[Kind]| match kinds.iter().find(|kind| left_out.contains(kind)) {
            _ if live::is_any_stale(kinds) => Some(t!("attention-stale")),
            hidden => hidden.map(|kind| t!("attention-hidden", kind = code(kind))),
        };
        let item = |name: &Name, tab, why| Item {
            href: paths::workload(&cluster, DaemonSet, name) + tab,
            name: name.to_string(),
            why,
        };
        let gap = |(name, count, tainted): &(Name, usize, usize)| {
            item(
                name,
                "",
                if *count == 0 {
                    t!("gap-no-nodes")
                } else if count == tainted {
                    t!("gap-by-taints", count = *count)
                } else {
                    t!("gap-on-nodes", count = *count)
                },
            )
        };
        let stall = |(name, cause): &(Name, Option<_>)| {
            item(
                name,
                "?tab=rollout",
                cause.as_ref().map_or_else(|| t!("stuck-halted"), |cause| describe("stall", cause)),
            )
        };
        let node = |(name, health): &(String, _)| Item {
            href: paths::node(&cluster, name),
            name: name.clone(),
            why: describe("fitness", health),
        };
        let by_status = url.with(&[("sort", "status"), ("order", "")]);
        let unhealthy_nodes = paths::nodes(&cluster) + "?only=unhealthy";
        let no_nodes = MostUrgent { first: Vec::new(), total: 0 };
        let sick = sick.as_ref().unwrap_or(&no_nodes);
        let [of_stuck, of_gaps, of_sick] = [
            doubt(&[Kind::DaemonSets, Kind::Pods, Kind::ControllerRevisions]),
            doubt(&[Kind::DaemonSets, Kind::Pods, Kind::Nodes]),
            doubt(&[Kind::Nodes]),
        ];
        view! {
            <div class="attention readings" role="group" aria-label=t!("attention")>
                {card(t!("attention-stuck"), Tone::Bad, stuck, stall, by_status, of_stuck)}
                {card(t!("attention-gaps"), Tone::Warn, gaps, gap, paths::coverage(&cluster), of_gaps)}
                {card(t!("attention-sick"), Tone::Bad, sick, node, unhealthy_nodes, of_sick)}
            </div>
        }
    };
    // If the view fails, this shows nothing, because the list below it says why.
    view! {
        <div class="contents" class:stale=attention.is_stale>
            {move || attention.read(&cards)}
        </div>
    }
}

/// `all` is the address of the whole list, and `doubt` says why the list may be too short.
fn card<T>(
    title: String,
    tone: Tone,
    urgent: &MostUrgent<T>,
    item: impl Fn(&T) -> Item,
    all: String,
    doubt: Option<String>,
) -> AnyView {
    let line = |Item { href, name, why }| {
        view! {
            <li>
                <a class="link min-w-0 font-mono" href=href>
                    {breakable(&name)}
                </a>
                " "
                <span class="shrink-0 text-muted">{why}</span>
            </li>
        }
    };
    let count = match (urgent.total, &doubt) {
        (0, Some(_)) => cannot_tell_badge(),
        (0, None) => badge(Tone::Good, t!("attention-none")).into_any(),
        (total, _) => badge(tone, total.to_string()).into_any(),
    };
    view! {
        <section class="card" aria-label=title.clone()>
            <div class="flex items-baseline gap-2">
                <h2 class="font-semibold">{title.clone()}</h2>
                {count}
                {(urgent.total > urgent.first.len())
                    .then(|| {
                        view! {
                            <a class="link ml-auto" href=all>
                                {t!("attention-all")}
                            </a>
                        }
                    })}
            </div>
            <ul>{urgent.first.iter().map(item).map(line).collect_view()}</ul>
            {doubt.map(|doubt| view! { <p class="mt-1.5 text-xs text-muted">{doubt}</p> })}
        </section>
    }
    .into_any()
}
