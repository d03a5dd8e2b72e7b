//! How a node's state and load look.

use leptos::prelude::*;
use rollcall_model::view::nodes::{Fitness, Row, Usage};

use crate::{
    i18n::{describe, t},
    ui::notice::{Tone, badge},
};

const NEARLY_FULL: u32 = 90;

pub fn badges(node: &Row) -> impl IntoView + use<> {
    let tone = match node.fitness {
        Fitness::NotReady => Tone::Bad,
        Fitness::Strained => Tone::Warn,
        Fitness::Ready => Tone::Good,
    };
    let service = match node {
        Row { draining: true, .. } => Some(badge(Tone::Busy, t!("drain-running"))),
        Row { cordoned: true, .. } => Some(badge(Tone::Warn, t!("only-cordoned"))),
        _ => None,
    };
    view! { <span class="inline-flex gap-1.5">{badge(tone, describe("fitness", &node.fitness))} " " {service}</span> }
}

/// Requested against allocatable, in words.
pub fn amounts(Usage { resource, requested, allocatable }: &Usage) -> String {
    t!("usage", requested = requested.roughly(resource), allocatable = allocatable.roughly(resource))
}

pub fn meter(usage: &Usage) -> impl IntoView + use<> {
    let percent = usage.percent();
    view! {
        <span class="inline-flex items-center gap-2" title=amounts(usage)>
            <progress class="meter" class:full={percent >= NEARLY_FULL} max="100" value=percent.min(100) aria-hidden="true"></progress>
            <span class="w-9 text-right tabular-nums">{format!("{percent}%")}</span>
        </span>
    }
}
