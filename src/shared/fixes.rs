//! The fixes for a group of nodes that lack a pod, and their plans.

use leptos::prelude::*;
use rollcall_model::{
    access::Kind,
    change::{Change, Target},
    fix::Fix,
    right::{Right, Verb},
    view::explain::Group,
};

use super::{
    lazy::{Deferred, deferred},
    rights::{needing, to_update},
};
use crate::{
    i18n::{describe, t},
    shared::review::{PlanDialog, Submission},
};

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
