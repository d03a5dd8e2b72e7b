//! The dialog that accepts a gap in a DaemonSet's coverage.

use leptos::prelude::*;
use rollcall_model::{
    api::Target,
    change::Fix,
    object::accepted_gaps::{MAX_REASON_CHARACTERS, NO_NODES},
};

use crate::{
    i18n::t,
    shared::review::{EditAndReview, Edits},
    ui::dialog::Dialog,
};

#[component]
pub fn AcceptGapDialog(daemon_set: Target, gap: String, on_close: Callback<()>) -> impl IntoView {
    let title = t!("action-title", action = t!("fix-accept-gap"), name = &daemon_set.id.name);
    let help = t!("accept-gap-help", gap = if gap == NO_NODES { "no-nodes" } else { "taint" }, taint = &gap);
    let reason = RwSignal::new(String::new());
    let change = Callback::new(move |()| {
        Some(Fix::AcceptGap { gap: gap.clone(), reason: reason.get() }.change(daemon_set.clone(), Vec::new()))
    });
    view! {
        <Dialog title on_close wide=true>
            <EditAndReview edits=Edits::of(move || reason.get()) change on_close on_done=on_close>
                <p class="text-muted">{help}</p>
                <label class="flex flex-col gap-1 font-medium">
                    {t!("accept-gap-reason")}
                    <input
                        class="input font-normal"
                        required
                        pattern=".*\\S.*"
                        maxlength=MAX_REASON_CHARACTERS
                        bind:value=reason
                    />
                </label>
            </EditAndReview>
        </Dialog>
    }
}
