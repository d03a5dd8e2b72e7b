//! Verdicts on nodes, and their fixes, wherever they are shown.

use leptos::prelude::*;
use rollcall_model::{
    access::Kind,
    change::{Change, Target},
    fix::Fix,
    placement::Doubt,
    right::{Right, Verb},
    view::{
        explain::{Group, Standing},
        reach::Eligibility,
    },
};

use super::{
    change::{PlanDialog, Submission},
    deferred::{Deferred, deferred},
};
use crate::{
    i18n::{code, describe, reasons, t},
    pages::rights::{needing, to_update},
    ui::{
        notice::{Tone, badge},
        time::age,
    },
};

pub fn standing_badge(standing: Standing) -> impl IntoView {
    let tone = match standing {
        Standing::Pending | Standing::Missing => Tone::Bad,
        Standing::Unready | Standing::Tainted | Standing::Staying => Tone::Warn,
        Standing::Leaving => Tone::Busy,
        Standing::NotSelected => Tone::Quiet,
        Standing::Running => Tone::Good,
    };
    badge(tone, describe("standing", &standing))
}

/// Stands for the rest of a list that was cut short.
pub fn more(count: usize) -> Option<impl IntoView> {
    (count > 0).then(|| view! { <span class="text-muted">{t!("and-more", count = count)}</span> })
}

pub fn doubts(doubts: &[Doubt], class: &'static str) -> impl IntoView + use<> {
    let note = |doubt| view! { <p class=class>{t!("warning-unsure", doubt = code(doubt))}</p> };
    doubts.iter().map(note).collect_view()
}

/// The nodes that fit, up to `limit` by name, and why the others do not.
pub fn eligibility(found: &Eligibility, limit: usize) -> impl IntoView + use<> {
    let node = |name: &String| view! { <span class="chip">{name.clone()}</span> " " };
    let refusal = |(why, count): &(Vec<_>, usize)| view! { <li>{t!("nodes-because", count = *count, why = reasons(why))}</li> };
    let listed: usize = found.refusals.iter().map(|(_, count)| count).sum();
    view! {
        <p class="chips empty:hidden">{found.nodes.iter().take(limit).map(node).collect_view()} {more(found.fitting - found.nodes.len().min(limit))}</p>
        <ul class="flex flex-col gap-1 text-muted wrap-anywhere">
            {found.refusals.iter().map(refusal).collect_view()}
            {more(found.total - found.fitting - listed).map(|rest| view! { <li>{rest}</li> })}
        </ul>
        {doubts(&found.doubts, "text-muted")}
    }
}

pub fn eligible_nodes(object: Option<String>, found: &Eligibility) -> impl IntoView + use<> {
    view! {
        <section class="card" aria-label=t!("eligible-nodes")>
            <div class="card-heading">
                <h2>{t!("eligible-nodes")}</h2>
                <span class="mr-auto font-mono text-xs text-muted">{object}</span>
                <span class=("text-warn", found.fitting == 0)>{t!("eligible", fitting = found.fitting, total = found.total)}</span>
            </div>
            <div class="flex flex-col gap-2 px-4 py-3">{eligibility(found, usize::MAX)}</div>
        </section>
    }
}

/// What the cluster itself says about a group.
pub fn evidence(group: &Group) -> Option<impl IntoView + use<>> {
    let event = group.evidence.clone()?;
    Some(view! {
        <p class="text-xs text-muted wrap-anywhere">
            <span class="font-medium">{t!("evidence", reason = event.reason)}</span> " " {event.message} " (" {age(event.last_seen)} ")"
        </p>
    })
}

/// The fix whose plan is open.
#[derive(Clone, Copy)]
pub struct Fixing(RwSignal<Option<(String, Change)>>);

impl Fixing {
    pub fn new() -> Self {
        Self(RwSignal::new(None))
    }

    pub fn buttons(self, daemon_set: &Target, group: &Group) -> impl IntoView + use<> {
        let button = |fix: &Fix| {
            let (label, nodes) =
                (describe("fix", fix), if fix.changes_nodes() { group.targets() } else { Some(Vec::new()) });
            let change = nodes.map(|nodes| (label.clone(), fix.clone().change(daemon_set.clone(), nodes)));
            let obstacle = change.is_none().then(|| t!("fix-too-many"));
            let right = if fix.changes_nodes() {
                Right::new(Verb::Update, Kind::Nodes, None)
            } else {
                to_update(daemon_set)
            };
            needing(
                right,
                view! {
                    <button type="button" class="button fix" disabled=obstacle.is_some() title=obstacle.clone() on:click=move |_| self.0.set(change.clone())>
                        {label}
                    </button>
                },
            )
        };
        view! { <div class="flex flex-wrap justify-end gap-2">{group.fixes.iter().map(button).collect_view()}</div> }
    }

    /// Keep it outside any live view: an update would close it.
    pub fn dialog(self) -> impl IntoView {
        let on_close = Callback::new(move |()| self.0.set(None));
        move || self.0.get().map(|(title, change)| deferred(Deferred::FixDialog(title, change, on_close)))
    }
}

pub fn fix_dialog(title: String, change: Change, on_close: Callback<()>) -> impl IntoView {
    let submission = Submission::new();
    Effect::new(move |_| submission.is_done().then(|| on_close.run(())));
    view! { <PlanDialog title submission change on_close /> }
}
