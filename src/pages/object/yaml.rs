//! An object's YAML, to read.

use leptos::{prelude::*, task::spawn_local};
use rollcall_model::{document::ObjectId, problem::Problem};

use crate::{
    i18n::t,
    live::{request::flatten, use_is_stale},
    routes::use_cluster,
    shared::review,
    ui::{
        button::{CopyButton, DownloadButton},
        editor::YamlEditor,
        notice::problem_state,
    },
};

/// The text is read again when `version` moves, one request at a time.
#[component]
pub fn YamlTab(id: ObjectId, version: Signal<Option<String>>) -> impl IntoView {
    let name = Signal::stored(id.name.clone());
    let (cluster, is_stale) = (use_cluster(), use_is_stale());
    let (yaml, problem) = (RwSignal::new(String::new()), RwSignal::new(Some(Problem::Loading)));
    let wanted = Memo::new(move |_| (version.get(), is_stale.get()));
    let (fetched, busy) = (StoredValue::new(None), RwSignal::new(false));
    Effect::new(move || {
        if busy.get() || fetched.get_value() == Some(wanted.get()) {
            return;
        }
        busy.set(true);
        fetched.set_value(Some(wanted.get()));
        let opening = review::open(cluster.clone(), id.clone());
        spawn_local(async move {
            let opened = flatten(opening.await);
            if busy.try_set(false).is_some() {
                return;
            }
            match opened {
                Ok(edit) => {
                    yaml.set(edit.yaml);
                    problem.set(None);
                }
                // Text that was read before stays, under the banner.
                Err(cause) => problem.update(|shown| *shown = shown.take().and(Some(cause))),
            }
        });
    });
    view! {
        <section class="card">
            <div class="card-heading">
                <p class="mr-auto text-muted">{t!("yaml-note")}</p>
                <CopyButton label=t!("copy-yaml") text=yaml />
                <DownloadButton name text=yaml />
            </div>
            {move || problem.read().as_ref().map(problem_state)}
            <div class="readings" hidden=move || problem.read().is_some()><YamlEditor label=t!("tab-yaml") text=yaml /></div>
        </section>
    }
}
