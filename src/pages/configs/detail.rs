//! The page of a ConfigMap or a Secret: its keys, and the workloads that use it.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    api::{
        ConfigKind, Name, Target,
        right::{Right, Verb},
    },
    change::{Change, Propagation, config::Edit},
    editor::config_keys::conflicts,
    view::{configs::Row, queries},
};

use super::{
    cells::workload_link,
    conflicts::conflict_card,
    keys::{KeyEditor, read_contents},
};
use crate::{
    address::{object_page, use_cluster, use_url},
    i18n::t,
    live::{self, request::fetch},
    pages::reload::reload_controller_notes,
    paths,
    shared::{
        badges::reload_badge,
        review::{EditAndReview, Edits, PlanDialog, Submission},
        rights::{denial_reason, requiring_right},
    },
    ui::{
        heading::PageHeading,
        notice::{Callout, Tone, and_more, problem_state},
    },
};

/// The object whose keys the editor holds.
#[derive(Clone)]
struct Opened {
    target: Target,
    is_immutable: bool,
}

pub fn detail_page(kind: ConfigKind) -> impl IntoView {
    object_page(move |name| page(kind, name))
}

fn page(kind: ConfigKind, name: Name) -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let id = StoredValue::new(kind.id(&name));
    let list = StoredValue::new(paths::configs(&cluster, kind));
    let in_namespace =
        paths::with_query(list.get_value(), [("namespace", name.namespace.as_str())].into_iter());
    let title = name.name.clone();
    let breadcrumbs =
        vec![(t!("workloads", kind = kind.name()), list.get_value()), (name.namespace.clone(), in_namespace)];
    let row = live::watch(move || Some(queries::config(kind, name.clone())));
    let version = Memo::new(move |_| row.read(|row| row.resource_version.clone()));
    let keys = KeyEditor::new();
    let submission = Submission::new();
    let reload = Trigger::new();
    let cluster_to_read = cluster.clone();
    let contents = fetch(Duration::ZERO, move || {
        // A memo that is only tracked is never computed, and so never changes.
        version.with(|_| ());
        reload.track();
        Some(read_contents(cluster_to_read.clone(), id.get_value(), None))
    });
    // While there are edits, the editor keeps the contents that it read. Somebody else's change to the same key is
    // then a conflict.
    let opened = RwSignal::new(None::<Opened>);
    let is_saved = RwSignal::new(false);
    // Loading the same contents again would take the focus, and hide what has been revealed.
    let loaded = StoredValue::new(None);
    Effect::new(move || {
        if let Ok(contents) = &*contents.read()
            && untrack(|| keys.edits().is_empty())
            && loaded.read_value().as_ref() != Some(contents)
        {
            loaded.set_value(Some(contents.clone()));
            keys.load(&contents.entries);
            opened.set(Some(Opened { target: contents.target.clone(), is_immutable: contents.is_immutable }));
        }
    });
    let edits = Edits::of(move || keys.edits());
    let conflicts = Memo::new(move |_| {
        contents.read().as_ref().map(|live| conflicts(&keys.edits(), live)).unwrap_or_default()
    });
    // The plan may be the first to know of a conflict, if the object cannot be watched.
    Effect::new(move || {
        if submission.has_conflict() {
            reload.notify();
        }
    });
    let has_conflict = Memo::new(move |_| submission.has_conflict() || !conflicts.read().is_empty());
    let conflict_cards = move || {
        conflicts.get().into_iter().map(|conflict| conflict_card(id.get_value(), conflict)).collect_view()
    };
    let start_over = move |was_saved: bool| {
        Callback::new(move |()| {
            keys.load(&[]);
            loaded.set_value(None);
            submission.reset();
            is_saved.set(was_saved);
            reload.notify();
        })
    };
    let right_to = move |verb| {
        Right::new(verb, kind.cached(), id.read_value().namespace.as_deref()).on(&id.read_value().name)
    };
    let cannot_edit = denial_reason(right_to(Verb::Update));
    let is_locked = Signal::derive(move || opened.read().as_ref().is_none_or(|opened| opened.is_immutable));
    let overwrite = RwSignal::new(false);
    let change = Callback::new(move |()| {
        let uid = opened.get()?.target.uid;
        let overwrite = overwrite.try_update(std::mem::take)? && has_conflict.get();
        is_saved.set(false);
        Some(Change::Config(Edit { id: id.get_value(), uid: Some(uid), keys: keys.edits(), overwrite }))
    });
    let is_read_only = Signal::derive(move || is_locked.get() || cannot_edit.read().is_some());
    let deleting = RwSignal::new(None::<Target>);
    let delete_dialog = move |target: Target| {
        let submission = Submission::new();
        let title = t!("delete-title", kind = kind.name(), name = &target.id.name);
        submission.on_done(move || url.go(list.get_value()));
        let change = Change::Delete { target, propagation: Propagation::Background };
        let on_close = Callback::new(move |()| deleting.set(None));
        view! { <PlanDialog title submission change on_close /> }
    };
    let users = move |row: &Row| {
        let user = |user| {
            let link = workload_link(&cluster, user);
            view! {
                <li class="flex flex-wrap items-baseline justify-between gap-2">
                    {link} " " {reload_badge(user.fate)}
                </li>
            }
        };
        view! {
            <ul class="flex flex-col gap-2 px-4 py-3">
                {row.users.iter().map(user).collect_view()}
                {and_more(row.user_count - row.users.len()).map(|rest| view! { <li>{rest}</li> })}
                {row.users.is_empty().then(|| view! { <li class="text-muted">{t!("no-users")}</li> })}
            </ul>
        }
    };
    let start_deleting = move |_| deleting.set(opened.get().map(|opened| opened.target));
    let delete_button = move || {
        view! {
            <button
                type="button"
                class="button text-bad"
                disabled=move || opened.read().is_none()
                on:click=start_deleting
            >
                {t!("apply-delete", kind = kind.name())}
            </button>
        }
    };
    let immutable_notice = move || {
        let is_immutable = opened.read().as_ref()?.is_immutable;
        is_immutable.then(|| view! { <Callout tone=Tone::Quiet>{t!("problem-immutable")}</Callout> })
    };
    view! {
        <PageHeading title breadcrumbs>
            {requiring_right(right_to(Verb::Delete), delete_button())}
        </PageHeading>
        <div
            class="grid grid-cols-1 items-start gap-4"
            class=("xl:grid-cols-[minmax(0,1fr)_21rem]", move || submission.is_drafting())
        >
            <div class="flex flex-col gap-3">
                {move || {
                    (is_saved.get() && !edits.exist())
                        .then(|| view! { <Callout tone=Tone::Good>{t!("saved")}</Callout> })
                }} {move || contents.read().as_ref().err().map(problem_state)} {immutable_notice}
                <Show when=move || opened.read().is_some()>
                    <EditAndReview
                        edits
                        change
                        submission
                        on_close=start_over(false)
                        on_done=start_over(true)
                    >
                        {keys.editor(Some(id.get_value()), is_read_only)}
                        {conflict_cards}
                        <label class="flex items-center gap-2 font-medium" hidden=move || !has_conflict.get()>
                            <input type="checkbox" bind:checked=overwrite />
                            {t!("keep-my-values")}
                        </label>
                    </EditAndReview>
                </Show>
            </div>
            <section class="card" aria-label=t!("used-by") hidden=move || !submission.is_drafting()>
                <div class="card-heading">
                    <h2>{t!("used-by")}</h2>
                </div>
                {row.show(users)}
                {reload_controller_notes()}
            </section>
        </div>
        {move || deleting.get().map(delete_dialog)}
    }
}
