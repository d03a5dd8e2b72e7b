//! One config: its keys to read and edit, and its users.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    change::{Change, Propagation, Target},
    config::{ConfigKind, Edit},
    right::{Right, Verb},
    view::{Name, Topic, configs::Row},
};

use super::{
    cells::user_link,
    keys::{Keys, read_contents},
};
use crate::{
    i18n::t,
    live::{self, request::fetch},
    pages::reload::service_notes,
    paths,
    routes::{about_object, use_cluster, use_url},
    shared::{
        badges::fate_badge,
        review::{PlanDialog, Stages, Submission},
        rights::{needing, obstacle},
    },
    ui::{
        heading::PageHeading,
        notice::{Callout, Tone, more, problem_state},
    },
};

pub fn detail_page(kind: ConfigKind) -> impl IntoView {
    about_object(move |name| page(kind, name))
}

fn page(kind: ConfigKind, name: Name) -> impl IntoView {
    let (url, cluster, id) = (use_url(), use_cluster(), StoredValue::new(kind.id(&name)));
    let list = StoredValue::new(paths::configs(&cluster, kind));
    let in_namespace =
        paths::with_query(list.get_value(), [("namespace", name.namespace.as_str())].into_iter());
    let (title, trail) = (
        name.name.clone(),
        vec![(t!("workloads", kind = kind.name()), list.get_value()), (name.namespace.clone(), in_namespace)],
    );
    let row = live::watch::<Row>(move || Some(Topic::Config(kind, name.clone())));
    let version = Memo::new(move |_| row.read(|row| row.resource_version.clone()));
    let (keys, submission, again, reader) = (Keys::new(), Submission::new(), Trigger::new(), cluster.clone());
    let contents = fetch(Duration::ZERO, move || {
        version.track();
        again.track();
        Some(read_contents(reader.clone(), id.get_value(), None))
    });
    // What is being edited stays as it was read. Somebody else's change to the same key is a conflict in the plan.
    let (opened, is_saved) = (RwSignal::new(None::<(Target, bool)>), RwSignal::new(false));
    Effect::new(move || {
        if let (Ok(contents), true) = (&*contents.read(), untrack(|| keys.edits().is_empty())) {
            keys.load(&contents.entries);
            opened.set(Some((contents.target.clone(), contents.is_immutable)));
        }
    });
    keys.guard_edits();
    let start_over = move |was_saved: bool| {
        Callback::new(move |()| {
            keys.load(&[]);
            submission.reset();
            is_saved.set(was_saved);
            again.notify();
        })
    };
    let to = move |verb| {
        Right::new(verb, kind.cached(), id.read_value().namespace.as_deref()).on(&id.read_value().name)
    };
    let cannot_edit = obstacle(to(Verb::Update));
    let (is_locked, overwrite) = (
        Signal::derive(move || opened.read().as_ref().is_none_or(|(_, is_immutable)| *is_immutable)),
        RwSignal::new(false),
    );
    let change = Callback::new(move |()| {
        let (uid, overwrite) = (opened.get()?.0.uid, overwrite.try_update(std::mem::take)?);
        is_saved.set(false);
        Some(Change::Config(Edit { id: id.get_value(), uid: Some(uid), keys: keys.edits(), overwrite }))
    });
    let has_conflict = move || submission.refusal().iter().any(|finding| finding.what.is_conflict());
    let deleting = RwSignal::new(None::<Target>);
    let delete = move |target: Target| {
        let (submission, title) =
            (Submission::new(), t!("delete-title", kind = kind.name(), name = &target.id.name));
        Effect::new(move |_| submission.is_done().then(|| url.go(list.get_value())));
        view! { <PlanDialog title submission change=Change::Delete { target, propagation: Propagation::Background } on_close=Callback::new(move |()| deleting.set(None)) /> }
    };
    let users = move |row: &Row| {
        let user = |user| view! { <li class="flex flex-wrap items-baseline justify-between gap-2">{user_link(&cluster, user)} " " {fate_badge(user.fate)}</li> };
        view! {
            <ul class="flex flex-col gap-2 px-4 py-3">
                {row.users.iter().map(user).collect_view()}
                {more(row.user_count - row.users.len()).map(|rest| view! { <li>{rest}</li> })}
                {row.users.is_empty().then(|| view! { <li class="text-muted">{t!("no-users")}</li> })}
            </ul>
        }
    };
    view! {
        <PageHeading title trail>
            {needing(to(Verb::Delete), view! {
                <button type="button" class="button text-bad" disabled=move || opened.read().is_none() on:click=move |_| deleting.set(opened.get().map(|(target, _)| target))>
                    {t!("apply-delete", kind = kind.name())}
                </button>
            })}
        </PageHeading>
        <div class="grid grid-cols-1 items-start gap-4" class=("xl:grid-cols-[minmax(0,1fr)_21rem]", move || submission.is_drafting())>
            <div class="flex flex-col gap-3">
                {move || is_saved.get().then(|| view! { <Callout tone=Tone::Good>{t!("saved")}</Callout> })}
                {move || contents.read().as_ref().err().map(problem_state)}
                {move || (opened.read().is_some() && is_locked.get()).then(|| view! { <Callout tone=Tone::Quiet>{t!("problem-immutable")}</Callout> })}
                <Show when=move || opened.read().is_some()>
                    <Stages change submission on_close=start_over(false) on_done=start_over(true)>
                        {keys.editor(Some(id.get_value()), Signal::derive(move || is_locked.get() || cannot_edit.read().is_some()))}
                        <label class="flex items-center gap-2 font-medium" hidden=move || !has_conflict()><input type="checkbox" bind:checked=overwrite /> {t!("keep-my-values")}</label>
                    </Stages>
                </Show>
            </div>
            <section class="card" aria-label=t!("used-by") hidden=move || !submission.is_drafting()>
                <div class="card-heading"><h2>{t!("used-by")}</h2></div>
                {row.show(users)}
                {service_notes()}
            </section>
        </div>
        {move || deleting.get().map(delete)}
    }
}
