//! The form's three steps.

use leptos::prelude::*;

use super::{
    document::Document,
    reload::ReloadSwitch,
    summary::{Summary, watch_template_fit},
};
use crate::{i18n::t, shared::form::FormState};

/// The children are shown at the start of the toolbar.
#[component]
pub fn Steps(
    document: Document,
    form_state: FormState,
    step: RwSignal<usize>,
    children: Children,
) -> impl IntoView {
    let fit = watch_template_fit(document);
    provide_context(fit);
    Effect::watch(
        move || step.get(),
        |current, previous, _| {
            if previous != Some(current) {
                window().scroll_to_with_x_and_y(0.0, 0.0);
            }
        },
        false,
    );
    let tab = move |(index, title): (usize, String)| {
        let errors = move || {
            let count = form_state
                .notes
                .read()
                .iter()
                .filter(|note| note.is_error() && note.slot.page == index)
                .count();
            (count > 0)
                .then(|| view! { <span class="badge tone-bad">{t!("error-count", count = count)}</span> })
        };
        view! {
            <button
                type="button"
                aria-current=move || (step.get() == index).then_some("step")
                on:click=move |_| step.set(index)
            >
                <span class="step-number" aria-hidden="true">
                    {index + 1}
                </span>
                {title}
                {errors}
            </button>
        }
    };
    let titles = [t!("field-basics"), t!("field-containers"), t!("field-scheduling")];
    view! {
        <div class="flex flex-wrap items-center gap-x-6 gap-y-2">
            {children()} <nav class="steps" aria-label=t!("steps")>
                {titles.into_iter().enumerate().map(tab).collect_view()}
            </nav>
        </div>
        <div class="grid flex-1 grid-cols-1 content-start items-start gap-4 xl:grid-cols-[minmax(0,1fr)_17rem]">
            <div>
                <For each=move || [step.get()] key=|step| *step children=move |step| form_state.page(step) />
                <Show when=move || step.get() == 0>
                    <ReloadSwitch document />
                </Show>
            </div>
            <Summary document fit />
        </div>
    }
}
