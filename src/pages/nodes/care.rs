//! The actions on one node or on a selection, and their dialogs.

use leptos::prelude::*;
use rollcall_model::{
    access::Kind,
    change::{Change, Target},
    right::{Right, Verb},
};

use super::{drain::DrainDialog, taints::TaintDialog};
use crate::{
    i18n::t,
    pages::{
        change::{PlanDialog, Submission, refusal_list, results_table},
        deferred::{Deferred, deferred},
        object::RelabelDialog,
        rights::needing,
        route::use_cluster,
    },
    paths,
    ui::{
        button::action,
        dialog::Dialog,
        notice::{Callout, Tone},
    },
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task {
    Relabel,
    Taint,
    Cordon(bool),
    Drain { then_delete: bool },
    Delete,
}

#[derive(Clone, Copy)]
pub struct Care {
    targets: Signal<Vec<Target>>,
    /// A dialog keeps the nodes that it opened on.
    open: RwSignal<Option<(Task, Vec<Target>)>>,
    on_deleted: Callback<()>,
}

impl Care {
    pub fn new(targets: impl Fn() -> Vec<Target> + Send + Sync + 'static, on_deleted: Callback<()>) -> Self {
        Self { targets: Signal::derive(targets), open: RwSignal::new(None), on_deleted }
    }

    /// `cordoned` is `None` for a selection, which gets both buttons.
    pub fn buttons(
        self,
        cordoned: impl Fn() -> Option<bool> + Copy + Send + Sync + 'static,
    ) -> impl IntoView {
        let is_idle =
            move || self.targets.read().is_empty() || matches!(*self.open.read(), Some((Task::Cordon(_), _)));
        let opener = move |task: Task, label: String| {
            view! {
                <button type="button" class="button" class=("text-bad", task == Task::Delete) disabled=is_idle on:click=move |_| self.open.set(Some((task, self.targets.get())))>
                    {label}
                </button>
            }
        };
        let cordon = move |wanted: bool, label: String| {
            view! {
                <button
                    type="button"
                    class="button"
                    hidden=move || cordoned() == Some(wanted)
                    disabled=is_idle
                    on:click=move |_| self.open.set(Some((Task::Cordon(wanted), self.targets.get())))
                >
                    {label}
                </button>
            }
        };
        let updates = view! {
        {opener(Task::Relabel, t!("edit-labels"))}
        {opener(Task::Taint, t!("edit-taints"))}
        {cordon(true, t!("cordon"))}
        {cordon(false, t!("uncordon"))}
        {opener(Task::Drain { then_delete: false }, t!("drain"))}
        };
        let to = |verb| Right::new(verb, Kind::Nodes, None);
        (needing(to(Verb::Update), updates), needing(to(Verb::Delete), opener(Task::Delete, t!("delete"))))
    }

    pub fn dialogs(self) -> impl IntoView {
        view! { <Show when=move || self.open.read().is_some()>{deferred(Deferred::CareDialog(self))}</Show> }
    }

    pub fn dialog(self) -> impl IntoView {
        let on_close = Callback::new(move |()| self.open.set(None));
        let switch = move |task| {
            Callback::new(move |()| self.open.update(|open| open.iter_mut().for_each(|open| open.0 = task)))
        };
        let dialog = move |(task, nodes): (Task, Vec<Target>)| {
            let ids = nodes.iter().map(|node| node.id.clone()).collect();
            match task {
                Task::Relabel => view! { <RelabelDialog ids on_close /> }.into_any(),
                Task::Taint => view! { <TaintDialog ids on_close /> }.into_any(),
                Task::Cordon(cordoned) => cordon(Change::Cordon { targets: nodes, cordoned }, on_close).into_any(),
                Task::Drain { then_delete } => view! { <DrainDialog nodes on_close on_delete=then_delete.then(|| switch(Task::Delete)) /> }.into_any(),
                Task::Delete => view! { <DeleteDialog nodes on_close on_drain=switch(Task::Drain { then_delete: true }) on_deleted=self.on_deleted /> }.into_any(),
            }
        };
        view! { <For each=move || self.open.get() key=|(task, _)| *task children=dialog /> }
    }
}

/// It does no harm, so there is a dialog only if it fails.
fn cordon(change: Change, on_close: Callback<()>) -> impl IntoView {
    let submission = Submission::new();
    submission.perform(change);
    Effect::new(move |_| submission.is_done().then(|| on_close.run(())));
    view! {
        <Show when=move || !submission.failures().is_empty()>
            <Dialog title=t!("cordon-failed") on_close>
                {refusal_list(&untrack(|| submission.refusal()), None)}
                {untrack(|| submission.results()).map(|results| results_table(&use_cluster(), &results))}
                <div class="action-bar">{action(t!("close"), move || on_close.run(()))}</div>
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
    let (submission, join, count) =
        (Submission::new(), StoredValue::new(paths::join(&use_cluster())), nodes.len());
    let title = t!("delete-nodes-title", count = count, name = first_name(&nodes));
    let leave = Callback::new(move |()| {
        let is_deleted = untrack(|| submission.is_done());
        on_close.run(());
        is_deleted.then(|| on_deleted.run(()));
    });
    let rejoin = move || {
        view! {
            <section class="flex flex-col items-start gap-1" aria-label=t!("rejoin")>
                <h3 class="font-semibold">{t!("rejoin")}</h3>
                <p class="text-muted">{t!("rejoin-help")}</p>
                <a class="link" href=join.get_value()>{t!("rejoin-link")}</a>
            </section>
        }
    };
    let done = move || view! { <Callout tone=Tone::Good><strong>{t!("nodes-deleted", count = count)}</strong></Callout> {rejoin()} };
    let (label, change) = (Some(t!("delete-nodes", count = count)), Change::DeleteNodes { targets: nodes });
    view! {
        <PlanDialog title submission change on_close=leave label done>
            <div class="flex items-center gap-4">
                <p class="mr-auto">{t!("delete-nodes-help")}</p>
                {action(t!("drain-first"), move || on_drain.run(()))}
            </div>
            {rejoin()}
        </PlanDialog>
    }
}

pub(super) fn first_name(nodes: &[Target]) -> String {
    nodes.first().map(|node| node.id.name.clone()).unwrap_or_default()
}
