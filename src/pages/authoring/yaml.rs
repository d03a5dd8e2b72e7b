//! The YAML view: the editor, with what the cluster's schema says about the text.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use rollcall_model::{
    api::{Finding, Lint, Place, Problem, Refusal},
    document::manifest,
    editor::{
        draft::Draft,
        schema::{Cursor, Hint},
    },
};
use serde::Serialize;

use super::document::Document;
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::use_cluster,
    i18n::{describe, t},
    live::request::{ServerResult, fetch, flatten_result},
    ui::{
        button::{CopyButton, DownloadButton, upload_button},
        editor::{CompletionRequest, Mark, Severity, YamlEditor},
    },
};

const DEBOUNCE: Duration = Duration::from_millis(350);

#[server(endpoint = "lint", input = Json)]
async fn lint_text(cluster: String, text: String) -> ServerResult<Lint> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.lint(&caller, &text).await).await)
}

#[server(endpoint = "hints", input = Json)]
async fn hints(cluster: String, cursor: Cursor) -> ServerResult<Vec<Hint>> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.hints(&caller, &cursor).await).await)
}

/// The children are shown at the start of the toolbar.
#[component]
pub fn YamlView(
    document: Document,
    refusal: RwSignal<Refusal>,
    cursor: RwSignal<Option<Place>>,
    children: Children,
) -> impl IntoView {
    let cluster = StoredValue::new(use_cluster());
    let text = document.yaml;
    let linted = fetch(DEBOUNCE, move || {
        let cluster = cluster.get_value();
        let text = text.get();
        Some(async move {
            // The server would drop an oversized request without reading it.
            match manifest::check_size(text.len()) {
                Ok(()) => lint_text(cluster, text).await,
                Err(finding) => Ok(Err(finding.what)),
            }
        })
    });
    // A refusal says more than the schema can. It lasts only until the text changes.
    let marks = Signal::derive(move || {
        let refused = to_marks(Severity::Error, &refusal.read());
        if !refused.is_empty() {
            return refused;
        }
        let Lint { problems, warnings } = linted.get().unwrap_or_default();
        [to_marks(Severity::Error, &problems), to_marks(Severity::Warning, &warnings)].concat()
    });
    let on_change = Callback::new(move |typed: String| {
        if typed != *text.read_untracked() {
            text.set(typed);
        }
    });
    let on_complete = Callback::new(move |request: CompletionRequest| {
        let pending_hints =
            Cursor::between(&request.before, &request.after).map(|cursor| hints(cluster.get_value(), cursor));
        spawn_local(async move {
            let found = if let Some(pending_hints) = pending_hints {
                flatten_result(pending_hints.await).ok()
            } else {
                None
            };
            request.answer(&found.unwrap_or_default());
        });
    });
    let first_mark = move |Mark { place, severity, message }| {
        let is_error = severity == Severity::Error;
        let text = t!("first-problem", count = marks.read().len(), line = place.line, message = message);
        let go_there = move |_| cursor.set(Some(place));
        view! {
            <button
                type="button"
                class="truncate"
                class=("text-bad", is_error)
                class=("text-warn", !is_error)
                on:click=go_there
            >
                {text}
            </button>
        }
    };
    let status = move || match (marks.read().first().cloned(), linted.get().err()) {
        (Some(mark), _) => first_mark(mark).into_any(),
        (None, Some(Problem::Loading)) => ().into_any(),
        (None, Some(problem)) => t!("not-checked", cause = describe("problem", &problem)).into_any(),
        (None, None) if !refusal.read().is_empty() => ().into_any(),
        (None, None) => t!("no-problems").into_any(),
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
            {children()} <span class="mr-auto"></span>
            {is_new
                .then(|| {
                    view! {
                        <label class="flex items-center gap-2 text-muted">
                            {t!("default-namespace")}
                            <input
                                class="input w-36 font-mono"
                                maxlength="63"
                                spellcheck="false"
                                bind:value=document.default_namespace
                            />
                        </label>
                    }
                })} <CopyButton label=t!("copy-yaml") text /> {upload(text, refusal)}
            <DownloadButton name=file_name text />
        </div>
        <section class="card">
            <YamlEditor label=t!("manifest") text on_change on_complete marks cursor />
            <div class="flex gap-6 border-t border-line px-4 py-1.5 text-xs text-muted">
                <p class="flex min-w-0 flex-1" role="status" aria-label=t!("problems")>
                    {status}
                </p>
                <p class="max-lg:hidden">{t!("editor-keys")}</p>
            </div>
        </section>
    }
}

fn to_marks(severity: Severity, findings: &[Finding<impl Serialize>]) -> Vec<Mark> {
    let prefix = match severity {
        Severity::Error => "problem",
        Severity::Warning => "warning",
    };
    let mark = |finding: &Finding<_>| {
        Some(Mark { place: finding.place?, severity, message: describe(prefix, &finding.what) })
    };
    findings.iter().filter_map(mark).collect()
}

/// A file that cannot be read leaves the text as it is.
fn upload(text: RwSignal<String>, refusal: RwSignal<Refusal>) -> impl IntoView {
    let on_read = move |bytes: Vec<u8>| match manifest::decode(&bytes) {
        Ok(read) => {
            text.try_set(read);
            refusal.try_set(Vec::new());
        }
        // The error's line is in the file and not in the editor, so it is dropped.
        Err(finding) => _ = refusal.try_set(vec![finding.what.into()]),
    };
    upload_button(manifest::MAX_BYTES, on_read)
}
