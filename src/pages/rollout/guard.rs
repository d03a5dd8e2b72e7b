//! A DaemonSet's guard: its waves, its evidence and its controls.

use leptos::prelude::*;
use rollcall_model::{
    api::Kind,
    change::rollout::Verb,
    object::{
        Strategy,
        guard::{Command, Evidence, Fault, Phase, Rollback, Settings},
    },
    view::rollout::{Rollout, Run, SomeNodes},
};

use super::{
    case::{comparison, doubt_note},
    notes::notes,
    progress::RolloutControls,
};
use crate::{
    i18n::{code, describe, t},
    shared::{
        badges::live_badge,
        links::node_links,
        rights::{requiring_right, right_to_update},
    },
    ui::{
        button::text_button,
        notice::{Callout, Tone, badge},
        text::breakable,
        time::{age, countdown},
    },
};

pub fn guard_card(cluster: &str, rollout: &Rollout, controls: RolloutControls) -> impl IntoView + use<> {
    let Rollout { target, guard, flaw, run, .. } = rollout;
    let is_on = matches!(rollout.strategy, Strategy::Guarded { .. });
    let (tone, word) = match run {
        _ if flaw.is_some() => (Tone::Bad, t!("guard-stuck")),
        Some(run) if rollout.is_paused && !run.phase.is_stopped() => (Tone::Warn, t!("strategy-paused")),
        Some(Run { doubt: Some(_), .. }) => (Tone::Warn, t!("guard-in-doubt")),
        Some(run) => (tone(run.phase), describe("phase", &run.phase)),
        None if is_on => (Tone::Good, t!("guard-on")),
        None if guard.is_some() => (Tone::Bad, t!("guard-off")),
        None => (Tone::Quiet, t!("guard-off")),
    };
    let mode = match guard {
        Some(_) if !is_on => t!("guard-ignored"),
        Some(Settings { once: true, .. }) => t!("guard-is-once"),
        Some(_) => t!("guard-is-always"),
        None => t!("guard-is-off"),
    };
    let daemon_set = target.clone();
    let settings = guard.clone().unwrap_or_else(|| Settings::usual(false));
    let edit = text_button(if is_on { t!("guard-settings") } else { t!("guard-turn-on") }, move || {
        controls.actions.edit_guard(daemon_set.clone(), settings.clone())
    });
    let daemon_set = target.clone();
    let (label, help) = if is_on {
        (t!("guard-turn-off"), t!("guard-turn-off-help"))
    } else {
        (t!("guard-remove"), t!("guard-remove-help"))
    };
    let turn_off = text_button(label.clone(), move || {
        controls.actions.plan(label.clone(), help.clone(), daemon_set.clone(), Verb::Guard(None))
    });
    let [edit, turn_off] = [edit, turn_off].map(|button| requiring_right(right_to_update(target), button));

    view! {
        <section class="card readings" aria-label=t!("guard")>
            <div class="card-heading last:border-0">
                <h2>{t!("guard")}</h2>
                <span role="status">{live_badge(&[Kind::DaemonSets, Kind::Pods], tone, word)}</span>
                <span class="mr-auto text-muted">{mode}</span>
                {edit}
                {guard.is_some().then_some(turn_off)}
            </div>
            {(flaw.is_some() || run.is_some())
                .then(|| {
                    view! {
                        <div class="flex flex-col gap-3 px-4 py-3">
                            {flaw
                                .as_ref()
                                .map(|flaw| {
                                    let cause = describe("problem", flaw);
                                    view! {
                                        <Callout tone=Tone::Bad>
                                            <strong>{t!("guard-stuck-help")}</strong>
                                            " "
                                            {cause}
                                        </Callout>
                                    }
                                })} {run.as_ref().map(|run| run_details(cluster, rollout, run, controls))}
                        </div>
                    }
                })}
            {notes(cluster, rollout)}
        </section>
    }
}

fn tone(phase: Phase) -> Tone {
    match phase {
        Phase::Updating | Phase::Soaking | Phase::Finishing => Tone::Busy,
        Phase::Waiting | Phase::Restoring | Phase::RolledBack => Tone::Warn,
        Phase::Halted | Phase::Held => Tone::Bad,
        Phase::Done => Tone::Good,
    }
}

fn run_details(cluster: &str, rollout: &Rollout, run: &Run, controls: RolloutControls) -> AnyView {
    let verb = |order| Verb::Order { order, revision: run.hash.clone(), wave: run.wave };
    let reviewed_button = |label: String, help: String, order| {
        let target = rollout.target.clone();
        let verb = verb(order);
        let button = text_button(label.clone(), move || {
            controls.actions.plan(label.clone(), help.clone(), target.clone(), verb.clone())
        });
        requiring_right(right_to_update(&rollout.target), button)
    };
    let good = run.good.unwrap_or(0);
    let story = match run.doubt {
        Some(_) => t!("doubt-story", revision = run.number),
        None if rollout.is_paused && run.phase.is_in_waves() => t!("paused-story", revision = run.number),
        None if run.rollback == Some(Rollback::Pods) => {
            t!("pods-rolled-back", phase = code(&run.phase), revision = run.number, good = good)
        }
        None if run.phase == Phase::Halted && run.gated.count > 0 => {
            t!("halted-with-gates", revision = run.number)
        }
        None => t!("phase-story", phase = code(&run.phase), revision = run.number, good = good),
    };
    let promote = rollout.can_promote().then(|| match run.doubt {
        Some(_) => reviewed_button(t!("promote-anyway"), t!("promote-anyway-help"), Command::Promote),
        None if run.phase == Phase::Soaking => {
            controls.button(t!("promote-early"), &rollout.target, verb(Command::Promote))
        }
        None => controls.button(t!("promote"), &rollout.target, verb(Command::Promote)),
    });
    let is_in_waves = run.phase.is_in_waves();
    let exempt =
        SomeNodes { count: if is_in_waves { run.exempt } else { 0 }, names: run.exempt_nodes.clone() };
    let nodes = |label: String, SomeNodes { count, names }: &SomeNodes| {
        (*count > 0).then(|| {
            view! {
                <div class="flex flex-wrap items-baseline gap-2">
                    {label} {node_links(cluster, names.iter(), *count)}
                </div>
            }
        })
    };
    let stranded = nodes(t!("stranded"), &run.stranded)
        .map(|nodes| view! { <Callout tone=Tone::Bad>{nodes} <p>{t!("stranded-help")}</p></Callout> });
    // The charts below have the figures of a check that failed.
    let is_failed_check = run.evidence.as_ref().is_some_and(|evidence| evidence.fault == Fault::Check);
    view! {
        <div class="flex flex-wrap items-center gap-2">
            <p class="min-w-64 flex-1">
                {story} " " <span class="text-muted tabular-nums">"(" {age(run.since)} ")"</span>
            </p>
            {promote}
            {rollout.can_retry().then(|| reviewed_button(t!("retry"), t!("retry-help"), Command::Retry))}
            {rollout
                .can_abort()
                .then(|| reviewed_button(t!("abort"), t!("abort-help", good = good), Command::Abort))}
        </div>
        {run.evidence.as_ref().map(|found| evidence(found, &run.images))}
        {stranded}
        {run.good_lacks.as_ref().map(|object| callout(Tone::Bad, t!("good-lacks", object = object)))}
        {(run.slips.replaced > 0)
            .then(|| callout(Tone::Warn, t!("webhook-missed", count = run.slips.replaced)))}
        {run.slips.is_webhook_failing().then(|| callout(Tone::Bad, t!("webhook-failing")))}
        {run.doubt.as_ref().map(doubt_note)}
        {run.is_reload.then(|| view! { <p class="text-muted">{t!("guard-of-reload")}</p> })}
        {is_in_waves.then(|| waves(run, rollout.is_paused))}
        {run.case.as_ref().filter(|_| !is_failed_check).map(|case| comparison(cluster, case))}
        <div class="flex flex-col gap-1 text-muted empty:hidden">
            {nodes(t!("canaries"), &run.canaries)} {nodes(t!("exempt"), &exempt)}
            {nodes(t!("unjudged"), &run.unjudged)} {nodes(t!("gated"), &run.gated)}
        </div>
    }
    .into_any()
}

fn callout(tone: Tone, text: String) -> impl IntoView {
    view! { <Callout tone>{text}</Callout> }
}

fn evidence(Evidence { fault, node, pod, detail }: &Evidence, images: &[String]) -> impl IntoView + use<> {
    let what = t!("fault", fault = code(fault), node = node, pod = pod);
    let detail = breakable(detail);
    let images = (!images.is_empty()).then(|| breakable(&t!("stopped-images", images = images.join(", "))));
    view! {
        <Callout tone=Tone::Warn>
            <strong>{what}</strong>
            " "
            <p class="font-mono text-xs empty:hidden">{detail}</p>
            <p class="text-xs wrap-anywhere empty:hidden">{images}</p>
        </Callout>
    }
}

/// A wave that adds no node to the one before is left out.
fn waves(run: &Run, is_paused: bool) -> impl IntoView + use<> {
    let adds_nodes = |&(wave, size): &(usize, &usize)| {
        wave == run.wave || run.waves.iter().take(wave).all(|earlier| earlier < size)
    };
    let item = |(wave, size): (usize, &usize)| {
        let state = match wave.cmp(&run.wave) {
            std::cmp::Ordering::Less => badge(Tone::Good, t!("wave-passed")).into_any(),
            std::cmp::Ordering::Greater => badge(Tone::Quiet, t!("wave-ahead")).into_any(),
            std::cmp::Ordering::Equal if is_paused => badge(Tone::Warn, t!("strategy-paused")).into_any(),
            std::cmp::Ordering::Equal => view! {
                {badge(tone(run.phase), describe("phase", &run.phase))}
                " "
                <span class="text-xs text-muted tabular-nums">
                    {run
                        .soak_ends
                        .filter(|_| run.doubt.as_ref().is_none_or(|doubt| doubt.canary.is_some()))
                        .map(|ends| countdown(ends, |span| t!("soak-left", span = span)))}
                </span>
            }
            .into_any(),
        };
        let title = t!("wave", number = wave + 1);
        let nodes = if wave == 0 { t!("node-count", count = *size) } else { t!("wave-total", count = *size) };
        view! {
            <li aria-current=(wave == run.wave).then_some("step")>
                <p>
                    <span class="font-medium">{title}</span>
                    " · "
                    <span class="text-muted">{nodes}</span>
                </p>
                " "
                <p>{state}</p>
            </li>
        }
    };
    let items = run.waves.iter().enumerate().filter(adds_nodes).map(item).collect_view();
    view! {
        <ol class="waves" aria-label=t!("guard-setting", setting = "waves")>
            {items}
        </ol>
    }
}
