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
        let (nodes, right) = if fix.changes_nodes() {
            (nodes, Right::new(Verb::Update, Kind::Nodes, None))
        } else if *fix == Fix::MakeRoom {
            (Some(Vec::new()), Right::new(Verb::Update, Kind::Nodes, None))
        } else {
            (Some(Vec::new()), right_to_update(daemon_set))
        };
        let chosen = nodes.map(|nodes| ChosenFix { fix: fix.clone(), daemon_set: daemon_set.clone(), nodes });
        let why_disabled = chosen.is_none().then(|| t!("fix-too-many"));
        let open = move |_| self.0.set(chosen.clone());
        requiring_right(
            right,
            view! {
                <button
                    type="button"
                    class="button fix"
                    disabled=why_disabled.is_some()
                    title=why_disabled.clone()
                    on:click=open
                >
                    <span>{breakable(&label)}</span>
                </button>
            },
        )
    }

    /// Render the dialog outside any live view, because an update of the view would close it.
    pub fn dialog(self) -> impl IntoView {
        let on_close = Callback::new(move |()| self.0.set(None));
        move || self.0.get().map(|chosen| lazy_view(LazyView::FixDialog(chosen, on_close)))
    }
}
