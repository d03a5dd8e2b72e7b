//! The frame of every form, on a page or in a dialog. It asks before edits are discarded, and shows a refusal for as
//! long as the input is the one that was refused.

use leptos::{ev::SubmitEvent, prelude::*};

use super::{Submission, refusal_list};
use crate::{browser, i18n::t, ui::button::text_button};

/// What the user has entered in a form, compared with what the form opened on.
#[derive(Clone, Copy)]
pub struct Edits {
    /// This notifies at every change of the input, and not only when its value changes.
    differs: Signal<bool>,
}

impl Edits {
    /// `input` returns everything that can be entered in the form.
    pub fn of<T: PartialEq + Send + Sync + 'static>(input: impl Fn() -> T + Send + Sync + 'static) -> Self {
        let opened_on = untrack(&input);
        let current = Memo::new(move |_| input());
        Self { differs: Signal::derive(move || *current.read() != opened_on) }
    }

    pub fn exist(self) -> bool {
        self.differs.get()
    }

    /// Drops what `submission` said about the input whenever the input changes. Returns the value of the form's
    /// `data-unsaved` attribute.
    pub fn guard(self, submission: Submission) -> impl Fn() -> Option<String> + Send + 'static {
        Effect::watch(move || self.exist(), move |_, _, _| submission.input_changed(), false);
        move || unsaved_question(self.exist() && !submission.is_done())
    }
}

/// The value of a `data-unsaved` attribute, which makes `js/leave-guard.ts` ask before the element is lost.
pub(super) fn unsaved_question(is_unsaved: bool) -> Option<String> {
    is_unsaved.then(|| t!("discard-question"))
}

/// Runs `on_close`, unless there are unsaved edits and the user would rather keep them.
pub(super) fn close_after_asking(on_close: Callback<()>) {
    if browser::may_discard() {
        on_close.run(());
    }
}

#[component]
pub fn FormFrame(
    edits: Edits,
    #[prop(default = Submission::new())] submission: Submission,
    submit_label: String,
    on_submit: Callback<()>,
    on_close: Callback<()>,
    /// A hidden form keeps its edits, and still asks before they are lost.
    #[prop(optional, into)]
    is_hidden: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        on_submit.run(());
    };
    let failures = move || refusal_list(&submission.failures(), None).filter(|_| !is_hidden.get());
    view! {
        <form
            class="flex flex-col gap-3"
            hidden=is_hidden
            data-unsaved=edits.guard(submission)
            on:submit=submit
        >
            {children()}
            {failures}
            <div class="action-bar">
                {text_button(t!("cancel"), move || close_after_asking(on_close))}
                <button type="submit" class="button primary" disabled=move || submission.is_busy()>
                    {submit_label}
                </button>
            </div>
        </form>
    }
}
