//! The two frames for a change: a dialog that opens on the plan, and an editor that leads to the plan.

use leptos::prelude::*;
use rollcall_model::change::{Change, Fix};

use super::{
    Edits, FormFrame, PlanReview, Submission, frame::close_after_asking, refusal_list, results_table,
};
use crate::{
    address::use_cluster,
    browser,
    i18n::t,
    ui::{button::text_button, dialog::Dialog},
};

/// A dialog that opens on the plan, and plans again whenever `change` changes. The children are the change's options.
#[component]
pub fn PlanDialog(
    title: String,
    submission: Submission,
    #[prop(into)] change: Signal<Change>,
    on_close: Callback<()>,
    /// The label of the button that applies the plan.
    #[prop(optional_no_strip)]
    label: Option<String>,
    /// This is shown in place of the results if every object was applied.
    #[prop(optional, into)]
    done: Option<ViewFn>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let cluster = use_cluster();
    Effect::new(move || submission.review(change.get()));
    submission.on_reconnected(move || submission.review(change.get_untracked()));
    let on_cancel = Callback::new(move |()| close_after_asking(on_close));
    let outcome = move || {
        let results = submission.results()?;
        let success_view = done.as_ref().filter(|_| submission.is_done()).map(ViewFn::run);
        Some(view! {
            {success_view.unwrap_or_else(|| results_table(&cluster, &results).into_any())}
            <div class="action-bar">{text_button(t!("close"), move || on_close.run(()))}</div>
        })
    };
    let is_refused = move || !submission.refusal().is_empty();
    let plan_again = text_button(t!("plan-again"), move || submission.review(change.get_untracked()));
    view! {
        <Dialog title on_close wide=true>
            <div class="flex flex-col gap-3" hidden=move || submission.results().is_some()>
                <fieldset class="contents" disabled=move || submission.is_applying()>
                    {children.map(|children| children())}
                </fieldset>
                {move || refusal_list(&submission.refusal(), None)}
                <div hidden=move || !is_refused()>{plan_again}</div>
                <PlanReview submission label cancel_label=t!("cancel") on_cancel />
            </div>
            {outcome}
        </Dialog>
    }
}

/// Shows the children as an editor, then the plan, then the results. `change` returns `None` while the input is
/// invalid.
#[component]
pub fn EditAndReview(
    edits: Edits,
    change: Callback<(), Option<Change>>,
    on_close: Callback<()>,
    /// This is called if every object was applied.
    #[prop(optional)]
    on_done: Option<Callback<()>>,
    #[prop(default = Submission::new())] submission: Submission,
    /// The label of the button that applies the plan, if the usual one says too little.
    #[prop(optional)]
    apply_label: Option<String>,
    children: Children,
) -> impl IntoView {
    let cluster = use_cluster();
    if let Some(on_done) = on_done {
        submission.on_done(move || on_done.run(()));
    }
    let on_submit = Callback::new(move |()| {
        match change.run(()) {
            Some(change) => submission.review(change),
            // On a small screen the mistake may be out of view.
            None => browser::focus_within("form :has(> [aria-invalid=true])"),
        }
    });
    let is_hidden = Signal::derive(move || !submission.is_drafting());
    view! {
        <FormFrame edits submission submit_label=t!("review-plan") on_submit on_close is_hidden>
            {children()}
        </FormFrame>
        <Show when=move || submission.plan().is_some()>
            <PlanReview
                submission
                label=apply_label.clone()
                cancel_label=t!("back-to-editor")
                on_cancel=Callback::new(move |()| submission.reset())
            />
        </Show>
        {move || {
            submission
                .results()
                .map(|results| {
                    view! {
                        {results_table(&cluster, &results)}
                        <div class="action-bar">
                            {(!submission.is_done())
                                .then(|| text_button(t!("back-to-editor"), move || submission.reset()))}
                            {text_button(t!("close"), move || close_after_asking(on_close))}
                        </div>
                    }
                })
        }}
    }
}

/// A dialog for a change that has no options, which closes when the change is done.
pub fn fix_dialog(title: String, change: Change, on_close: Callback<()>) -> impl IntoView {
    let submission = Submission::new();
    submission.on_done(move || on_close.run(()));
    let makes_room = matches!(change, Change::Fix { fix: Fix::MakeRoom, .. });
    let label = makes_room.then(|| title.clone());
    view! {
        <PlanDialog title submission change on_close label>
            {makes_room.then(|| view! { <p class="text-muted">{t!("make-room-help")}</p> })}
        </PlanDialog>
    }
}
