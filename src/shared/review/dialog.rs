//! The two shapes that a change takes in a dialog.

use leptos::prelude::*;
use rollcall_model::change::Change;

use super::{Review, Submission, refusal_list, results_table};
use crate::{
    i18n::t,
    routes::use_cluster,
    ui::{button::action, dialog::Dialog},
};

/// Opens on the plan, and plans again whenever `change` moves. The children are its options.
#[component]
pub fn PlanDialog(
    title: String,
    submission: Submission,
    #[prop(into)] change: Signal<Change>,
    on_close: Callback<()>,
    /// For the button that applies.
    #[prop(optional_no_strip)]
    label: Option<String>,
    /// Stands in for the results once all has worked.
    #[prop(optional, into)]
    done: Option<ViewFn>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let cluster = use_cluster();
    Effect::new(move || submission.review(change.get()));
    let outcome = move || {
        let results = submission.results()?;
        let own = done.as_ref().filter(|_| submission.is_done()).map(ViewFn::run);
        Some(view! {
            {own.unwrap_or_else(|| results_table(&cluster, &results).into_any())}
            <div class="action-bar">{action(t!("close"), move || on_close.run(()))}</div>
        })
    };
    let is_refused = move || !submission.refusal().is_empty();
    view! {
        <Dialog title on_close wide=true>
            <div class="flex flex-col gap-3" hidden=move || submission.results().is_some()>
                <fieldset class="contents" disabled=move || submission.is_applying()>{children.map(|children| children())}</fieldset>
                {move || refusal_list(&submission.refusal(), None)}
                <div hidden=move || !is_refused()>{action(t!("plan-again"), move || submission.review(change.get_untracked()))}</div>
                <Review submission label cancel_label=t!("cancel") on_cancel=on_close />
            </div>
            {outcome}
        </Dialog>
    }
}

/// An editor, then the plan, then the results. `change` gives nothing while the editor has a flaw.
#[component]
pub fn Stages(
    change: Callback<(), Option<Change>>,
    on_close: Callback<()>,
    /// Runs in place of the results once all has worked.
    #[prop(optional)]
    on_done: Option<Callback<()>>,
    #[prop(default = Submission::new())] submission: Submission,
    children: Children,
) -> impl IntoView {
    let cluster = use_cluster();
    Effect::new(move |_| on_done.filter(|_| submission.is_done()).map(|on_done| on_done.run(())));
    let close = move |label| action(label, move || on_close.run(()));
    view! {
        <form
            class="flex flex-col gap-3"
            hidden=move || !submission.is_drafting()
            on:submit=move |event| {
                event.prevent_default();
                _ = change.run(()).map(|change| submission.review(change));
            }
        >
            {children()}
            {move || refusal_list(&submission.refusal(), None)}
            <div class="action-bar">
                {close(t!("cancel"))}
                <button type="submit" class="button primary" disabled=move || submission.is_busy()>{t!("review-plan")}</button>
            </div>
        </form>
        <Show when=move || submission.plan().is_some()>
            <Review submission cancel_label=t!("back-to-editor") on_cancel=Callback::new(move |()| submission.reset()) />
        </Show>
        {move || submission.results().map(|results| view! {
            {results_table(&cluster, &results)}
            <div class="action-bar">
                {(!submission.is_done()).then(|| action(t!("back-to-editor"), move || submission.reset()))}
                {close(t!("close"))}
            </div>
        })}
    }
}
