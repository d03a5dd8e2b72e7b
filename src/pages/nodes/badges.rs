//! How a node's state and load look.

use leptos::prelude::*;
use rollcall_model::{
    api::Kind,
    view::nodes::{NodeHealth, Row, UnreadyAgents, Usage},
};

use crate::{
    i18n::{describe, t},
    shared::badges::live_badge,
    ui::notice::{Tone, badge},
};

const NEARLY_FULL_PERCENT: u32 = 90;

pub fn node_badges(node: &Row) -> impl IntoView + use<> {
    let tone = match node.fitness {
        NodeHealth::NotReady | NodeHealth::NoNetwork => Tone::Bad,
        NodeHealth::HasProblem | NodeHealth::Strained => Tone::Warn,
        NodeHealth::Ready => Tone::Good,
    };
    let state = match (node.fitness, node.problems.first()) {
        (NodeHealth::HasProblem, Some(condition)) => condition.clone(),
        _ => describe("fitness", &node.fitness),
    };
    let maintenance = match node {
        Row { draining: true, .. } => Some(badge(Tone::Busy, t!("drain-running"))),
        Row { is_drain_interrupted: true, .. } => Some(badge(Tone::Warn, t!("node-drain-interrupted"))),
        Row { cordoned: true, .. } => Some(badge(Tone::Warn, t!("only-cordoned"))),
        _ => None,
    };
    let agents = node.unready_agents.as_ref().map(|UnreadyAgents { first, count, is_node_waiting }| {
        let (name, others) = (first.as_str(), count - 1);
        if *is_node_waiting {
            (" ", badge(Tone::Busy, t!("node-waits-for", name = name, count = others)))
        } else {
            (" ", badge(Tone::Warn, t!("node-agents-unready", name = name, count = others)))
        }
    });
    view! {
        <span class="inline-flex flex-wrap gap-1.5">
            {live_badge(&[Kind::Nodes], tone, state)} " " {maintenance} {agents}
        </span>
    }
}

/// Says how much of the allocatable amount is requested.
pub fn usage_text(Usage { resource, requested, allocatable }: &Usage) -> String {
    t!("usage", requested = requested.roughly(resource), allocatable = allocatable.roughly(resource))
}

pub fn meter(usage: &Usage) -> impl IntoView + use<> {
    let percent = usage.percent();
    view! {
        <span class="inline-flex items-center gap-x-2" title=usage_text(usage)>
            <progress
                class="meter"
                class:full={percent >= NEARLY_FULL_PERCENT}
                max="100"
                value=percent.min(100)
                aria-hidden="true"
            ></progress>
            <span class="w-9 text-right tabular-nums">{format!("{percent}%")}</span>
        </span>
    }
}
