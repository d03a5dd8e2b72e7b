//! How states look, wherever they are shown.

use leptos::prelude::*;
use rollcall_model::{
    access::Kind,
    view::{
        Name,
        state::{Health, NodeState},
    },
    workload::Container,
};

use crate::{
    i18n::{code, describe, t},
    paths,
    ui::{
        field::Select,
        notice::{Tone, badge, more},
    },
};

pub fn health_badge(health: Health) -> impl IntoView {
    let tone = match health {
        Health::Halted | Health::Failing => Tone::Bad,
        Health::Unavailable | Health::Outdated | Health::RolledBack => Tone::Warn,
        Health::RollingOut => Tone::Busy,
        Health::Deleting | Health::NoNodes | Health::NoReplicas => Tone::Quiet,
        Health::Healthy => Tone::Good,
    };
    badge(tone, describe("health", &health))
}

pub fn cell_class(state: NodeState) -> &'static str {
    match state {
        NodeState::Failing => "fail",
        NodeState::Starting => "start",
        NodeState::Terminating => "stop",
        NodeState::Old => "old",
        NodeState::Warming => "warm",
        NodeState::Ready => "ok",
        NodeState::NoPod => "none",
    }
}

pub fn node_state(state: NodeState) -> impl IntoView {
    view! { <span class="swatch"><i class=cell_class(state)></i>{describe("node", &state)}</span> }
}

/// Says what a view had to do without.
pub fn left_out(kinds: &[Kind]) -> impl IntoView + use<> {
    let note = |kind| view! { <p class="card-note">{t!("left-out", kind = code(kind))}</p> };
    kinds.iter().map(note).collect_view()
}

pub fn container_title(container: &Container) -> String {
    if container.init { t!("init-container", name = &container.name) } else { container.name.clone() }
}

/// The first few of `count` nodes.
pub fn node_links<'a>(cluster: &str, names: impl Iterator<Item = &'a String>, count: usize) -> AnyView {
    let link =
        |name: &String| view! { <a class="chip link" href=paths::node(cluster, name)>{name.clone()}</a> " " };
    let links: Vec<_> = names.map(link).collect();
    let rest = more(count.saturating_sub(links.len()));
    view! { <p class="chips empty:hidden">{links} {rest}</p> }.into_any()
}

/// One of `names` or all of them, under the URL's key `container`.
pub fn container_select(names: impl Fn() -> Vec<String> + Send + Sync + 'static) -> impl IntoView {
    let options = Signal::derive(move || {
        Vec::from_iter(
            [(String::new(), t!("all"))]
                .into_iter()
                .chain(names().into_iter().map(|name| (name.clone(), name))),
        )
    });
    view! { <Select key="container" label=t!("container") options /> }
}

pub fn pod_links(cluster: &str, pod: &Name) -> impl IntoView + use<> {
    view! {
        <a class="link mr-3" href=paths::logs(cluster, pod) aria-label=t!("logs-of", pod = &pod.name)>{t!("logs")}</a>
        <a class="link" href=paths::terminal(cluster, pod) aria-label=t!("terminal-in", pod = &pod.name)>{t!("terminal")}</a>
    }
}
