//! The badges for the states of workloads, pods and nodes, so that a state looks the same on every page.

use leptos::prelude::*;
use rollcall_model::{
    api::{Kind, WorkloadKind},
    change::reload::ReloadOutcome,
    view::{
        explain::{NodeExplanation, NodeVerdict},
        pods,
        state::{Health, NodeState},
    },
};

use crate::{
    i18n::{describe, t},
    live,
    ui::notice::{Tone, badge},
};

/// A badge for a state that is read from objects of these kinds. It gives no all-clear while they are out of date.
pub fn live_badge(kinds: &[Kind], tone: Tone, text: String) -> impl IntoView + use<> {
    if matches!(tone, Tone::Good) && live::is_any_stale(kinds) {
        cannot_tell_badge()
    } else {
        badge(tone, text).into_any()
    }
}

pub fn cannot_tell_badge() -> AnyView {
    badge(Tone::Quiet, t!("cannot-tell")).into_any()
}

pub fn health_badge(kind: WorkloadKind, health: Health) -> impl IntoView {
    let tone = match health {
        Health::Halted | Health::Failing | Health::Refused => Tone::Bad,
        Health::Unavailable
        | Health::AwaitsPromotion
        | Health::Paused
        | Health::Outdated
        | Health::RolledBack => Tone::Warn,
        Health::RollingOut => Tone::Busy,
        Health::Deleting | Health::NoNodes | Health::NoReplicas => Tone::Quiet,
        Health::Healthy => Tone::Good,
    };
    live_badge(&[kind.cached(), Kind::Pods], tone, describe("health", &health))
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

pub fn node_state_badge(state: NodeState) -> impl IntoView {
    view! {
        <span class="swatch">
            <i class=cell_class(state)></i>
            {describe("node", &state)}
        </span>
    }
}

pub fn pod_status_badge(pod: &pods::Row) -> impl IntoView + use<> {
    let tone = match pod {
        pods::Row { failing: true, .. } => Tone::Bad,
        pods::Row { ready: true, .. } => Tone::Good,
        _ => Tone::Quiet,
    };
    live_badge(&[Kind::Pods], tone, pod.status.clone())
}

pub fn reload_badge(outcome: ReloadOutcome) -> impl IntoView {
    let tone = match outcome {
        ReloadOutcome::Restarts => Tone::Busy,
        ReloadOutcome::Off | ReloadOutcome::Filtered | ReloadOutcome::Waits => Tone::Warn,
        ReloadOutcome::Stays => Tone::Quiet,
        ReloadOutcome::Breaks => Tone::Bad,
    };
    badge(tone, describe("reload", &outcome))
}

pub fn verdict_badge(explanation: &NodeExplanation) -> AnyView {
    if explanation.accepted.is_some() {
        return badge(Tone::Quiet, t!("gap-accepted")).into_any();
    }
    let tone = match explanation.standing {
        NodeVerdict::Pending | NodeVerdict::Missing => Tone::Bad,
        NodeVerdict::Unready | NodeVerdict::Tainted | NodeVerdict::Staying => Tone::Warn,
        NodeVerdict::Leaving => Tone::Busy,
        NodeVerdict::NotSelected => Tone::Quiet,
        NodeVerdict::Running => Tone::Good,
    };
    live_badge(&[Kind::Pods, Kind::Nodes], tone, describe("standing", &explanation.standing)).into_any()
}
