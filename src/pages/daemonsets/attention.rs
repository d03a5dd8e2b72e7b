//! The top of the first page: what needs an operator now.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, WorkloadKind::DaemonSet},
    view::{
        attention::{Attention, MostUrgent},
        queries,
    },
};

use crate::{
    address::{use_cluster, use_url},
    i18n::{describe, t},
    live, paths,
    ui::notice::{Tone, badge},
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
    let cards = move |Attention { gaps, stuck, sick }: &Attention| {
        let item = |name: &Name, tab, why| Item {
            href: paths::workload(&cluster, DaemonSet, name) + tab,
            name: name.to_string(),
            why,
        };
        let gap = |(name, count, tainted): &(Name, usize, usize)| {
            item(
                name,
                "",
                if count == tainted {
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
        view! {
            <div class="attention readings" role="group" aria-label=t!("attention")>
                {card(t!("attention-stuck"), Tone::Bad, stuck, stall, by_status)}
                {card(t!("attention-gaps"), Tone::Warn, gaps, gap, paths::coverage(&cluster))}
                {sick.as_ref().map(|sick| card(t!("attention-sick"), Tone::Bad, sick, node, unhealthy_nodes))}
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

/// `all` is the address of the whole list.
fn card<T>(
    title: String,
    tone: Tone,
    urgent: &MostUrgent<T>,
    item: impl Fn(&T) -> Item,
    all: String,
) -> AnyView {
    let line = |Item { href, name, why }| {
        view! {
            <li>
                <a class="link truncate font-mono" href=href title=name.clone()>
                    {name.clone()}
                </a>
                " "
                <span class="shrink-0 text-muted">{why}</span>
            </li>
        }
    };
    let count = if urgent.total == 0 {
        badge(Tone::Good, t!("attention-none"))
    } else {
        badge(tone, urgent.total.to_string())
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
        </section>
    }
    .into_any()
}
