//! The actions on one node or on a selection, and their dialogs.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        Kind, Target,
        right::{Right, Verb},
    },
    change::{Change, review},
};

use super::{drain::DrainDialog, taints::TaintDialog};
use crate::{
    address::use_cluster,
    i18n::t,
    pages::object::RelabelDialog,
    paths,
    shared::{
        lazy::{LazyView, lazy_view},
        open_dialog::{NodeDialog, OpenNodeDialog},
        review::{PlanDialog, Submission, refusal_list, results_table},
        rights::requiring_right,
    },
    ui::{
        button::text_button,
        dialog::Dialog,
        notice::{Callout, Tone},
    },
};

#[derive(Clone, Copy)]
pub struct NodeActions {
    targets: Signal<Vec<Target>>,
    open: OpenNodeDialog,
    on_deleted: Callback<()>,
}

impl NodeActions {
    pub fn new(targets: impl Fn() -> Vec<Target> + Send + Sync + 'static, on_deleted: Callback<()>) -> Self {
        Self { targets: Signal::derive(targets), open: RwSignal::new(None), on_deleted }
    }

    pub fn open(self, dialog: NodeDialog) {
        self.open.set(Some((dialog, self.targets.get_untracked())));
    }

    /// `cordoned` is `None` for a selection, which gets both buttons.
    pub fn buttons(
        self,
        cordoned: impl Fn() -> Option<bool> + Copy + Send + Sync + 'static,
    ) -> impl IntoView {
        let is_disabled = move || {
            self.targets.read().is_empty()
                || matches!(*self.open.read(), Some((NodeDialog::Cordon | NodeDialog::Uncordon, _)))
        };
        let button = move |dialog: NodeDialog, label: String| {
            let is_destructive = dialog == NodeDialog::Delete;
            view! {
                <button
                    type="button"
                    class="button"
                    class=("text-bad", is_destructive)
                    disabled=is_disabled
                    on:click=move |_| self.open(dialog)
                >
                    {label}
                </button>
            }
        };
        let cordon = move |dialog: NodeDialog, label: String| {
            view! {
                <button
                    type="button"
                    class="button"
                    hidden=move || cordoned() == Some(dialog == NodeDialog::Cordon)
                    disabled=is_disabled
                    on:click=move |_| self.open(dialog)
                >
                    {label}
                </button>
            }
        };
        let updates = view! {
            {button(NodeDialog::Relabel, t!("edit-labels"))}
            {button(NodeDialog::Taint, t!("edit-taints"))}
            {cordon(NodeDialog::Cordon, t!("cordon"))}
            {cordon(NodeDialog::Uncordon, t!("uncordon"))}
            {button(NodeDialog::Drain, t!("drain"))}
        };
        let right_to = |verb| Right::new(verb, Kind::Nodes, None);
        (
            requiring_right(right_to(Verb::Update), updates),
            requiring_right(right_to(Verb::Delete), button(NodeDialog::Delete, t!("delete"))),
        )
    }

    pub fn dialogs(self) -> impl IntoView {
        view! {
            <Show when=move || {
                self.open.read().is_some()
            }>{lazy_view(LazyView::NodeDialog(self.open, self.on_deleted))}</Show>
        }
    }
}

pub fn node_dialog(open: OpenNodeDialog, on_deleted: Callback<()>) -> impl IntoView {
    let on_close = Callback::new(move |()| open.set(None));
    let switch_to = move |next: NodeDialog| {
        Callback::new(move |()| {
            if let Some((dialog, _)) = &mut *open.write() {
                *dialog = next;
            }
        })
    };
    let render = move |(dialog, nodes): (NodeDialog, Vec<Target>)| {
        let ids = nodes.iter().map(|node| node.id.clone()).collect();
        match dialog {
            NodeDialog::Relabel => view! { <RelabelDialog ids on_close /> }.into_any(),
            NodeDialog::Taint => view! { <TaintDialog ids on_close /> }.into_any(),
            NodeDialog::Cordon | NodeDialog::Uncordon => {
                let cordoned = dialog == NodeDialog::Cordon;
                if nodes.len() > 1 {
                    cordon_many(nodes, cordoned, on_close).into_any()
                } else {
                    cordon(Change::Cordon { targets: nodes, cordoned }, on_close).into_any()
                }
            }
            NodeDialog::Drain | NodeDialog::DrainBeforeDelete => {
                let on_delete =
                    (dialog == NodeDialog::DrainBeforeDelete).then(|| switch_to(NodeDialog::Delete));
                view! { <DrainDialog nodes on_close on_delete /> }.into_any()
            }
            NodeDialog::Delete => {
                let on_drain = switch_to(NodeDialog::DrainBeforeDelete);
                view! { <DeleteDialog nodes on_close on_drain on_deleted /> }.into_any()
            }
        }
    };
    view! { <For each=move || open.get() key=|(dialog, _)| *dialog children=render /> }
}

/// The plan names each node, because a filter or another page may hide some of those that are ticked.
fn cordon_many(targets: Vec<Target>, cordoned: bool, on_close: Callback<()>) -> impl IntoView {
    let action = if cordoned { t!("cordon") } else { t!("uncordon") };
    let title = t!("action-title", action = &action, name = t!("node-count", count = targets.len()));
    let submission = Submission::new();
    submission.on_done(move || on_close.run(()));
    let change = Change::Cordon { targets, cordoned };
    view! { <PlanDialog title submission change on_close label=Some(action) /> }
}

/// Cordoning harms no pod, so one node is cordoned without a review. A dialog opens only if it fails, or if
/// an uncordon would send pods to a node whose agents are not ready.
fn cordon(change: Change, on_close: Callback<()>) -> impl IntoView {
    let submission = Submission::new();
    let change = StoredValue::new(change);
    let perform = move || submission.perform_unless(change.get_value(), review::is_risky_uncordon);
    perform();
    let needs_review = Memo::new(move |needed| needed == Some(&true) || submission.plan().is_some());
    submission.on_done(move || on_close.run(()));
    // The end of an outage clears its error. The node is still unchanged then, so the dialog stays.
    let has_failed =
        Memo::new(move |had_failed| had_failed == Some(&true) || !submission.failures().is_empty());
    let cluster = StoredValue::new(use_cluster());
    view! {
        <Show when=move || needs_review.get()>
            <PlanDialog
                title=t!("uncordon")
                submission
                change=change.get_value()
                on_close
                label=Some(t!("uncordon-anyway"))
            />
        </Show>
        <Show when=move || has_failed.get() && !needs_review.get()>
            <Dialog title=t!("cordon-failed") on_close>
                {move || refusal_list(&submission.refusal(), None)}
                {move || submission.results().map(|results| results_table(&cluster.read_value(), &results))}
                <div class="action-bar">
                    {text_button(t!("close"), move || on_close.run(()))}
                    {text_button(t!("try-again"), perform)}
                </div>
            </Dialog>
        </Show>
    }
}

#[component]
fn DeleteDialog(
    nodes: Vec<Target>,
    on_close: Callback<()>,
    on_drain: Callback<()>,
    on_deleted: Callback<()>,
) -> impl IntoView {
    let submission = Submission::new();
    let join = StoredValue::new(paths::join(&use_cluster()));
    let count = nodes.len();
    let title = t!("delete-nodes-title", count = count, name = first_name(&nodes));
    let close = Callback::new(move |()| {
        let is_deleted = untrack(|| submission.is_done());
        on_close.run(());
        if is_deleted {
            on_deleted.run(());
        }
    });
    let rejoin = move || {
        view! {
            <section class="flex flex-col items-start gap-1" aria-label=t!("rejoin")>
                <h3 class="font-semibold">{t!("rejoin")}</h3>
                <p class="text-muted">{t!("rejoin-help")}</p>
                <a class="link" href=join.get_value()>
                    {t!("rejoin-link")}
                </a>
            </section>
        }
    };
    let done = move || {
        view! {
            <Callout tone=Tone::Good>
                <strong>{t!("nodes-deleted", count = count)}</strong>
            </Callout>
            {rejoin()}
        }
    };
    let label = Some(t!("delete-nodes", count = count));
    let change = Change::DeleteNodes { targets: nodes };
    view! {
        <PlanDialog title submission change on_close=close label done>
            <div class="flex items-center gap-4">
                <p class="mr-auto">{t!("delete-nodes-help")}</p>
                {text_button(t!("drain-first"), move || on_drain.run(()))}
            </div>
            {rejoin()}
        </PlanDialog>
    }
}

pub(super) fn first_name(nodes: &[Target]) -> String {
    nodes.first().map(|node| node.id.name.clone()).unwrap_or_default()
}
