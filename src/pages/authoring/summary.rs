//! The summary beside the form: the nodes that the workload fits, what it requests, and what else the manifest holds.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    api::{ObjectId, Problem, Quantity},
    change::new_pod::AdmissionPreview,
    editor::{
        form::UnshownField,
        summary::{
            FieldPreview, NodeCounts, PodRequests, edited_workload, kind_of, node_counts, pod_requests,
            preview,
        },
    },
    view::{queries, reach::TemplateFit},
};

use serde_json::Value;

use super::document::Document;
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::use_cluster,
    i18n::{describe, t},
    live::{
        self, Live,
        request::{self, ServerResult},
    },
    shared::scheduling::fitting_nodes_and_refusals,
    ui::{button::icon_button, debounce::debounced_memo, text::breakable},
};

const DEBOUNCE: Duration = Duration::from_millis(200);
const ADMISSION_DELAY: Duration = Duration::from_millis(500);
const SHOWN_NODES: usize = 6;

/// Computing `part` reads the whole form, so this waits for a pause in typing.
fn debounced_part<T: PartialEq + Send + Sync + 'static>(
    document: Document,
    part: fn(Document) -> T,
) -> Memo<T> {
    debounced_memo(DEBOUNCE, move || document.track(), move || untrack(|| part(document)))
}

pub fn watch_template_fit(document: Document) -> Live<TemplateFit> {
    let query = debounced_part(document, |document| {
        let workload = &document.form.read().document;
        let placement = kind_of(workload).placement(workload, &document.namespace());
        queries::template_fit(placement.into(), edited_workload(&document.opened.read_value()))
    });
    live::watch(move || Some(query.get()))
}

#[server(endpoint = "preview-admission", input = Json)]
async fn preview_admission(
    cluster: String,
    namespace: String,
    workload: Value,
) -> ServerResult<AdmissionPreview> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| {
        cluster.preview_admission(&caller, &namespace, workload).await
    })
    .await)
}

/// Each answer takes a dry run on the API server, so this waits for a longer pause in typing.
fn watch_admission(document: Document) -> ReadSignal<Result<AdmissionPreview, Problem>> {
    let cluster = use_cluster();
    let workload =
        debounced_part(document, |document| (document.namespace(), document.form.read().document.clone()));
    request::fetch(ADMISSION_DELAY, move || {
        let (namespace, workload) = workload.get();
        Some(preview_admission(cluster.clone(), namespace, workload))
    })
}

#[component]
pub fn Summary(document: Document, fit: Live<TemplateFit>) -> impl IntoView {
    let kind = kind_of(&document.form.read_untracked().document);
    let companions = document.companions();
    let admission = watch_admission(document);
    let obstacles = Memo::new(move |_| {
        let in_words = |found: &AdmissionPreview| {
            Vec::from_iter(
                found.obstacles_besides(&companions.read()).map(|reason| describe("reason", reason)),
            )
        };
        admission.read().as_ref().map(in_words).unwrap_or_default()
    });
    let obstacle = |text: String| view! { <p class="text-bad wrap-anywhere first-letter:uppercase">{breakable(&text)}</p> };
    let nodes = move || {
        let admitted = admission.read().as_ref().ok().and_then(|found| found.eligibility.clone());
        let Some(found) = admitted.or_else(|| fit.read(|fit| fit.eligibility.clone())) else {
            return describe("problem", &fit.problem().unwrap_or(Problem::Loading)).into_any();
        };
        let (headline, help) = match node_counts(kind, &found) {
            _ if !obstacles.read().is_empty() => {
                (t!("reach-blocked", matching = found.matching, total = found.total), String::new())
            }
            NodeCounts::PodOnEach { matching, pending, total } => {
                (t!("reach", matching = matching, total = total), t!("reach-help", pending = pending))
            }
            NodeCounts::SchedulerChooses { fitting, total } => {
                (t!("eligible", fitting = fitting, total = total), t!("eligible-help"))
            }
        };
        view! {
            <p class="text-base font-semibold" class=("text-warn", found.fitting == 0) role="status">
                {headline}
            </p>
            {obstacles.get().into_iter().map(obstacle).collect_view()}
            <p class="text-muted empty:hidden">{help}</p>
            <div class="flex flex-col gap-2 text-xs">{fitting_nodes_and_refusals(&found, SHOWN_NODES)}</div>
        }
        .into_any()
    };
    let requests = debounced_part(document, |document| pod_requests(&document.form.read().document));
    let requests = move || match requests.get() {
        None => t!("requests-none"),
        Some(PodRequests { cpu, memory: Quantity::ZERO }) => {
            t!("requests-cpu", cpu = t!("cores", count = cpu.decimal()))
        }
        Some(PodRequests { cpu: Quantity::ZERO, memory }) => {
            t!("requests-memory", memory = memory.short_bytes())
        }
        Some(PodRequests { cpu, memory }) => {
            t!("requests", cpu = t!("cores", count = cpu.decimal()), memory = memory.short_bytes())
        }
    };
    let unshown_fields = debounced_part(document, |document| document.form.read().unshown_fields());
    let companion = move |id: ObjectId| {
        let name = format!("{} {}", id.kind, id.name);
        let remove = icon_button("✕", t!("remove", name = &name), false.into(), move || {
            document.change_companions(|draft| draft.remove(&id))
        });
        view! { <li class="flex items-center justify-between font-mono text-xs">{name} {remove}</li> }
    };
    let field = |unshown: UnshownField| {
        let FieldPreview { name, value } = preview(&unshown);
        view! {
            <li class="font-mono text-xs" title=unshown.field>
                {breakable(&name)}
                <span class="block text-muted">{breakable(&value)}</span>
            </li>
        }
    };
    view! {
        <aside class="summary" aria-label=t!("summary")>
            <section>{nodes} <p>{requests}</p></section>
            <section hidden=move || companions.read().is_empty()>
                <h2>{t!("companions")}</h2>
                <ul aria-label=t!("companions") tabindex="0">
                    {move || companions.get().into_iter().map(companion).collect_view()}
                </ul>
            </section>
            <section hidden=move || unshown_fields.read().is_empty()>
                <h2>{t!("kept")}</h2>
                <p class="text-muted">{t!("kept-help")}</p>
                <ul class="gap-2" aria-label=t!("kept") tabindex="0">
                    {move || unshown_fields.get().into_iter().map(field).collect_view()}
                </ul>
            </section>
        </aside>
    }
}
