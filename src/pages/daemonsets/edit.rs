//! Creating and editing in YAML.

use leptos::{prelude::*, task::spawn_local};
use rollcall_model::{
    change::{Applied, Change, Edit, Namespace},
    problem::Problem,
    view::Name,
};

use crate::{
    i18n::{describe, t},
    pages::{
        change::{self, Review, Submission, refusal_list, results_table},
        cluster::{use_default_namespace, use_is_stale},
        route::{about_object, trail, use_cluster},
    },
    paths,
    ui::{editor::YamlEditor, heading::PageHeading, notice::problem_state, url::use_url},
};

#[component]
pub fn CreatePage() -> impl IntoView {
    let list = paths::daemon_sets(&use_cluster());
    let namespace = untrack(|| use_url().get("namespace").unwrap_or_else(use_default_namespace));
    view! {
        <PageHeading title=t!("create-daemonset") trail=vec![(t!("daemonsets"), list.clone())] />
        <Workbench namespace edit=None back=list />
    }
}

#[component]
pub fn EditPage() -> impl IntoView {
    about_object(edit_page)
}

fn edit_page(name: Name) -> impl IntoView {
    let (cluster, is_stale) = (use_cluster(), use_is_stale());
    let (namespace, back) = (name.namespace.clone(), paths::daemon_set(&cluster, &name));
    let (title, trail) =
        (t!("edit-title", name = &name.name), trail(&cluster, &namespace, Some(name.name.clone())));
    let opened = RwSignal::new(Err::<Edit, _>(Problem::Loading));
    // It is tried again when the cluster comes back, but never once it is open: the text is the user's by then.
    Effect::new(move || {
        is_stale.track();
        let is_open = move || opened.try_with_untracked(Result::is_ok).unwrap_or(true);
        if !is_open() {
            let opening = change::open(cluster.clone(), name.clone());
            spawn_local(async move {
                let answer = opening.await;
                if !is_open() {
                    opened.set(answer);
                }
            });
        }
    });
    view! {
        <PageHeading title trail />
        {move || match opened.get() {
            Ok(edit) => view! { <Workbench namespace=namespace.clone() edit=Some(edit) back=back.clone() /> }.into_any(),
            Err(problem) => problem_state(&problem).into_any(),
        }}
    }
}

/// The editor, then the plan, then the results. The editor is only hidden meanwhile, so the text is never lost.
#[component]
fn Workbench(namespace: String, edit: Option<Edit>, back: String) -> impl IntoView {
    let (url, cluster, submission) = (use_url(), StoredValue::new(use_cluster()), Submission::new());
    let is_new = edit.is_none();
    let first_text = edit.as_ref().map_or(include_str!("starter.yaml"), |edit| &edit.yaml).to_owned();
    let (saved, draft) = (RwSignal::new(first_text.clone()), RwSignal::new(first_text));
    let (namespace, edit, cursor) = (RwSignal::new(namespace), StoredValue::new(edit), RwSignal::new(None));
    let review = move |overwrite| {
        let namespace = match namespace.read().trim() {
            "" => Namespace::OfContext,
            typed => Namespace::Default(typed.into()),
        };
        let edit = edit.get_value().map(|edit| Edit { overwrite, ..edit });
        submission.review(Change::Manifest { text: draft.get(), namespace, edit });
    };
    let marks = Signal::derive(move || {
        let refusal = submission.refusal().into_iter();
        refusal
            .filter_map(|finding| Some((finding.place?, describe("problem", &finding.what))))
            .collect::<Vec<_>>()
    });
    Effect::new(move |_| marks.read().first().map(|(place, _)| cursor.set(Some(*place))));
    Effect::new(move || {
        let Some(results) = submission.results().filter(|results| Applied::all_done(results)) else { return };
        saved.set(draft.get_untracked());
        if let [only] = results.as_slice() {
            only.daemon_set().inspect(|name| url.go(paths::daemon_set(&cluster.read_value(), name)));
        }
    });
    let has_conflict = move || submission.refusal().iter().any(|finding| finding.what.is_conflict());
    let results = move || {
        let results = submission.results()?;
        let onward = Applied::all_done(&results).then(|| {
            view! { <a class="button primary" href=paths::daemon_sets(&cluster.read_value())>{t!("go-home")}</a> }
        });
        Some(view! {
            <div class="flex flex-col gap-3">
                {results_table(&cluster.read_value(), &results)}
                <div class="action-bar">
                    <button type="button" class="button" on:click=move |_| submission.reset()>{t!("back-to-editor")}</button>
                    {onward}
                </div>
            </div>
        })
    };
    view! {
        <div class="workbench" hidden=move || !submission.is_drafting()>
            {move || refusal_list(&submission.refusal(), Some(cursor))}
            <section class="card">
                <div class="card-heading">
                    <p class="mr-auto text-muted">{if is_new { t!("editor-create-help") } else { t!("editor-edit-help") }}</p>
                    {is_new.then(|| view! {
                        <label class="flex items-center gap-2 text-muted">
                            {t!("default-namespace")}
                            <input class="input w-40 font-mono" maxlength="63" spellcheck="false" value=namespace.get_untracked() bind:value=namespace />
                        </label>
                    })}
                </div>
                <YamlEditor label=t!("manifest") saved draft marks cursor />
            </section>
            <div class="action-bar">
                <span class="mr-auto text-muted">{t!("editor-keys")}</span>
                <span class="text-muted" role="status">{move || submission.is_busy().then(|| t!("working"))}</span>
                <a class="button" href=back>{t!("cancel")}</a>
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
        {results}
    }
}
