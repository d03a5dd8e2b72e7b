//! The editor of a workload: the form or the YAML, then the plan, then the results. The draft is hidden during the
//! review, and not dropped.

use leptos::prelude::*;
use rollcall_model::{
    api::{Place, Refusal, WorkloadKind},
    change::{Applied, Edit, advice},
};

use super::{
    autosave::Autosave, document::Document, shortcuts::field_shortcuts, steps::Steps, yaml::YamlView,
};
use crate::{
    address::{use_cluster, use_url},
    i18n::{describe, t},
    pages::templates::SaveTemplateButton,
    paths,
    shared::{
        form::FormState,
        review::{PlanReview, Submission, refusal_list, results_table},
    },
    ui::{
        button::{switch_button, text_button},
        notice::{Callout, Tone},
    },
};

#[derive(Clone, Default)]
pub struct InitialDocument {
    /// The key that the draft is stored under.
    pub key: String,
    pub text: String,
    pub namespace: String,
    pub edit: Option<Edit>,
    pub kind: WorkloadKind,
    /// The address that Cancel leads to.
    pub back: String,
}

#[component]
pub fn WorkloadEditor(initial: InitialDocument, on_discard: Callback<()>) -> impl IntoView {
    let url = use_url();
    let cluster = StoredValue::new(use_cluster());
    let submission = Submission::new();
    let autosave = Autosave::new(&cluster.read_value(), &initial.key, initial.text.clone());
    let recalled = autosave.restore();
    let restored = RwSignal::new(recalled.as_ref().map(|stored| stored.left_out.clone()));
    let document = match recalled {
        Some(stored) => Document::new(stored.text, stored.namespace, stored.edit),
        None => Document::new(initial.text, initial.namespace, initial.edit),
    };
    autosave.start(document);
    let namespace = Signal::derive(move || document.namespace());
    let form_state = FormState::new(document.form, document.opened.get_value(), namespace)
        .with_shortcuts(field_shortcuts(document));

    // `refusal` holds the errors that are not shown at a control of the form.
    let refusal = RwSignal::new(Refusal::new());
    let cursor = RwSignal::new(None::<Place>);
    let step = RwSignal::new(
        untrack(|| url.text("step")).parse::<usize>().map_or(0, |number| number.clamp(1, 3) - 1),
    );
    let show_form = move || {
        let errors = document.show_form().err().unwrap_or_default();
        cursor.set(errors.first().and_then(|finding| finding.place));
        refusal.set(errors);
    };
    if untrack(|| url.text("view")) != "yaml" {
        show_form();
    }
    Effect::new(move || {
        if cursor.get().is_some() {
            document.show_yaml();
        }
    });
    Effect::watch(
        move || (document.in_form(), step.get()),
        move |&(in_form, step), _, _| {
            url.set(&[("view", if in_form { "" } else { "yaml" }), ("step", &(step + 1).to_string())])
        },
        false,
    );
    let review = move |overwrite| {
        refusal.set(Vec::new());
        let invalid_page =
            if untrack(|| document.in_form()) { form_state.first_invalid_page() } else { None };
        match invalid_page {
            Some(page) => step.set(page),
            None => submission.review(document.change(overwrite)),
        }
    };
    let on_refused = move |found: &Refusal| {
        if found.is_empty() {
            form_state.forget_server_errors();
            return refusal.set(Vec::new());
        }
        let in_form = document.in_form();
        let locate = |finding| document.form.read().locate_error(finding).filter(|_| in_form);
        let unlocated: Refusal = found.iter().filter(|finding| locate(finding).is_none()).cloned().collect();
        if in_form {
            if let Some(page) = form_state.show_server_errors(found.iter().filter_map(locate).collect()) {
                step.set(page);
            }
        } else {
            cursor.set(unlocated.iter().find_map(|finding| finding.place));
        }
        refusal.set(unlocated);
    };
    Effect::watch(move || submission.refusal(), move |found, _, _| untrack(|| on_refused(found)), false);
    // An error is about the document that caused it. That is written out only while there is one to compare with.
    let judged = Memo::new(move |_| {
        let is_judged =
            !refusal.read().is_empty() || !submission.refusal().is_empty() || submission.is_busy();
        is_judged.then(|| {
            document.track();
            document.change(false)
        })
    });
    Effect::watch(
        move || judged.get(),
        move |now, before, _| {
            if now.is_some() && before.is_some_and(|before| before.is_some() && before != now) {
                refusal.set(Vec::new());
                submission.input_changed();
            }
        },
        false,
    );
    Effect::new(move || {
        let Some(results) = submission.results().filter(|_| submission.is_done()) else { return };
        autosave.discard(document);
        restored.set(None);
        if let [only] = results.as_slice()
            && let Some((kind, name)) = only.workload()
        {
            url.go(paths::workload(&cluster.read_value(), kind, &name));
        }
    });

    // This returns false if the user would rather keep their changes.
    let try_discard = move || {
        let is_agreed = !autosave.has_changes(document)
            || window().confirm_with_message(&t!("discard-question")) == Ok(true);
        if is_agreed {
            autosave.discard(document);
        }
        is_agreed
    };
    let discard_draft = move || {
        if try_discard() {
            on_discard.run(());
        }
    };
    let notices = move || {
        restored.get().map(|left_out| {
            let count = left_out.len();
            let names = left_out.join(" ");
            let secrets = (count > 0).then(|| t!("draft-without-secrets", count = count, names = names));
            view! {
                <Callout tone=if secrets.is_some() { Tone::Warn } else { Tone::Quiet }>
                    <div class="flex items-center gap-3">
                        <p class="mr-auto">{t!("draft-restored")} " " {secrets}</p>
                        {text_button(t!("discard-draft"), discard_draft)}
                    </div>
                </Callout>
            }
        })
    };
    let manager = advice::manager(&document.opened.read_value())
        .map(|warning| view! { <Callout tone=Tone::Warn>{describe("warning", &warning)}</Callout> });

    let show_yaml = move || {
        if !document.has_repeated_rows()
            || window().confirm_with_message(&t!("repeated-rows-question")) == Ok(true)
        {
            document.show_yaml();
        }
    };
    let switch = move || {
        view! {
            <div class="switch" role="group" aria-label=t!("view")>
                {switch_button(t!("view-form"), move || document.in_form(), show_form)}
                {switch_button(t!("tab-yaml"), move || !document.in_form(), show_yaml)}
            </div>
        }
    };
    let back = initial.back;
    let cancel = move || {
        if try_discard() {
            url.go(back.clone());
        }
    };
    let template_text = Callback::new(move |()| document.template_text());
    let has_repeated_rows = Callback::new(move |()| document.has_repeated_rows());
    let save_template = (initial.kind == WorkloadKind::DaemonSet)
        .then(|| view! { <SaveTemplateButton text=template_text has_repeated_rows /> });
    view! {
        <div
            class="workbench"
            class:fixed-height=move || !document.in_form()
            hidden=move || !submission.is_drafting()
        >
            {manager}
            {notices}
            {move || refusal_list(&refusal.read(), Some(cursor))}
            <Show
                when=move || document.in_form()
                fallback=move || {
                    view! {
                        <YamlView document refusal cursor>
                            {switch()}
                        </YamlView>
                    }
                }
            >
                <Steps document form_state step>
                    {switch()}
                </Steps>
            </Show>
            <div class="action-bar">
                {save_template} <span class="ml-auto text-muted" role="status">
                    {move || submission.is_busy().then(|| t!("working"))}
                </span> {text_button(t!("cancel"), cancel)}
                <Show when=move || document.in_form() && step.get() < 2>
                    <button type="button" class="button" on:click=move |_| step.update(|step| *step += 1)>
                        {t!("next-step")}
                    </button>
                </Show> <Show when=move || submission.has_conflict()>
                    <button type="button" class="button" on:click=move |_| review(true)>
                        {t!("review-overwrite")}
                    </button>
                </Show>
                <button
                    type="button"
                    class="button primary"
                    disabled=move || submission.is_busy()
                    on:click=move |_| review(false)
                >
                    {t!("review-plan")}
                </button>
            </div>
        </div>
        <Show when=move || submission.plan().is_some()>
            <p class="mb-3 text-muted">{t!("plan-help")}</p>
            <PlanReview
                submission
                creates=untrack(|| document.new_workload())
                cancel_label=t!("back-to-editor")
                on_cancel=Callback::new(move |()| submission.reset())
            />
        </Show>
        {move || {
            submission
                .results()
                .map(|results| outcome(&cluster.read_value(), initial.kind, &results, submission))
        }}
    }
}

fn outcome(
    cluster: &str,
    kind: WorkloadKind,
    results: &[Applied],
    submission: Submission,
) -> impl IntoView + use<> {
    let list_link = Applied::all_done(results).then(|| {
        let label = t!("go-to-list", kind = kind.name());
        view! {
            <a class="button primary" href=paths::workloads(cluster, kind)>
                {label}
            </a>
        }
    });
    view! {
        <div class="flex flex-col gap-3">
            {results_table(cluster, results)} <div class="action-bar">
                <button
                    type="button"
                    class="button"
                    hidden=list_link.is_some()
                    on:click=move |_| submission.reset()
                >
                    {t!("back-to-editor")}
                </button>
                {list_link}
            </div>
        </div>
    }
}
