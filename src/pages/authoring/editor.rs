//! The form or the editor, then the plan, then the results. The draft is only hidden meanwhile.

use leptos::prelude::*;
use rollcall_model::{
    advice,
    change::{Applied, Edit},
    problem::{Place, Refusal},
    workload::WorkloadKind,
};

use super::{autosave::Keeper, document::Document, shortcuts::extras, steps::Steps, yaml::YamlView};
use crate::{
    i18n::{describe, t},
    pages::templates::SaveButton,
    paths,
    routes::{use_cluster, use_url},
    shared::{
        form::Sheet,
        review::{Review, Submission, refusal_list, results_table},
    },
    ui::notice::{Callout, Tone},
};

#[derive(Clone, Default)]
pub struct Start {
    /// What its draft is stored under.
    pub key: String,
    pub text: String,
    pub namespace: String,
    pub edit: Option<Edit>,
    pub kind: WorkloadKind,
    /// Where Cancel leads.
    pub back: String,
}

#[component]
pub fn Workbench(start: Start, on_discard: Callback<()>) -> impl IntoView {
    let (url, cluster, submission) = (use_url(), StoredValue::new(use_cluster()), Submission::new());
    let keeper = Keeper::new(&cluster.read_value(), &start.key, start.text.clone());
    let recalled = keeper.recall();
    let restored = RwSignal::new(recalled.as_ref().map(|stored| stored.left_out.clone()));
    let document = match recalled {
        Some(stored) => Document::new(stored.text, stored.namespace, stored.edit),
        None => Document::new(start.text, start.namespace, start.edit),
    };
    keeper.follow(document);
    let namespace = Signal::derive(move || document.namespace());
    let sheet =
        Sheet::new(document.form, document.opened.get_value(), namespace).with_extras(extras(document));

    // What is refused, and is not shown at a control of the form.
    let (refusal, cursor) = (RwSignal::new(Refusal::new()), RwSignal::new(None::<Place>));
    let step = RwSignal::new(
        untrack(|| url.text("step")).parse::<usize>().map_or(0, |number| number.clamp(1, 3) - 1),
    );
    let show_form = move || {
        let misfits = document.show_form().err().unwrap_or_default();
        cursor.set(misfits.first().and_then(|finding| finding.place));
        refusal.set(misfits);
    };
    if untrack(|| url.text("view")) != "yaml" {
        show_form();
    }
    Effect::new(move |_| cursor.get().map(|_| document.show_yaml()));
    Effect::watch(
        move || (document.in_form(), step.get()),
        move |&(in_form, step), _, _| {
            url.set(&[("view", if in_form { "" } else { "yaml" }), ("step", &(step + 1).to_string())])
        },
        false,
    );
    let review = move |overwrite| {
        refusal.set(Vec::new());
        match untrack(|| document.in_form()).then(|| sheet.first_flawed_page()).flatten() {
            Some(page) => step.set(page),
            None => submission.review(document.change(overwrite)),
        }
    };
    let on_refused = move |found: &Refusal| {
        let in_form = document.in_form();
        let blame = |finding| document.form.read().blame(finding).filter(|_| in_form);
        let rest: Refusal = found.iter().filter(|finding| blame(finding).is_none()).cloned().collect();
        if in_form {
            sheet.show_verdicts(found.iter().filter_map(blame).collect()).inspect(|&page| step.set(page));
        } else {
            cursor.set(rest.iter().find_map(|finding| finding.place));
        }
        refusal.set(rest);
    };
    Effect::watch(move || submission.refusal(), move |found, _, _| untrack(|| on_refused(found)), false);
    Effect::new(move || {
        let Some(results) = submission.results().filter(|_| submission.is_done()) else { return };
        keeper.release(document);
        restored.set(None);
        if let [only] = results.as_slice() {
            only.workload()
                .inspect(|(kind, name)| url.go(paths::workload(&cluster.read_value(), *kind, name)));
        }
    });

    let discard = move || {
        let is_agreed =
            !keeper.has_work(document) || window().confirm_with_message(&t!("discard-question")) == Ok(true);
        is_agreed.then(|| keeper.release(document))
    };
    let notices = move || {
        restored.get().map(|left_out| {
            let secrets = (!left_out.is_empty()).then(|| t!("draft-without-secrets", count = left_out.len(), names = left_out.join(" ")));
            view! {
                <Callout tone=if secrets.is_some() { Tone::Warn } else { Tone::Quiet }>
                    <div class="flex items-center gap-3">
                        <p class="mr-auto">{t!("draft-restored")} " " {secrets}</p>
                        <button type="button" class="button" on:click=move |_| _ = discard().map(|()| on_discard.run(()))>{t!("discard-draft")}</button>
                    </div>
                </Callout>
            }
        })
    };
    let manager = advice::manager(&document.opened.read_value())
        .map(|warning| view! { <Callout tone=Tone::Warn>{describe("warning", &warning)}</Callout> });
    let has_conflict = move || submission.refusal().iter().any(|finding| finding.what.is_conflict());
    let switch = move || {
        view! {
            <div class="switch" role="group" aria-label=t!("view")>
                <button type="button" aria-pressed=move || document.in_form().to_string() on:click=move |_| show_form()>{t!("view-form")}</button>
                <button type="button" aria-pressed=move || (!document.in_form()).to_string() on:click=move |_| document.show_yaml()>{t!("tab-yaml")}</button>
            </div>
        }
    };
    let back = start.back;
    view! {
        <div class="workbench" class:fixed-height=move || !document.in_form() hidden=move || !submission.is_drafting()>
            {manager} {notices}
            {move || refusal_list(&refusal.read(), Some(cursor))}
            <Show when=move || document.in_form() fallback=move || view! { <YamlView document refusal cursor>{switch()}</YamlView> }>
                <Steps document sheet step>{switch()}</Steps>
            </Show>
            <div class="action-bar">
                {(start.kind == WorkloadKind::DaemonSet).then(|| view! { <SaveButton text=Callback::new(move |()| document.template_text()) /> })}
                <span class="ml-auto text-muted" role="status">{move || submission.is_busy().then(|| t!("working"))}</span>
                <button type="button" class="button" on:click=move |_| _ = discard().map(|()| url.go(back.clone()))>{t!("cancel")}</button>
                <Show when=move || document.in_form() && step.get() < 2>
                    <button type="button" class="button" on:click=move |_| step.update(|step| *step += 1)>{t!("next-step")}</button>
                </Show>
                <Show when=has_conflict>
                    <button type="button" class="button" on:click=move |_| review(true)>{t!("review-overwrite")}</button>
                </Show>
                <button type="button" class="button primary" disabled=move || submission.is_busy() on:click=move |_| review(false)>
                    {t!("review-plan")}
                </button>
            </div>
        </div>
        <Show when=move || submission.plan().is_some()>
            <p class="mb-3 text-muted">{t!("plan-help")}</p>
            <Review submission cancel_label=t!("back-to-editor") on_cancel=Callback::new(move |()| submission.reset()) />
        </Show>
        {move || submission.results().map(|results| outcome(&cluster.read_value(), start.kind, &results, submission))}
    }
}

fn outcome(
    cluster: &str,
    kind: WorkloadKind,
    results: &[Applied],
    submission: Submission,
) -> impl IntoView + use<> {
    let onward = Applied::all_done(results)
        .then(|| view! { <a class="button primary" href=paths::workloads(cluster, kind)>{t!("go-to-list", kind = kind.name())}</a> });
    view! {
        <div class="flex flex-col gap-3">
            {results_table(cluster, results)}
            <div class="action-bar">
                <button type="button" class="button" hidden=onward.is_some() on:click=move |_| submission.reset()>{t!("back-to-editor")}</button>
                {onward}
            </div>
        </div>
    }
}
