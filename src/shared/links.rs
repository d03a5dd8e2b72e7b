//! Links to nodes and pods, for tables and lists.

use leptos::prelude::*;
use rollcall_model::api::Name;

use crate::{i18n::t, paths, ui::notice::and_more};

/// Links to the nodes in `names`, and says how many of all `count` nodes are not named.
pub fn node_links<'a>(cluster: &str, names: impl Iterator<Item = &'a String>, count: usize) -> AnyView {
    let link = |name: &String| {
        view! {
            <a class="chip link" href=paths::node(cluster, name)>
                {name.clone()}
            </a>
            " "
        }
    };
    let links: Vec<_> = names.map(link).collect();
    let rest = and_more(count.saturating_sub(links.len()));
    view! { <p class="chips empty:hidden">{links} {rest}</p> }.into_any()
}

pub fn pod_links(cluster: &str, pod: &Name) -> impl IntoView + use<> {
    view! {
        <a class="link mr-3" href=paths::logs(cluster, pod) aria-label=t!("logs-of", pod = &pod.name)>
            {t!("logs")}
        </a>
        <a class="link" href=paths::terminal(cluster, pod) aria-label=t!("terminal-in", pod = &pod.name)>
            {t!("terminal")}
        </a>
    }
}
