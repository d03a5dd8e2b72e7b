//! The tab that shows an object's YAML, read-only.

use leptos::{prelude::*, task::spawn_local};
use rollcall_model::api::{ObjectId, Problem};

use crate::{
    address::use_cluster,
    i18n::t,
    live::{request::flatten_result, use_is_stale},
    shared::review,
    ui::{
        button::{CopyButton, DownloadButton},
        editor::YamlEditor,
        notice::problem_state,
    },
};

/// The text is read again whenever `version` changes, with one request in flight at a time.
#[component]
pub fn YamlTab(id: ObjectId, version: Signal<Option<String>>) -> impl IntoView {
    let name = Signal::stored(id.name.clone());
    let cluster = use_cluster();
    let is_stale = use_is_stale();
    let yaml = RwSignal::new(String::new());
    let problem = RwSignal::new(Some(Problem::Loading));
    let wanted = Memo::new(move |_| (version.get(), is_stale.get()));
    let fetched = StoredValue::new(None);
    let busy = RwSignal::new(false);
    Effect::new(move || {
        if busy.get() || fetched.get_value() == Some(wanted.get()) {
            return;
        }
        busy.set(true);
        fetched.set_value(Some(wanted.get()));
        let opening = review::open(cluster.clone(), id.clone());
        spawn_local(async move {
            let opened = flatten_result(opening.await);
            // `try_set` hands the value back if the tab has been closed meanwhile.
            if busy.try_set(false).is_some() {
                return;
            }
            match opened {
                Ok(edit) => {
                    yaml.set(edit.yaml);
                    problem.set(None);
                }
                // Text that was read before stays visible, under the banner that reports the outage.
                Err(cause) => problem.update(|shown| {
                    if shown.is_some() {
                        *shown = Some(cause);
                    }
                }),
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
            <div class="readings" hidden=move || problem.read().is_some()>
                <YamlEditor label=t!("tab-yaml") text=yaml />
            </div>
        </section>
    }
}
