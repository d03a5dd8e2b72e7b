//! The fixes for a group of nodes that lack a pod, and their plans.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        Kind, Target,
        right::{Right, Verb},
    },
    change::Fix,
    view::explain::Group,
};

use super::{
    lazy::{LazyView, lazy_view},
    open_dialog::ChosenFix,
    rights::{requiring_right, right_to_update},
};
use crate::{
    i18n::{describe, t},
    ui::text::breakable,
};

/// Offers fixes as buttons, and holds the fix whose plan is open.
#[derive(Clone, Copy)]
pub struct NodeFixes(RwSignal<Option<ChosenFix>>);

impl NodeFixes {
    pub fn new() -> Self {
        Self(RwSignal::new(None))
    }

    pub fn buttons(self, daemon_set: &Target, group: &Group) -> impl IntoView + use<> {
        let fixes = group.fixes.iter().chain(&group.acceptance_change);
        let buttons = fixes.map(|fix| self.button(daemon_set, fix, group.targets())).collect_view();
        view! { <div class="flex flex-wrap justify-end gap-2">{buttons}</div> }
    }

    /// Nodes that are meant to have no pod need nothing mended, so their buttons are folded away.
    pub fn folded_buttons(self, daemon_set: &Target, group: &Group) -> AnyView {
        if !group.account.is_left_out() || group.fixes.is_empty() {
            return self.buttons(daemon_set, group).into_any();
        }
        view! {
            <details>
                <summary class="cursor-pointer text-muted lg:text-right">{t!("fixes-to-run-here")}</summary>
                <div class="mt-2">{self.buttons(daemon_set, group)}</div>
            </details>
        }
        .into_any()
    }

    /// `nodes` are those that the fix may change. It is `None` if they are too many.
    pub fn button(self, daemon_set: &Target, fix: &Fix, nodes: Option<Vec<Target>>) -> AnyView {
        let label = describe("fix", fix);
        let nodes = if fix.changes_nodes() { nodes } else { Some(Vec::new()) };
        let chosen = nodes.map(|nodes| ChosenFix { fix: fix.clone(), daemon_set: daemon_set.clone(), nodes });
        let why_disabled = chosen.is_none().then(|| t!("fix-too-many"));
        let open = move |_| self.0.set(chosen.clone());
        let button = view! {
            <button
                type="button"
                class="button fix"
                disabled=why_disabled.is_some()
                title=why_disabled.clone()
                on:click=open
            >
                <span>{breakable(&label)}</span>
            </button>
        };
        match right_for(fix, daemon_set) {
            Some(right) => requiring_right(right, button),
            None => button.into_any(),
        }
    }

    /// Render the dialog outside any live view, because an update of the view would close it.
    pub fn dialog(self) -> impl IntoView {
        let on_close = Callback::new(move |()| self.0.set(None));
        move || self.0.get().map(|chosen| lazy_view(LazyView::FixDialog(chosen, on_close)))
    }
}

/// There is none for a fix that writes a kind which Rollcall does not review. Its plan names a right that is missing.
fn right_for(fix: &Fix, daemon_set: &Target) -> Option<Right> {
    match fix {
        Fix::Label { .. } | Fix::Untaint { .. } | Fix::MakeRoom => {
            Some(Right::new(Verb::Update, Kind::Nodes, None))
        }
        Fix::RaiseQuota { .. } | Fix::LowerPodSecurity { .. } | Fix::CreateServiceAccount { .. } => None,
        _ => Some(right_to_update(daemon_set)),
    }
}
