//! Adding and removing taints.

use leptos::prelude::*;
use rollcall_model::{
    change::Change,
    document::ObjectId,
    relabel::Survey,
    taint::{EFFECTS, NO_SCHEDULE, Taint, TaintEdit},
};

use crate::{
    i18n::{describe, t},
    pages::object::SurveyDialog,
    shared::review::Stages,
    ui::{field::radio, table::Selection},
};

#[component]
pub fn TaintDialog(ids: Vec<ObjectId>, on_close: Callback<()>) -> impl IntoView {
    let title = t!(
        "taints-title",
        count = ids.len(),
        name = ids.first().map(|id| id.name.clone()).unwrap_or_default()
    );
    view! { <SurveyDialog title ids on_close editor=Callback::new(move |survey| view! { <Editor survey on_close /> }.into_any()) /> }
}

#[component]
fn Editor(survey: Survey, on_close: Callback<()>) -> impl IntoView {
    let Survey { targets, taints, .. } = survey;
    let (words, effect, overwrite) =
        (RwSignal::new(String::new()), RwSignal::new(NO_SCHEDULE), RwSignal::new(false));
    let (removed, problem, total) = (Selection::<Taint>::new(), RwSignal::new(None), targets.len());
    let change = Callback::new(move |()| {
        let remove =
            removed.items().into_iter().map(|taint| Taint { value: String::new(), ..taint }).collect();
        let edit = TaintEdit { add: Vec::new(), remove, overwrite: overwrite.get() }
            .with_words(&words.read(), effect.get());
        problem.set(edit.as_ref().err().cloned());
        edit.ok().map(|edit| Change::Taint { targets: targets.clone(), edit })
    });
    // Removal goes by key and effect, so taints that differ only in value go together.
    let present = |(taint, count): &(Taint, usize)| {
        let twins =
            taints.iter().map(|(other, _)| other.clone()).filter(|other| taint.displaces(other)).collect();
        view! {
            <label class="flex items-center gap-2">
                {removed.checkbox(t!("remove", name = taint.to_string()), twins)}
                <span class="chip">{taint.to_string()}</span>
                <span class="text-muted">{(total > 1).then(|| t!("on-some-nodes", count = *count, total = total))}</span>
            </label>
        }
    };
    let present = taints.iter().map(present).collect_view();
    let is_bare = taints.is_empty();
    // The choice would only contradict what is typed.
    let names_effects =
        move || !words.read().trim().is_empty() && TaintEdit::default().with_words(&words.read(), "").is_ok();
    let choice = move |value: &'static str| {
        radio("effect", effect, value, value.into(), t!("taint-effect-help", effect = value))
    };
    view! {
        <Stages change on_close>
            <fieldset class="panel">
                <legend>{t!("taints-remove")}</legend>
                {present}
                {is_bare.then(|| view! { <p class="text-muted">{t!("no-taints")}</p> })}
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
                    bind:value=words
                />
                {move || problem.get().map(|problem| view! { <p class="text-bad" role="alert">{describe("problem", &problem)}</p> })}
                <p id="taint-help" class="text-xs text-muted">{t!("taints-help")}</p>
                <div class="flex flex-col gap-2" hidden=names_effects>{EFFECTS.map(choice)}</div>
                <label class="mt-1 flex items-center gap-2"><input type="checkbox" bind:checked=overwrite /> {t!("taints-overwrite")}</label>
            </fieldset>
        </Stages>
    }
}
