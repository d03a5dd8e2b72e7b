//! The YAML view: the editor, with what the cluster's schema says about the text.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use rollcall_model::{
    draft::Draft,
    manifest,
    problem::{Finding, Lint, Place, Refusal},
    schema::{Cursor, Hint},
};
use serde::Serialize;

use super::document::Document;
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    i18n::{describe, t},
    live::request::{Answer, fetch, flatten},
    routes::use_cluster,
    ui::{
        button::{CopyButton, DownloadButton, upload_button},
        editor::{Mark, Question, YamlEditor},
    },
};

const PAUSE: Duration = Duration::from_millis(350);

#[server(endpoint = "lint", input = Json)]
async fn lint_text(cluster: String, text: String) -> Answer<Lint> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.lint(&caller, &text).await).await)
}

#[server(endpoint = "hints", input = Json)]
async fn hints(cluster: String, cursor: Cursor) -> Answer<Vec<Hint>> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.hints(&caller, &cursor).await).await)
}

/// The children go at the start of its toolbar.
#[component]
pub fn YamlView(
    document: Document,
    refusal: RwSignal<Refusal>,
    cursor: RwSignal<Option<Place>>,
    children: Children,
) -> impl IntoView {
    let (cluster, text) = (StoredValue::new(use_cluster()), document.yaml);
    let linted = fetch(PAUSE, move || {
        let (cluster, text) = (cluster.get_value(), text.get());
        Some(async move {
            // The server would drop an oversized request without reading it.
            match manifest::check_size(text.len()) {
                Ok(()) => lint_text(cluster, text).await,
                Err(finding) => Ok(Err(finding.what)),
            }
        })
    });
    // A refusal says more than the schema can, but only about the text that it was given.
    let (marks, is_refusal_current) = (RwSignal::new(Vec::new()), StoredValue::new(false));
    Effect::new(move || {
        let refused = to_marks("problem", &refusal.read());
        is_refusal_current.set_value(!refused.is_empty());
        (!refused.is_empty()).then(|| marks.set(refused));
    });
    Effect::new(move || {
        let Lint { problems, warnings } = linted.get().unwrap_or_default();
        if !is_refusal_current.get_value() {
            marks.set([to_marks("problem", &problems), to_marks("warning", &warnings)].concat());
        }
    });
    let on_change = Callback::new(move |typed: String| {
        if typed != *text.read_untracked() {
            is_refusal_current.set_value(false);
            text.set(typed);
        }
    });
    let on_ask = Callback::new(move |question: Question| {
        let asking = Cursor::between(&question.before, &question.after)
            .map(|cursor| hints(cluster.get_value(), cursor));
        spawn_local(async move {
            let found = if let Some(asking) = asking { flatten(asking.await).ok() } else { None };
            question.answer(&found.unwrap_or_default());
        });
    });
    let status = move || {
        match (marks.read().first().cloned(), linted.get().err()) {
        (Some(Mark { place, is_error, message }), _) => view! {
            <button type="button" class="truncate" class=("text-bad", is_error) class=("text-warn", !is_error) on:click=move |_| cursor.set(Some(place))>
                {t!("first-problem", count = marks.read().len(), line = place.line, message = message)}
            </button>
        }
        .into_any(),
        (None, Some(rollcall_model::problem::Problem::Loading)) => ().into_any(),
        (None, Some(problem)) => t!("not-checked", cause = describe("problem", &problem)).into_any(),
        (None, None) => t!("no-problems").into_any(),
    }
    };
    let file_name = Signal::derive(move || {
        let draft = Draft::open(&text.read(), None).unwrap_or_default();
        draft.workload()["metadata"]["name"]
            .as_str()
            .filter(|name| !name.is_empty())
            .unwrap_or("manifest")
            .to_owned()
    });
    let is_new = document.edit.read_value().is_none();
    view! {
        <div class="flex flex-wrap items-center gap-2">
            {children()}
            <span class="mr-auto"></span>
            {is_new.then(|| view! {
                <label class="flex items-center gap-2 text-muted">
                    {t!("default-namespace")}
                    <input class="input w-36 font-mono" maxlength="63" spellcheck="false" bind:value=document.default_namespace />
                </label>
            })}
            <CopyButton label=t!("copy-yaml") text />
            {upload(text, refusal)}
            <DownloadButton name=file_name text />
        </div>
        <section class="card">
            <YamlEditor label=t!("manifest") text on_change on_ask marks cursor />
            <div class="flex gap-6 border-t border-line px-4 py-1.5 text-xs text-muted">
                <p class="flex min-w-0 flex-1" role="status" aria-label=t!("problems")>{status}</p>
                <p class="max-lg:hidden">{t!("editor-keys")}</p>
            </div>
        </section>
    }
}

fn to_marks(prefix: &str, findings: &[Finding<impl Serialize>]) -> Vec<Mark> {
    let mark = |finding: &Finding<_>| {
        Some(Mark {
            place: finding.place?,
            is_error: prefix == "problem",
            message: describe(prefix, &finding.what),
        })
    };
    findings.iter().filter_map(mark).collect()
}

/// A file that cannot be read leaves the text as it is.
fn upload(text: RwSignal<String>, refusal: RwSignal<Refusal>) -> impl IntoView {
    let on_read = move |bytes: Vec<u8>| match manifest::decode(&bytes) {
        Ok(read) => {
            text.try_set(read.trim_start_matches('\u{feff}').into());
            refusal.try_set(Vec::new());
        }
        // Its place is in the file, and not in the editor.
        Err(finding) => _ = refusal.try_set(vec![finding.what.into()]),
    };
    upload_button(manifest::MAX_BYTES, on_read)
}
