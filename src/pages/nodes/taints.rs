//! Adding and removing taints.

use leptos::prelude::*;
use rollcall_model::{
    api::ObjectId,
    change::{Change, TaintEdit, relabel::CurrentMetadata},
    object::taint::{EFFECTS, NO_SCHEDULE, Taint},
};

use crate::{
    i18n::t,
    pages::object::MetadataDialog,
    shared::review::{EditAndReview, Edits},
    ui::{field::radio, notice::problem_alert, table::Selection},
};

#[component]
pub fn TaintDialog(ids: Vec<ObjectId>, on_close: Callback<()>) -> impl IntoView {
    let title = t!(
        "taints-title",
        count = ids.len(),
        name = ids.first().map(|id| id.name.clone()).unwrap_or_default()
    );
    let editor = Callback::new(move |metadata| view! { <Editor metadata on_close /> }.into_any());
    view! { <MetadataDialog title ids on_close editor /> }
}

#[component]
fn Editor(metadata: CurrentMetadata, on_close: Callback<()>) -> impl IntoView {
    let CurrentMetadata { targets, taints, .. } = metadata;
    let typed = RwSignal::new(String::new());
    let effect = RwSignal::new(NO_SCHEDULE);
    let overwrite = RwSignal::new(false);
    let removed = Selection::<Taint>::new();
    let problem = RwSignal::new(None);
    let edits = Edits::of(move || (typed.get(), effect.get(), overwrite.get(), removed.items()));
    Effect::watch(move || edits.exist(), move |_, _, _| problem.set(None), false);
    let total = targets.len();
    let change = Callback::new(move |()| {
        let remove =
            removed.items().into_iter().map(|taint| Taint { value: String::new(), ..taint }).collect();
        let edit = TaintEdit { add: Vec::new(), remove, overwrite: overwrite.get() }
            .with_words(&typed.read(), effect.get());
        problem.set(edit.as_ref().err().cloned());
        edit.ok().map(|edit| Change::Taint { targets: targets.clone(), edit })
    });
    // Removal goes by key and effect, so taints that differ only in value go together.
    let present = |(taint, count): &(Taint, usize)| {
        let same_key_and_effect =
            taints.iter().map(|(other, _)| other.clone()).filter(|other| taint.displaces(other)).collect();
        view! {
            <label class="flex items-center gap-2">
                {removed.checkbox(t!("remove", name = taint.to_string()), same_key_and_effect)}
                <span class="chip">{taint.to_string()}</span>
                <span class="text-muted">
                    {(total > 1).then(|| t!("on-some-nodes", count = *count, total = total))}
                </span>
            </label>
        }
    };
    let present = taints.iter().map(present).collect_view();
    let has_no_taints = taints.is_empty();
    // If every typed taint names its effect, the choice of effect is hidden, because it could only contradict them.
    let has_typed_effects =
        move || !typed.read().trim().is_empty() && TaintEdit::default().with_words(&typed.read(), "").is_ok();
    let choice = move |value: &'static str| {
        radio("effect", effect, value, value.into(), t!("taint-effect-help", effect = value))
    };
    view! {
        <EditAndReview edits change on_close>
            <fieldset class="panel">
                <legend>{t!("taints-remove")}</legend>
                {present}
                {has_no_taints.then(|| view! { <p class="text-muted">{t!("no-taints")}</p> })}
            </fieldset>
            <fieldset class="panel">
                <legend>{t!("taints-add")}</legend>
                <input
                    class="input font-mono"
                    aria-label=t!("taints")
                    aria-describedby="taint-help"
                    aria-invalid=move || problem.read().is_some().to_string()
                    placeholder="key=value"
                    autocomplete="off"
                    spellcheck="false"
                    maxlength="4000"
                    bind:value=typed
                />
                {move || problem.get().map(problem_alert)}
                <p id="taint-help" class="text-xs text-muted">
                    {t!("taints-help")}
                </p>
                <div class="flex flex-col gap-2" hidden=has_typed_effects>
                    {EFFECTS.map(choice)}
                </div>
                <label class="mt-1 flex items-center gap-2">
                    <input type="checkbox" bind:checked=overwrite />
                    {t!("taints-overwrite")}
                </label>
            </fieldset>
        </EditAndReview>
    }
}
